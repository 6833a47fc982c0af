"""SAWS (Pan et al. 2020): self-attention between weighted snippets of the comment."""

from sarcflow.batches import Batch
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.layers import hide, log_odds, snippets, weighted_sum
from sarcflow.models.neural.words import WordNetwork
from sarcflow.settings import Count, Rate


class Saws(WordNetwork):
    width: Count  # words in a snippet
    filters: Count
    dropout: Rate

    def build(self) -> None:
        super().build()
        most_snippets = max(self.max_words - self.width + 1, 2)
        self.convolution = nn.Conv1d(self.words.embedding_dim, self.filters, self.width)
        self.drop = nn.Dropout(self.dropout)
        self.importance = nn.Sequential(
            nn.Linear(self.filters, most_snippets),
            nn.Tanh(),
            nn.Linear(most_snippets, 1, bias=False),
        )
        self.left = nn.Linear(self.filters, 1)
        self.right = nn.Linear(self.filters, 1, bias=False)
        self.output = nn.Linear(self.filters, 2)

    def weighted_snippets(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        # A snippet is compared with the others, so every text has at least two.
        found, mask = snippets(self.convolution, self.embed(batch), batch["mask"].sum(1), 2)
        found = self.drop(found)
        weights = hide(self.importance(found).squeeze(2), mask).log_softmax(1).masked_fill(~mask, 0)
        return weights.unsqueeze(2) * found, mask

    def attend(self, weighted: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """A softmax over each snippet's strongest relation to another one."""
        relations = self.left(weighted) + self.right(weighted).mT
        others = mask.unsqueeze(1) & ~torch.eye(mask.shape[1], dtype=torch.bool, device=mask.device)
        return hide(hide(relations, others).amax(2), mask).softmax(1)

    def logits(self, batch: Batch) -> torch.Tensor:
        weighted, mask = self.weighted_snippets(batch)
        return log_odds(self.output(weighted_sum(self.attend(weighted, mask), weighted)))
