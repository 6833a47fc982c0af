"""CSDM: a Bi-LSTM whose attention is guided by who wrote the comment, and in which forum."""

from typing import Literal

import numpy as np
import pandas as pd

from sarcflow.batches import Batch, Examples
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.layers import (
    bilstm,
    final_states,
    forget,
    hide,
    run_bilstm,
    weighted_sum,
)
from sarcflow.models.neural.words import WordNetwork
from sarcflow.settings import Count, Rate


class Csdm(WordNetwork):
    """Sections 3.3 to 3.5 of the paper. Without `user`, `forum` or both, it is an ablation."""

    user: bool
    forum: bool
    attention: Literal["additive", "printed"]
    hidden: Count  # in each direction of the Bi-LSTM, and in the decision layer
    context_size: Count
    dropout: Rate
    user_dropout: Rate
    tune_context: bool  # whether the Doc2Vec vectors train too

    def contexts(self) -> tuple[str, ...]:
        return ("author",) * self.user + ("forum",) * self.forum

    def build(self) -> None:
        super().build()
        state = 2 * self.hidden
        context = self.context_size if self.contexts() else 0
        self.drop = nn.Dropout(self.dropout)
        self.lstm = bilstm(self.words.embedding_dim, self.hidden)
        self.fusion = nn.ModuleDict({name: self._branch(name) for name in self.contexts()})
        if self.attention == "printed":  # w·[h; v_con], in which v_con cancels out of the softmax
            self.relevance: nn.Module = nn.Linear(state + context, 1, bias=False)
        else:  # w·tanh(W_h h + W_c v_con)
            self.relevance = nn.Sequential(
                nn.Linear(state + context, self.hidden, bias=False),
                nn.Tanh(),
                nn.Linear(self.hidden, 1, bias=False),
            )
        self.decision = nn.Sequential(
            nn.Linear(2 * state + context, self.hidden), nn.Tanh(), nn.Linear(self.hidden, 1)
        )

    def _branch(self, context: str) -> nn.ModuleDict:
        table = self.context_table(context, trainable=self.tune_context)
        width, size = table.embedding_dim, self.context_size
        value = nn.Sequential(nn.Linear(width, size), nn.Tanh())
        weight = nn.Sequential(nn.Linear(width, size), nn.Tanh(), nn.Linear(size, 1))
        return nn.ModuleDict({"table": table, "value": value, "weight": weight})

    def fuse_context(self, batch: Batch) -> torch.Tensor:
        """v_con (section 3.4): the user's and the forum's vector, weighted by a softmax."""
        if not self.contexts():
            return torch.zeros(len(batch["mask"]), 0, device=self.device_)
        values, weights = [], []
        for name, branch in self.fusion.items():
            table, value, weight = branch.children()
            share = self.user_dropout if name == "author" else 0
            vector = table(forget(batch[f"{name}_id"], share, branch))
            values.append(value(vector))
            weights.append(weight(vector))
        return weighted_sum(torch.cat(weights, dim=1).softmax(1), torch.stack(values, dim=1))

    def attend(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Section 3.3: the attention weights, with the states and the context that gave them."""
        states = run_bilstm(self.lstm, self.drop(self.embed(batch)), batch["mask"])
        context = self.fuse_context(batch)
        repeated = context.unsqueeze(1).expand(-1, states.shape[1], -1)
        scores = self.relevance(torch.cat([states, repeated], dim=2)).squeeze(2)
        return hide(scores, batch["mask"]).softmax(1), states, context

    def logits(self, batch: Batch) -> torch.Tensor:
        weights, states, context = self.attend(batch)
        comment = torch.cat([weighted_sum(weights, states), final_states(states, batch["mask"])], 1)
        return self.decision(torch.cat([self.drop(comment), context], dim=1)).squeeze(1)

    def word_weights(self, posts: pd.DataFrame) -> list[list[tuple[str, float]]]:
        """Each post's words with their attention weights."""
        weights: dict[int, np.ndarray] = {}
        for rows, batch in self.scoring_batches(Examples(self.inputs(posts))):
            weights.update(zip(rows, self.attend(batch)[0].cpu().numpy(), strict=True))
        return [
            list(zip(words, weights[row].tolist(), strict=False))
            for row, words in enumerate(posts[self.text])
        ]
