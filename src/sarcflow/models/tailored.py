"""Another model, corrected by a few labels of the user's own."""

from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save_file

from sarcflow.batches import Device
from sarcflow.chain import Chain, describe, rebuild
from sarcflow.evaluation.folds import inner_folds
from sarcflow.evaluation.logistic import fit_logistic, log_odds, sigmoid
from sarcflow.features.ngrams import character_ngrams, word_ngrams
from sarcflow.ingest.batching import batched
from sarcflow.models.base import Model
from sarcflow.posts import labels, weights_of

_CORRECTION, _START = "correction.safetensors", "start"
_BUCKETS = 1 << 16  # for each view's n-grams; a few labels fill few
_CHUNK = 256
# How hard each part of a correction is held to 0.
_SLOPE_PENALTY, _INTERCEPT_PENALTY, _PENALTY = 3.0, 0.01, 3.0


class Evidence(NamedTuple):
    """What a correction reads of some posts.

    A correction is one array: a slope and an intercept for the log-odds, then a weight for each
    column of `vectors`, and for each of `ngrams`.
    """

    scores: np.ndarray
    vectors: np.ndarray  # with no columns, from a model that has none
    ngrams: Any

    @classmethod
    def of(cls, model: Model, posts: pd.DataFrame) -> Self:
        if hasattr(model, "scores_and_vectors"):
            scores, vectors = model.scores_and_vectors(posts)
        else:
            scores, vectors = model.score(posts), np.empty((len(posts), 0))
        return cls(scores, vectors, _ngrams(posts["text"].tolist()))

    def among(self, rows: np.ndarray) -> Evidence:
        return Evidence(*(values[rows] for values in self))

    def correction(self, truth: np.ndarray, weights: np.ndarray) -> np.ndarray:
        from scipy import sparse

        start, mean = log_odds(self.scores), self.vectors.mean(0, float)
        used = np.unique(self.ngrams.indices)
        dense = np.c_[start, np.ones(len(start)), self.vectors - mean]
        features = sparse.hstack([sparse.csr_array(dense), self.ngrams[:, used]], format="csr")
        penalties = np.r_[
            _SLOPE_PENALTY,
            _INTERCEPT_PENALTY,
            np.full(len(mean), _PENALTY * self.vectors.var(0).sum()),  # whatever their scale
            np.full(len(used), _PENALTY),
        ]
        width = dense.shape[1]
        found = np.zeros(width + self.ngrams.shape[1])
        found[np.r_[:width, width + used]] = fit_logistic(
            features, truth, weights / weights.mean(), start, penalties
        )
        found[1] -= mean @ found[2:width]
        return found

    def corrected(self, correction: np.ndarray) -> np.ndarray:
        (slope, intercept), *weights = np.split(correction, [2, 2 + self.vectors.shape[1]])
        added = intercept + self.vectors @ weights[0] + self.ngrams @ weights[1]
        return sigmoid((1 + slope) * log_odds(self.scores) + added)


class Tailored(Model):
    """Adds a logistic regression to the log-odds of the model that it starts from, which is frozen.

    The regression reads n-grams, and that model's vectors if it has any. Its weights are held
    near 0, so a few labels mostly recalibrate, and more of them also reorder the posts.
    """

    fits_validation: ClassVar[bool] = True

    start: dict[str, Any]  # that model, as `describe` gives it
    device: Device = "auto"

    @classmethod
    def around(cls, start: Model, seed: int) -> Self:
        model = cls(start=describe({start.key: start})[0], seed=seed)
        model.start_, model.key = start, "tailored"
        return model

    def after(self, chain: Chain) -> Self:
        self._chain = chain
        return super().after(chain)

    def fit(self, posts: pd.DataFrame) -> Self:
        """Learn from all of `posts`, whatever their split."""
        self._shown = evidence = Evidence.of(self.start_, posts)
        self._folds = inner_folds(posts, self.seed, "tailoring")
        truth, weights = labels(posts).to_numpy(), weights_of(posts)
        self._trials = {}
        for fold in np.unique(self._folds):
            rows = self._folds != fold
            self._trials[fold] = evidence.among(rows).correction(truth[rows], weights[rows])
        self.correction_ = evidence.correction(truth, weights)
        return self

    def starting_scores(self) -> np.ndarray:
        """What the posts that `fit` was just shown scored before."""
        return self._shown.scores

    def validation_scores(self, posts: pd.DataFrame) -> np.ndarray:
        """The scores of those same posts, each by a correction that did not learn from it."""
        evidence = Evidence.of(self.start_, posts) if self.knows(posts) else self._shown
        held = [self._folds == fold for fold in self._trials]
        return np.select(held, list(map(evidence.corrected, self._trials.values())))

    def knows(self, posts: pd.DataFrame) -> dict[str, np.ndarray]:
        return self.start_.knows(posts)

    def score(self, posts: pd.DataFrame) -> np.ndarray:
        return self.scores_and_vectors(posts)[0]

    def scores_and_vectors(self, posts: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        evidence = Evidence.of(self.start_, posts)
        return evidence.corrected(self.correction_), evidence.vectors

    def telling_passage(self, post: pd.DataFrame) -> str | None:
        if not hasattr(self.start_, "telling_passage"):
            return None
        return self.start_.telling_passage(post)

    def save(self, folder: Path) -> None:
        (folder / _START).mkdir()
        self.start_.save(folder / _START)
        save_file({"correction": self.correction_}, folder / _CORRECTION)

    def load(self, folder: Path) -> Self:
        (start,) = rebuild([self.start], device=self.device).values()
        assert isinstance(start, Model)
        self.start_ = start.after(self._chain).load(folder / _START)
        self.correction_ = load_file(folder / _CORRECTION)["correction"]
        return self


def _ngrams(texts: list[str]) -> Any:
    """A sparse row for each text: its words' n-grams and its characters', each of length 1."""
    from scipy import sparse

    def block(view: Any, chunk: list[str]) -> Any:
        rows, buckets, counts = view(chunk)
        values = np.sqrt(counts / np.bincount(rows, counts)[rows], dtype=np.float32)
        return sparse.csr_array((values, (rows, buckets % _BUCKETS)), (len(chunk), _BUCKETS))

    views = word_ngrams, character_ngrams
    blocks = [[block(view, chunk) for view in views] for chunk in batched(texts, _CHUNK)]
    return sparse.block_array(blocks, format="csr")
