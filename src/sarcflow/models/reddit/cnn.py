"""CNN: convolutions of several widths, the maximum over time, then a linear layer."""

from sarcflow.batches import Batch
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.layers import convolutions, max_over_time
from sarcflow.models.neural.words import WordNetwork
from sarcflow.settings import Count, Counts, Rate


class Cnn(WordNetwork):
    widths: Counts
    filters: Count
    dropout: Rate

    def build(self) -> None:
        super().build()
        self.convolutions = convolutions(self.words.embedding_dim, self.filters, self.widths)
        self.output = nn.Sequential(
            nn.Dropout(self.dropout), nn.Linear(len(self.widths) * self.filters, 1)
        )

    def logits(self, batch: Batch) -> torch.Tensor:
        pooled = max_over_time(self.convolutions, self.embed(batch), batch["mask"].sum(1))
        return self.output(pooled).squeeze(1)
