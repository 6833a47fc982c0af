"""The last stage of `fast` and `best`: weighing a few signals into one calibrated score."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from sarcflow.evaluation.folds import inner_folds
from sarcflow.evaluation.logistic import logistic_regression, sigmoid
from sarcflow.files import read_json, write_json
from sarcflow.models.contexts import Known, by_way, contexts_of, ways_to_lack
from sarcflow.posts import labels

_ACTIVITY = "_activity"  # ends the name of a signal that is 0 where a context is not known


class Weights(NamedTuple):
    """A logistic regression. Fitted on signals that are held out, its scores are probabilities."""

    weights: dict[str, float]
    intercept: float

    @classmethod
    def fit(cls, signals: pd.DataFrame, truth: pd.Series) -> Self:
        if signals.empty or truth.nunique() < 2:
            return cls({}, float(np.log((truth.sum() + 1) / ((1 - truth).sum() + 1))))
        model = logistic_regression(signals.to_numpy(float), truth.to_numpy(), strength=1)
        weights = dict(zip(map(str, signals), model.coef_[0].tolist(), strict=True))
        # In data balanced by author or forum, the rest of a group leans away from a post's own
        # label. A negative weight would read the label off that, and fail on new posts.
        if backwards := [name for name in weights if name.endswith("_lean") and weights[name] < 0]:
            return cls.fit(signals.drop(columns=backwards), truth)
        return cls(weights, float(model.intercept_[0]))

    def score(self, signals: pd.DataFrame) -> np.ndarray:
        log_odds = np.full(len(signals), self.intercept)
        for name, weight in self.weights.items():
            log_odds += weight * signals[name].to_numpy(float)
        return sigmoid(log_odds)


class Stack:
    """Weights for all the signals, and others for posts whose author or forum is not known.

    Where the author tells nearly all, the first leave the text no weight.
    """

    def fit(self, signals: pd.DataFrame, truth: pd.Series) -> Self:
        # A forum's size says nothing about a post.
        usable = signals.drop(columns="forum_activity", errors="ignore")
        self.whole_, self.without_ = Weights.fit(usable, truth), {}
        for way in ways_to_lack(_known(signals)):
            lacking = usable.columns.str.startswith(tuple(contexts_of(way)))
            self.without_[way] = Weights.fit(usable.loc[:, ~lacking], truth)
        return self

    def score(self, signals: pd.DataFrame) -> np.ndarray:
        without = {way: weights.score(signals) for way, weights in self.without_.items()}
        return by_way(self.whole_.score(signals), without, _known(signals))

    def save(self, folder: Path) -> None:
        without = {way: weights._asdict() for way, weights in self.without_.items()}
        write_json(folder / "stack.json", self.whole_._asdict() | {"without": without})

    def load(self, folder: Path) -> Self:
        stored = read_json(folder / "stack.json")
        self.without_ = {way: Weights(**each) for way, each in stored.pop("without", {}).items()}
        self.whole_ = Weights(**stored)
        return self


class Trial(NamedTuple):
    """The validation rows' signals, each part with a stack that was fitted without it."""

    parts: list[tuple[Stack, pd.DataFrame]]

    @classmethod
    def cross_fitted(cls, signals: pd.DataFrame, posts: pd.DataFrame, seed: int) -> Self:
        """For a stack that has only the validation rows to learn from."""
        folds, truth = inner_folds(posts, seed, "stack"), labels(posts)
        signals = signals.reset_index(drop=True)
        each = (folds == fold for fold in np.unique(folds))
        return cls([(Stack().fit(signals[~held], truth[~held]), signals[held]) for held in each])

    def score(self, posts: pd.DataFrame) -> np.ndarray:
        """For those rows, in order, with no history of an author or forum that `posts` lacks."""
        scores = []
        for stack, signals in self.parts:
            emptied = [context for context in _known(signals) if posts[context].isna().all()]
            signals = signals.assign(**{context + _ACTIVITY: 0.0 for context in emptied})
            scores.append(pd.Series(stack.score(signals), signals.index))
        return pd.concat(scores).sort_index().to_numpy()


def _known(signals: pd.DataFrame) -> Known:
    names = [name for name in signals.columns if name.endswith(_ACTIVITY)]
    return {name.removesuffix(_ACTIVITY): signals[name].to_numpy() > 0 for name in names}
