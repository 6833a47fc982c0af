"""Stratified cross-validation folds, which keep a thread's posts together."""

from collections.abc import Callable, Sequence
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from sarcflow.errors import SarcflowError
from sarcflow.evaluation.holdout import thread_positions
from sarcflow.evaluation.metrics import roc_auc
from sarcflow.posts import labels

Folds = Annotated[int, Field(ge=2)]

_INNER_FOLDS = 5


def fold_numbers(posts: pd.DataFrame, folds: int, seed: int, purpose: str = "folds") -> pd.Series:
    """Each post's fold, from 0."""
    numbers = (thread_positions(posts, seed, purpose) * folds).astype(int)
    folds_of_label = numbers.groupby(posts["label"]).nunique()
    if numbers.nunique() < folds or len(folds_of_label) < 2 or folds_of_label.min() < 2:
        raise SarcflowError(
            f"{len(posts)} posts are too few for {folds} folds: add posts of both kinds, from "
            "more threads, or use fewer folds."
        )
    return numbers


def inner_folds(posts: pd.DataFrame, seed: int, purpose: str) -> np.ndarray:
    """Each post's fold of up to five, however few the posts. A fold may lack a label."""
    return (thread_positions(posts, seed, purpose) * _INNER_FOLDS).to_numpy(int)


def with_test_fold(posts: pd.DataFrame, fold: int, folds: int, seed: int) -> pd.DataFrame:
    """`posts` with one fold as its test split, and the others as training."""
    held = fold_numbers(posts, folds, seed) == fold
    return posts.assign(split=held.map({True: "test", False: "train"}))


def out_of_fold(
    posts: pd.DataFrame, folds: int, seed: int, fit_and_score: Callable[..., np.ndarray]
) -> np.ndarray:
    """Each post's score from `fit_and_score(training, held)`, fitted without its thread."""
    numbers = fold_numbers(posts, folds, seed, "inner folds").to_numpy()
    scores = np.empty(len(posts))
    for fold in range(folds):
        held = numbers == fold
        scores[held] = fit_and_score(posts[~held], posts[held])
    return scores


def without_the_choice(
    scores: np.ndarray, candidates: Sequence[np.ndarray], posts: pd.DataFrame, seed: int
) -> np.ndarray:
    """`scores`, less the luck of having chosen the best of `candidates` on these very posts.

    Each fold moves to the ranks of the candidate that the other folds choose. The scores only
    change places, so a threshold that flags a share of them stays where it was.
    """
    if len(candidates) < 2:
        return scores
    truth, folds = labels(posts).to_numpy(), inner_folds(posts, seed, "choice")

    def ranks_of_best(judges: np.ndarray) -> np.ndarray:
        return _ranks(max(candidates, key=lambda each: roc_auc(truth[judges], each[judges])))

    ranks = _ranks(scores) - ranks_of_best(np.full(len(posts), True))
    for fold in np.unique(folds):
        ranks[folds == fold] += ranks_of_best(folds != fold)[folds == fold]
    return np.sort(scores)[ranks.argsort(kind="stable").argsort()]


def _ranks(scores: np.ndarray) -> np.ndarray:
    return pd.Series(scores).rank().to_numpy()
