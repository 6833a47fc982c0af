"""The Twitter paper's Algorithm 2: a bag of words' verdict, fused with eight feature groups."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from sarcflow.evaluation.folds import Folds, out_of_fold
from sarcflow.features.groups import fixed_features, group_of, needs_groups
from sarcflow.features.terms import Tfidf
from sarcflow.files import read_json, write_json
from sarcflow.models.base import Model
from sarcflow.models.twitter.classifiers import Classifiers, Kind, scores
from sarcflow.models.twitter.fitted import Fitted, read_classifier, write_classifier
from sarcflow.models.twitter.format1 import read_skops
from sarcflow.models.twitter.selection import Selection, merits, strongest
from sarcflow.settings import Count
from sarcflow.step import Needs

TENDENCY = "lexical_tendency"  # stage 1's score, as a feature of stage 2

_ROUNDING = 1e-9
_Without = tuple[int, str, float]  # a post's row, a word or feature, and its score without that


class Lexical(NamedTuple):
    tfidf: Tfidf
    classifier: Fitted

    def score(self, texts: Iterable[Iterable[str]]) -> np.ndarray:
        return scores(self.classifier, self.tfidf.matrix(texts))


class TwoStage(Model):
    stage1: Kind
    stage2: Kind
    selection: Selection | None
    kept: Count  # features, where there is a selection
    terms_per_class: Count
    inner_folds: Folds
    classifiers: Classifiers

    def needs(self) -> Needs:
        return needs_groups()

    def fit(self, posts: pd.DataFrame) -> Self:
        training = posts[posts["split"] == "train"]
        fused = self.fit_stage1(training)
        if self.selection:
            fused = fused[strongest(merits(self.selection, fused, training["label"]), self.kept)]
        self.means_: dict[str, float] = fused.mean().to_dict()  # of the columns that are kept
        self.stage2_ = self.classifiers.fit(self.stage2, fused, training["label"], self.seed)
        return self

    def fit_stage1(self, training: pd.DataFrame) -> pd.DataFrame:
        """Fit stage 1, and return the table from which stage 2 learns.

        Its tendencies are out of fold. Stage 1 is far surer of its own training posts than of new
        ones, and stage 2 would learn to trust it too much.
        """
        self.stage1_ = self.fit_lexical(self.stage1, training)
        tendencies = out_of_fold(
            training[["id", "thread", "label", "terms"]],
            self.inner_folds,
            self.seed,
            lambda rest, held: self.fit_lexical(self.stage1, rest).score(held["terms"]),
        )
        return with_tendencies(training, tendencies)

    def fit_lexical(self, kind: Kind, training: pd.DataFrame) -> Lexical:
        tfidf = Tfidf.by_class(training, self.terms_per_class)
        weights = tfidf.matrix(training["terms"])
        return Lexical(tfidf, self.classifiers.fit(kind, weights, training["label"], self.seed))

    def fuse(self, posts: pd.DataFrame) -> pd.DataFrame:
        """All nine groups, for posts that stage 1 has not seen."""
        return with_tendencies(posts, self.stage1_.score(posts["terms"]))

    def score(self, posts: pd.DataFrame) -> np.ndarray:
        return self._score_fused(self.fuse(posts)) if len(posts) else np.empty(0)

    def _score_fused(self, fused: pd.DataFrame) -> np.ndarray:
        return scores(self.stage2_, fused[list(self.means_)])

    def contributions(self, posts: pd.DataFrame) -> list[list[tuple[str, float]]]:
        """For each post, what its words and features add to its score, largest first.

        That is how far the score falls when stage 1 is not shown the word, or when the feature
        has its training mean. The embedding's dimensions count as one feature.
        """
        if posts.empty:
            return []
        fused = self.fuse(posts)
        whole = self._score_fused(fused)
        found: list[list[tuple[str, float]]] = [[] for _ in whole]
        for row, cause, without in chain(self._less_words(posts, fused), self._at_means(fused)):
            if abs(change := float(whole[row] - without)) > _ROUNDING:
                found[row].append((cause, change))
        return [sorted(causes, key=lambda cause: -abs(cause[1])) for causes in found]

    def _less_words(self, posts: pd.DataFrame, fused: pd.DataFrame) -> Iterator[_Without]:
        texts, known = list(map(set, posts["terms"])), self.stage1_.tfidf.weights.keys()
        cases = [(row, term) for row, text in enumerate(texts) for term in sorted(text & known)]
        tendencies = self.stage1_.score(texts[row] - {term} for row, term in cases)
        changed = fused.iloc[[row for row, _ in cases]].assign(**{TENDENCY: tendencies})
        for (row, term), score in zip(cases, self._score_fused(changed), strict=True):
            yield row, term, score

    def _at_means(self, fused: pd.DataFrame) -> Iterator[_Without]:
        features: dict[str, dict[str, float]] = {}
        for column, mean in self.means_.items():
            name = "embedding_mean_vector" if group_of(column) == "embedding" else column
            features.setdefault(name, {})[column] = mean
        for name, means in features.items():
            for row, score in enumerate(self._score_fused(fused.assign(**means))):
                yield row, name, score

    def save(self, folder: Path) -> None:
        write_json(folder / "terms.json", self.stage1_.tfidf.weights)
        write_json(folder / "features.json", self.means_)
        write_classifier(self.stage1_.classifier, folder / "stage1.safetensors")
        write_classifier(self.stage2_, folder / "stage2.safetensors")

    def load(self, folder: Path) -> Self:
        tfidf = Tfidf(read_json(folder / "terms.json"))
        self.stage1_ = Lexical(tfidf, _read_stage(folder / "stage1"))
        self.means_ = read_json(folder / "features.json")
        self.stage2_ = _read_stage(folder / "stage2")
        return self


def _read_stage(stem: Path) -> Fitted:
    arrays = stem.with_suffix(".safetensors")
    return read_classifier(arrays) if arrays.exists() else read_skops(stem.with_suffix(".skops"))


def with_tendencies(posts: pd.DataFrame, tendencies: np.ndarray) -> pd.DataFrame:
    lexical = pd.Series(tendencies, posts.index, name=TENDENCY)
    return pd.concat([lexical, fixed_features(posts)], axis="columns")
