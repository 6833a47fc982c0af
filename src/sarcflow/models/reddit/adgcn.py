"""ADGCN (Lou et al. 2021): graph convolutions over a dependency graph and an affective one."""

from itertools import cycle
from typing import Any

import pandas as pd

from sarcflow.batches import Batch
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.layers import bilstm, hide, log_odds, run_bilstm, weighted_sum
from sarcflow.models.neural.words import WordNetwork
from sarcflow.settings import Count, Rate
from sarcflow.step import Needs


class Adgcn(WordNetwork):
    hidden: Count  # in each direction of the Bi-LSTM
    rounds: Count  # each is a layer on the dependency graph, then one on the affective graph
    dropout: Rate

    def needs(self) -> Needs:
        return super().needs() | {"graphs": {"text": self.text}}

    def inputs(self, posts: pd.DataFrame) -> dict[str, Any]:
        return super().inputs(posts) | {
            "heads": self.per_word(posts["heads"], 0),
            "polarities": self.per_word(posts["polarities"], 0.0),
        }

    def build(self) -> None:
        super().build()
        state = 2 * self.hidden
        self.drop = nn.Dropout(self.dropout)
        self.lstm = bilstm(self.words.embedding_dim, self.hidden)
        self.graph_layers = nn.ModuleList(nn.Linear(state, state) for _ in range(2 * self.rounds))
        self.output = nn.Linear(state, 2)
        for layer in (self.lstm, self.graph_layers, self.output):
            for weight in layer.parameters():
                if weight.dim() > 1:
                    nn.init.xavier_uniform_(weight)

    def logits(self, batch: Batch) -> torch.Tensor:
        mask = batch["mask"]
        states = run_bilstm(self.lstm, self.drop(self.embed(batch)), mask)
        graphs = dependency_graph(batch["heads"], mask), affective_graph(batch["polarities"])
        nodes = states
        for layer, graph in zip(self.graph_layers, cycle(graphs)):
            nodes = layer(graph @ nodes / (graph.sum(2, keepdim=True) + 1)).relu()
        query = weighted_sum(mask.float(), nodes)
        weights = hide((states @ query.unsqueeze(2)).squeeze(2), mask).softmax(1)
        return log_odds(self.output(weighted_sum(weights, states)))


def dependency_graph(heads: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """1 between a word and its head, and between a word and itself."""
    positions = torch.arange(heads.shape[1], device=heads.device)
    arcs = heads.unsqueeze(2) == positions
    loops = positions.unsqueeze(1) == positions
    return ((arcs | arcs.mT | loops) & mask.unsqueeze(1) & mask.unsqueeze(2)).float()


def affective_graph(polarities: torch.Tensor) -> torch.Tensor:
    """The gap in polarity between two words, where the lexicon lists both."""
    rows, columns = polarities.unsqueeze(2), polarities.unsqueeze(1)
    return (rows - columns).abs() * (rows != 0) * (columns != 0)
