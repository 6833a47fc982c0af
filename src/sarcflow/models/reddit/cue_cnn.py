"""CUE-CNN (Amir et al. 2016): a CNN over the comment, joined with its author's vector."""

from sarcflow.batches import Batch
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.layers import convolutions, forget, log_odds, max_over_time
from sarcflow.models.neural.words import WordNetwork
from sarcflow.settings import Count, Counts, Positive, Rate


class CueCnn(WordNetwork):
    widths: Counts
    filters: Count
    hidden: Count
    max_squared_norm: Positive  # of the weights into each unit of the two last layers
    user_dropout: Rate

    def contexts(self) -> tuple[str, ...]:
        return ("author",)

    def build(self) -> None:
        super().build()
        self.users = self.context_table("author", trainable=True)
        self.convolutions = convolutions(self.words.embedding_dim, self.filters, self.widths)
        joined = len(self.widths) * self.filters + self.users.embedding_dim
        self.mix = nn.Linear(joined, self.hidden)
        self.output = nn.Linear(self.hidden, 2)

    def logits(self, batch: Batch) -> torch.Tensor:
        margin = max(self.widths) - 1
        words = nn.functional.pad(self.embed(batch), (0, 0, margin, margin))
        comment = max_over_time(self.convolutions, words, batch["mask"].sum(1) + 2 * margin)
        user = self.users(forget(batch["author_id"], self.user_dropout, self.users))
        return log_odds(self.output(self.mix(torch.cat([comment, user], dim=1)).relu()))

    def after_update(self) -> None:
        for layer in (self.mix, self.output):
            layer.weight.renorm_(p=2, dim=0, maxnorm=self.max_squared_norm**0.5)
