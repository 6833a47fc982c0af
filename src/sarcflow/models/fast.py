"""`fast`: n-grams with the author's and forum's history. It needs no download and no PyTorch."""

from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from sarcflow.features.signals import TABLE_GROWTH, Signals
from sarcflow.models.base import Model
from sarcflow.models.stack import Stack, Trial
from sarcflow.posts import labels


class Fast(Model):
    """Scores the validation rows without their labels, and then learns from them too."""

    fits_validation: ClassVar[bool] = True

    history: bool

    def fit(self, posts: pd.DataFrame) -> Self:
        self.signals_ = Signals(ngrams=True, history=self.history)
        signals, truth = self.signals_.fit(posts, self.seed), labels(posts)
        held = posts["split"] == "validation"
        self._trial = Trial([(Stack().fit(signals[~held], truth[~held]), signals[held])])
        self.stack_ = Stack().fit(signals, truth)
        return self

    def validation_scores(self, posts: pd.DataFrame) -> np.ndarray:
        return self._trial.score(posts)

    def knows(self, posts: pd.DataFrame) -> dict[str, np.ndarray]:
        return self.signals_.knows(posts)

    def score(self, posts: pd.DataFrame) -> np.ndarray:
        return self.stack_.score(self.signals_.transform(posts))

    def save(self, folder: Path) -> None:
        self.signals_.save(folder)
        self.stack_.save(folder)

    def load(self, folder: Path) -> Self:
        self.signals_ = Signals(ngrams=True, history=self.history).load(folder)
        self.stack_ = Stack().load(folder)
        return self

    def resources(self) -> dict[str, int]:
        return super().resources() | {"table_growth": TABLE_GROWTH}
