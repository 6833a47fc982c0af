"""Another model, corrected by a few labels of the user's own."""

from pathlib import Path
from typing import Any, ClassVar, Self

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
_SLOPE_PENALTY, _INTERCEPT_PENALTY, _PENALTY = 3.0, 0.01, 1.0


class Tailored(Model):
    """Adds a logistic regression to the log-odds of the model that it starts from, which is frozen.

    The regression reads that model's vectors, or n-grams where it has none. Its weights are held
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
        self._read_in_fit = self._read(posts)
        self._folds = inner_folds(posts, self.seed, "tailoring")
        given = *self._read_in_fit, labels(posts).to_numpy(), weights_of(posts)
        self._trials = {
            fold: correction(*(values[self._folds != fold] for values in given))
            for fold in np.unique(self._folds)
        }
        self.correction_ = correction(*given)
        return self

    def starting_scores(self) -> np.ndarray:
        """What the posts that `fit` was just shown scored before."""
        return self._read_in_fit[0]

    def validation_scores(self, posts: pd.DataFrame) -> np.ndarray:
        """The scores of those same posts, each by a correction that did not learn from it."""
        scores, vectors = self._read(posts) if self.knows(posts) else self._read_in_fit
        by_fold = {fold: corrected(trial, scores, vectors) for fold, trial in self._trials.items()}
        return np.select([self._folds == fold for fold in by_fold], list(by_fold.values()))

    def knows(self, posts: pd.DataFrame) -> dict[str, np.ndarray]:
        return self.start_.knows(posts)

    def score(self, posts: pd.DataFrame) -> np.ndarray:
        return self.scores_and_vectors(posts)[0]

    def scores_and_vectors(self, posts: pd.DataFrame) -> tuple[np.ndarray, Any]:
        scores, vectors = self._read(posts)
        return corrected(self.correction_, scores, vectors), vectors

    def telling_passage(self, post: pd.DataFrame) -> str | None:
        return (
            self.start_.telling_passage(post) if hasattr(self.start_, "telling_passage") else None
        )

    def _read(self, posts: pd.DataFrame) -> tuple[np.ndarray, Any]:
        return scores_and_vectors(self.start_, posts)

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


def scores_and_vectors(model: Model, posts: pd.DataFrame) -> tuple[np.ndarray, Any]:
    if hasattr(model, "scores_and_vectors"):
        return model.scores_and_vectors(posts)
    return model.score(posts), _ngram_vectors(posts["text"].tolist())


def correction(
    scores: np.ndarray, vectors: Any, truth: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """What to add to the slope and the intercept of the log-odds, and the vectors' weights."""
    from scipy import sparse

    start, vectors = log_odds(scores), sparse.csr_array(vectors, dtype=float)
    used = np.unique(vectors.indices)
    features = sparse.hstack([np.c_[start, np.ones(len(start))], vectors[:, used]], format="csr")
    penalties = np.r_[_SLOPE_PENALTY, _INTERCEPT_PENALTY, np.full(len(used), _PENALTY)]
    found = np.zeros(2 + vectors.shape[1])
    found[np.r_[0, 1, 2 + used]] = fit_logistic(
        features, truth, weights / weights.mean(), start, penalties
    )
    return found


def corrected(correction: np.ndarray, scores: np.ndarray, vectors: Any) -> np.ndarray:
    slope, intercept = correction[:2]
    return sigmoid((1 + slope) * log_odds(scores) + intercept + vectors @ correction[2:])


def _ngram_vectors(texts: list[str]) -> Any:
    """A sparse row for each text: its words' n-grams and its characters', each of length 1."""
    from scipy import sparse

    def block(view: Any, chunk: list[str]) -> Any:
        rows, buckets, counts = view(chunk)
        values = np.sqrt(counts / np.bincount(rows, counts)[rows], dtype=np.float32)
        return sparse.csr_array((values, (rows, buckets % _BUCKETS)), (len(chunk), _BUCKETS))

    views = word_ngrams, character_ngrams
    blocks = [[block(view, chunk) for view in views] for chunk in batched(texts, _CHUNK)]
    return sparse.block_array(blocks, format="csr")
