"""Table 12's four baselines. Each is a set of features, given to every classifier."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sarcflow.evaluation.folds import Folds, out_of_fold
from sarcflow.features.groups import counts, embedding
from sarcflow.features.terms import Tfidf
from sarcflow.models.twitter.classifiers import KINDS, Cells, Classifiers, scores
from sarcflow.settings import Count, Settings

Features = Callable[[pd.DataFrame], Any]

_BL4 = {
    "lexical": ["syntactic_nouns", "syntactic_verbs", "syntactic_adjectives", "syntactic_adverbs"],
    "emoticon": ["emoticon_positive", "emoticon_negative", "emoticon_sarcastic"],
    "slang": ["slang_words"],
    "hyperbolic": ["syntactic_interjections", "hyperbolic_intensifiers"],
}


class Baselines(Settings):
    """BL2 to BL4. BL1 is the two-stage model's bag of words, which Table 8 has scored."""

    top_terms: Count  # of BL3
    stacking_folds: Folds | None  # given, BL4 is also scored as a true stack

    def feature_sets(self, training: pd.DataFrame) -> dict[str, Features]:
        return {
            "bl2": embedding,
            "bl3": partial(_terms_and_cues, Tfidf.overall(training, self.top_terms)),
            "bl4": lambda posts: posts[[name for group in _BL4.values() for name in group]],
        }

    def cells(
        self, training: pd.DataFrame, test: pd.DataFrame, classifiers: Classifiers, seed: int
    ) -> Cells:
        cells: Cells = {}
        for name, features in self.feature_sets(training).items():
            seen, unseen = features(training), features(test)
            for kind in KINDS:
                fitted = classifiers.fit(kind, seen, training["label"], seed)
                cells[name, kind] = scores(fitted, unseen)
        if folds := self.stacking_folds:
            cells["bl4_stacked", "lr"] = _stacked(training, test, classifiers, folds, seed)
        return cells


def _terms_and_cues(tfidf: Tfidf, posts: pd.DataFrame) -> np.ndarray:
    """Dense, since at this width trees grow three times as fast as on a sparse matrix."""
    cues = counts(posts, ["pragmatic", "sentiment"])
    return np.asfortranarray(np.hstack([tfidf.matrix(posts["terms"]).toarray(), cues]))


def _stacked(
    training: pd.DataFrame, test: pd.DataFrame, classifiers: Classifiers, folds: int, seed: int
) -> np.ndarray:
    """The test posts' scores from logistic regression over a forest for each of BL4's groups."""

    def forest(columns: list[str], fitted_on: pd.DataFrame, scored: pd.DataFrame) -> np.ndarray:
        fitted = classifiers.fit("rf", fitted_on[columns], fitted_on["label"], seed)
        return scores(fitted, scored[columns])

    forests = [partial(forest, columns) for columns in _BL4.values()]
    verdicts = np.column_stack([out_of_fold(training, folds, seed, each) for each in forests])
    stack = classifiers.fit("lr", verdicts, training["label"], seed)
    return scores(stack, np.column_stack([each(training, test) for each in forests]))
