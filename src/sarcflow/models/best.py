"""`best`: a tuned encoder, stacked with `fast`'s n-grams and the author's history."""

import math
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from pydantic import NonNegativeInt

from sarcflow.batches import Batch
from sarcflow.embed import hub
from sarcflow.embed.encoder import Encoder, is_large
from sarcflow.embed.reading import own_tokens
from sarcflow.embed.tokens import Inputs
from sarcflow.evaluation.folds import without_the_choice
from sarcflow.features.signals import TABLE_GROWTH, Signals
from sarcflow.lazy import torch
from sarcflow.models.neural.adapting import AdaptingNetwork, Head
from sarcflow.models.stack import Stack, Trial
from sarcflow.models.start import Start, validating_on
from sarcflow.posts import labels
from sarcflow.preprocess.uniform import uniform
from sarcflow.settings import Count, Positive, Rate


class Best(AdaptingNetwork):
    """The encoder learns from training rows, and the stack weighs it on validation rows.

    A large encoder, or one that has a `start`, is tuned through adapters, and any other whole.
    """

    fits_validation: ClassVar[bool] = True

    parent_tokens: NonNegativeInt
    parent_dropout: Rate  # so that it also learns to score a post that comes with no parent
    ngrams: bool
    history: bool
    start: str | None = None  # a starter on the same encoder, by its name or folder
    # With adapters:
    adapter_pace: Positive = 15  # they learn at this many times `lr`
    enough_posts: Count = 20_000  # the epoch in which it has met this many is its last
    validation_posts: Count = 2000  # at most; the others are trained on

    @cached_property
    def _start(self) -> Start | None:
        return Start(self.start).on(self.encoder) if self.start else None

    def outside_data(self) -> Start | None:
        return self._start

    @cached_property
    def adapts(self) -> bool:
        return bool(self.start) or is_large(hub.pinned(self.encoder))

    def frozen_encoder(self) -> Encoder:
        return self._start.model.open_encoder() if self._start else super().frozen_encoder()

    def open_encoder(self) -> Encoder:
        if self._saved:  # it holds the whole encoder, so that it needs no network
            return Encoder(self._saved / "encoder", saved=True)
        return super().open_encoder().halved() if self.adapters_ else super().open_encoder()

    def first_head(self) -> Head | None:
        return self._start.model.head_ if self._start else super().first_head()

    def schedule(self, posts: int) -> tuple[float, int]:
        if not self.adapts:
            return super().schedule(posts)
        return self.lr * self.adapter_pace, min(self.epochs, math.ceil(self.enough_posts / posts))

    def divided(self, posts: pd.DataFrame) -> pd.DataFrame:
        if not self.adapts:
            return posts
        return validating_on(self.validation_posts, posts, self._start, self.seed)

    def longest_input(self) -> int:
        second_marker = self.tokens_.markers(pair=True) - self.tokens_.markers()
        return self.max_tokens + (self.parent_tokens and self.parent_tokens + second_marker)

    def inputs(self, posts: pd.DataFrame) -> Inputs:
        texts, parents = posts["text"], posts["parent"].fillna("")
        if not self.is_format_1:
            return self.tokens_.pairs(
                map(uniform, texts), self.max_tokens, parents, self.parent_tokens
            )
        own = self.tokens_.inputs(texts, self.max_tokens)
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
        self.stack_, self._usual = Stack().fit(signals, labels(held)), signals["encoder"].mean()
        fair = without_the_choice(
            signals["encoder"].to_numpy(), self.epoch_scores_, held, self.seed
        )
        self._trial = Trial.cross_fitted(signals.assign(encoder=fair), held, self.seed)
        return self

    def validation_scores(self, posts: pd.DataFrame) -> np.ndarray:
        return self._trial.score(posts)

    def test_scores(self, posts: pd.DataFrame) -> np.ndarray:
        """Of a text that its start learned, the encoder is not asked."""
        signals = self._with_encoder(posts, self.signals_.transform(posts))
        if self._start:
            signals.loc[self._start.learned(posts), "encoder"] = self._usual
        return self.stack_.score(signals)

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
        return super().resources() | {"mem_mb": 6500, "table_growth": TABLE_GROWTH}
