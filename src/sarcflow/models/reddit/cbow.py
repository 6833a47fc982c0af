"""CBOW: the mean word vector, then a linear layer."""

from sarcflow.batches import Batch
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.words import WordNetwork


class Cbow(WordNetwork):
    def build(self) -> None:
        super().build()
        self.output = nn.Linear(self.words.embedding_dim, 1)

    def logits(self, batch: Batch) -> torch.Tensor:
        mean = self.embed(batch).sum(1) / batch["mask"].sum(1, keepdim=True)
        return self.output(mean).squeeze(1)
