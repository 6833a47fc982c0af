"""LSTM: the final states of a Bi-LSTM, then a linear layer."""

from sarcflow.batches import Batch
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.layers import bilstm, final_states, run_bilstm
from sarcflow.models.neural.words import WordNetwork
from sarcflow.settings import Count


class Lstm(WordNetwork):
    hidden: Count  # in each direction

    def build(self) -> None:
        super().build()
        self.lstm = bilstm(self.words.embedding_dim, self.hidden)
        self.output = nn.Linear(2 * self.hidden, 1)

    def logits(self, batch: Batch) -> torch.Tensor:
        states = run_bilstm(self.lstm, self.embed(batch), batch["mask"])
        return self.output(final_states(states, batch["mask"])).squeeze(1)
