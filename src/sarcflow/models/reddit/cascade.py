"""CASCADE (Hazarika et al. 2018): a CNN over the comment, joined with user and forum vectors."""

from sarcflow.batches import Batch
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.layers import convolutions, forget, log_odds, max_over_time
from sarcflow.models.neural.words import WordNetwork
from sarcflow.settings import Count, Counts, NonNegative, Rate


class Cascade(WordNetwork):
    widths: Counts
    filters: Count
    comment_size: Count
    hidden: Count
    dropout: Rate
    user_dropout: Rate
    output_penalty: NonNegative  # times the squared norm of the output layer

    def contexts(self) -> tuple[str, ...]:
        return ("author", "forum")

    def build(self) -> None:
        super().build()
        self.users = self.context_table("author", trainable=True)
        self.forums = self.context_table("forum", trainable=True)
        self.convolutions = convolutions(self.words.embedding_dim, self.filters, self.widths)
        self.comment = nn.Linear(len(self.widths) * self.filters, self.comment_size)
        joined = self.comment_size + self.users.embedding_dim + self.forums.embedding_dim
        self.mix = nn.Linear(joined, self.hidden)
        self.output = nn.Sequential(nn.ReLU(), nn.Dropout(self.dropout), nn.Linear(self.hidden, 2))

    def logits(self, batch: Batch) -> torch.Tensor:
        pooled = max_over_time(self.convolutions, self.embed(batch), batch["mask"].sum(1))
        user = self.users(forget(batch["author_id"], self.user_dropout, self.users))
        joined = torch.cat([self.comment(pooled), user, self.forums(batch["forum_id"])], dim=1)
        return log_odds(self.output(self.mix(joined)))

    def loss(self, batch: Batch) -> torch.Tensor:
        squared_norm = sum(weight.square().sum() for weight in self.output.parameters())
        return super().loss(batch) + self.output_penalty * squared_norm
