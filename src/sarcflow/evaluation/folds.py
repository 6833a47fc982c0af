"""Stratified cross-validation folds, which keep a thread's posts together."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from sarcflow.errors import SarcflowError
from sarcflow.evaluation.holdout import thread_positions

Folds = Annotated[int, Field(ge=2)]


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
