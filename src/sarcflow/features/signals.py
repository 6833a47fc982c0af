"""The cheap evidence about a post: its n-grams, its length, and its author's and forum's past."""

from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from sarcflow.evaluation.folds import inner_folds
from sarcflow.features.history import History
from sarcflow.features.ngram_score import HELD_OUT, NgramScore
from sarcflow.posts import labels

TABLE_GROWTH = 100  # fitting takes this many times the size of the posts' Parquet files
_USUAL_LENGTH, _LONG = 70, 400  # characters


class Signals:
    """A few columns for a model to weigh. Either half can be left out, for an ablation."""

    def __init__(self, *, ngrams: bool, history: bool) -> None:
        self.ngrams = NgramScore() if ngrams else None
        self.histories = [History("author"), History("forum")] if history else []

    def fit(self, posts: pd.DataFrame, seed: int) -> pd.DataFrame:
        """Learn from `posts`, and return their signals as the training rows alone give them.

        None saw the post's own thread, and none saw the label of a validation row.
        """
        log_odds = None
        if self.ngrams:
            training = (posts["split"] != "validation").to_numpy()
            folds = np.full(len(posts), HELD_OUT)
            folds[training] = inner_folds(posts[training], seed, "signals")
            log_odds = self.ngrams.fit(posts["text"].tolist(), labels(posts).to_numpy(), folds)
        return _join(posts, log_odds, [history.fit(posts) for history in self.histories])

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        log_odds = self.ngrams.log_odds(posts["text"].tolist()) if self.ngrams else None
        return _join(posts, log_odds, [history.transform(posts) for history in self.histories])

    def knows(self, posts: pd.DataFrame) -> dict[str, np.ndarray]:
        return {history.column: history.knows(posts) for history in self.histories}

    def save(self, folder: Path) -> None:
        if self.ngrams:
            self.ngrams.save(folder / "ngrams.safetensors")
        for history in self.histories:
            history.save(folder)

    def load(self, folder: Path) -> Self:
        if self.ngrams:
            self.ngrams.load(folder / "ngrams.safetensors")
        for history in self.histories:
            history.load(folder)
        return self


def _join(
    posts: pd.DataFrame, log_odds: np.ndarray | None, histories: list[pd.DataFrame]
) -> pd.DataFrame:
    signals = pd.concat([posts[[]], *histories], axis="columns")
    if log_odds is not None:
        length = np.log(posts["text"].str.len().clip(5, _LONG) / _USUAL_LENGTH)
        signals = signals.assign(ngrams=log_odds, length=length, length_squared=length**2)
    return signals
