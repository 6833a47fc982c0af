"""`best`: a fine-tuned encoder that reads a post with its parent, stacked with `fast`'s signals."""

from __future__ import annotations

from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from pydantic import NonNegativeInt

from sarcflow.batches import Batch
from sarcflow.embed.tokens import Inputs
from sarcflow.evaluation.folds import without_the_choice
from sarcflow.features.signals import TABLE_GROWTH, Signals
from sarcflow.lazy import torch
from sarcflow.models.neural.pretrained import PretrainedNetwork, own_tokens
from sarcflow.models.stack import Stack, Trial
from sarcflow.posts import labels
from sarcflow.settings import Rate


class Best(PretrainedNetwork):
    """The encoder learns from training rows, and the stack weighs it on validation rows."""

    fits_validation: ClassVar[bool] = True

    parent_tokens: NonNegativeInt
    parent_dropout: Rate  # so that it also learns to score a post that comes with no parent
    ngrams: bool
    history: bool

    def longest_input(self) -> int:
        second_marker = self.tokens_.markers(pair=True) - self.tokens_.markers()
        return self.max_tokens + (self.parent_tokens and self.parent_tokens + second_marker)

    def inputs(self, posts: pd.DataFrame) -> Inputs:
        parents = posts["parent"].fillna("")
        if not self.is_format_1:
            return self.tokens_.pairs(posts["text"], self.max_tokens, parents, self.parent_tokens)
        own = self.tokens_.inputs(posts["text"], self.max_tokens)
        context = self.encoder_.token_ids(parents, self.parent_tokens + 2)  # with its two markers
        joined = [
            [*first, *second[1:]][: self.tokens_.positions]
            if parent and self.parent_tokens
            else first
            for first, second, parent in zip(own["token_ids"], context, parents, strict=True)
        ]
        return own | {"token_ids": joined}

    def attended(self, batch: Batch) -> torch.Tensor:
        mask = batch["mask"]
        if not self.encoder_.network.training:
            return mask
        with_parent = torch.rand(len(mask), 1, device=mask.device) >= self.parent_dropout
        return mask & (own_tokens(batch) | with_parent)

    def fit(self, posts: pd.DataFrame) -> Self:
        self.signals_ = Signals(ngrams=self.ngrams, history=self.history)
        signals = self.signals_.fit(posts, self.seed)  # first, while the encoder takes no memory
        super().fit(posts)
        held = posts[posts["split"] == "validation"]
        signals = self._with_encoder(held, signals.loc[held.index])
        self.stack_ = Stack().fit(signals, labels(held))
        fair = without_the_choice(
            signals["encoder"].to_numpy(), self.epoch_scores_, held, self.seed
        )
        self._trial = Trial.cross_fitted(signals.assign(encoder=fair), held, self.seed)
        return self

    def validation_scores(self, posts: pd.DataFrame) -> np.ndarray:
        return self._trial.score(posts)

    def knows(self, posts: pd.DataFrame) -> dict[str, np.ndarray]:
        return self.signals_.knows(posts)

    def score(self, posts: pd.DataFrame) -> np.ndarray:
        return self.stack_.score(self._with_encoder(posts, self.signals_.transform(posts)))

    def _with_encoder(self, posts: pd.DataFrame, signals: pd.DataFrame) -> pd.DataFrame:
        return signals.assign(encoder=self.log_odds(self.vectors(self.inputs(posts))))

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.signals_.save(folder)
        self.stack_.save(folder)

    def load(self, folder: Path) -> Self:
        self.signals_ = Signals(ngrams=self.ngrams, history=self.history).load(folder)
        self.stack_ = Stack().load(folder)
        return super().load(folder)

    def resources(self) -> dict[str, int]:
        return super().resources() | {"table_growth": TABLE_GROWTH}
