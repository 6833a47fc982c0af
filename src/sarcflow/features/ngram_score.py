"""The log-odds of sarcasm from a text's n-grams: TF-IDF, then logistic regression.

The TF-IDF is our own for speed. On SARC's 13,668 political training comments it takes 0.5 s, where
scikit-learn's TfidfVectorizer takes 2.1 s for n-grams of the same orders, and more to import.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors.numpy import load_file, save_file

from sarcflow.evaluation.logistic import logistic_regression
from sarcflow.evaluation.metrics import roc_auc
from sarcflow.features.ngrams import BUCKETS, Frequencies, character_ngrams, word_ngrams
from sarcflow.ingest.batching import batched

HELD_OUT = -1  # the fold of rows that only the final weights learn from

_VIEWS = (word_ngrams, character_ngrams)
_STRENGTHS = (0.25, 1, 4)  # values of C, to choose from out of fold
_MIN_TEXTS = 2  # an n-gram in fewer is ignored
_FITTING_CHUNK = 4000
_SCORING_CHUNK = 256  # texts whose n-grams fit the processor's cache


class NgramScore:
    """`idf_` and `weights_` have a row for each view of the text, and a column for each bucket."""

    def fit(self, texts: Sequence[str], labels: np.ndarray, folds: np.ndarray) -> np.ndarray:
        """Learn from all the texts, and return each one's log-odds as learnt without its fold.

        The `HELD_OUT` rows' labels shape none of those log-odds, nor the choice of strength.
        """
        from scipy import sparse

        # The n-grams are found twice, since all of them at once take several times the matrix.
        spread = np.zeros((len(_VIEWS), BUCKETS), int)
        for chunk in batched(texts, _FITTING_CHUNK):
            spread += [np.bincount(view(chunk).buckets, minlength=BUCKETS) for view in _VIEWS]
        idf = (spread >= _MIN_TEXTS) * (1 + np.log(len(texts) / np.maximum(spread, 1)))
        self.idf_ = idf.astype(np.float32)
        used = np.flatnonzero(self.idf_)
        matrix = sparse.vstack([self._matrix(c)[:, used] for c in batched(texts, _FITTING_CHUNK)])

        inner = folds != HELD_OUT
        tried = {strength: _out_of_fold(matrix, labels, folds, strength) for strength in _STRENGTHS}
        best = max(tried, key=lambda strength: roc_auc(labels[inner], tried[strength][inner]))
        log_odds = tried[best]
        log_odds[~inner] = matrix[~inner] @ _regress(matrix[inner], labels[inner], best)
        self.weights_ = np.zeros_like(self.idf_)
        self.weights_.flat[used] = _regress(matrix, labels, best)
        return log_odds

    def _matrix(self, texts: Sequence[str]) -> Any:
        from scipy import sparse

        blocks = []
        for view, idf in zip(_VIEWS, self.idf_, strict=True):
            counts = view(texts)
            cells = counts.rows.astype(np.int32), counts.buckets.astype(np.int32)
            blocks.append(sparse.csr_array((_tf_idf(counts, idf), cells), (len(texts), BUCKETS)))
        return sparse.hstack(blocks, format="csr")

    def log_odds(self, texts: Sequence[str]) -> np.ndarray:
        return np.concatenate([*map(self._log_odds, batched(texts, _SCORING_CHUNK))])

    def _log_odds(self, texts: Sequence[str]) -> np.ndarray:
        total = np.zeros(len(texts))
        for view, idf, weights in zip(_VIEWS, self.idf_, self.weights_, strict=True):
            counts = view(texts)
            terms = _tf_idf(counts, idf) * weights[counts.buckets]
            total += np.bincount(counts.rows, terms, len(texts))
        return total

    def save(self, file: Path) -> None:
        used = np.flatnonzero(self.idf_)
        save_file(
            {"used": used, "idf": self.idf_.flat[used], "weights": self.weights_.flat[used]}, file
        )

    def load(self, file: Path) -> Self:
        stored = load_file(file)
        self.idf_, self.weights_ = np.zeros((2, len(_VIEWS), BUCKETS), np.float32)
        self.idf_.flat[stored["used"]] = stored["idf"]
        self.weights_.flat[stored["used"]] = stored["weights"]
        return self


def _tf_idf(counts: Frequencies, idf: np.ndarray) -> np.ndarray:
    """Each count's weight, scaled so that a text has length 1."""
    values = np.sqrt(counts.values, dtype=np.float32) * idf[counts.buckets]
    lengths = np.sqrt(np.bincount(counts.rows, values * values))
    return values / np.maximum(lengths, 1)[counts.rows]


def _out_of_fold(matrix: Any, labels: np.ndarray, folds: np.ndarray, strength: float) -> np.ndarray:
    log_odds = np.zeros(len(labels))
    for fold in set(folds) - {HELD_OUT}:
        held, rest = folds == fold, ~np.isin(folds, [fold, HELD_OUT])
        log_odds[held] = matrix[held] @ _regress(matrix[rest], labels[rest], strength)
    return log_odds


def _regress(matrix: Any, labels: np.ndarray, strength: float) -> np.ndarray:
    """The weights, with both classes counting alike so that no intercept is needed."""
    if not matrix.shape[1] or len(set(labels)) < 2:
        return np.zeros(matrix.shape[1])
    options = {"fit_intercept": False, "class_weight": "balanced"}
    return logistic_regression(matrix, labels, strength, **options).coef_[0]
