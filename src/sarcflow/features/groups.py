"""The nine feature groups, as columns whose names start with their group's."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from sarcflow.embed.vectors import UNKNOWN
from sarcflow.features.cues import COLUMNS
from sarcflow.step import Needs, Step

COUNTED = ("length", "hashtag", "discourse", "emoticon", "syntactic", "pragmatic", "sentiment")
GROUPS = ("lexical", *COUNTED, "embedding")


def needs_groups() -> Needs:
    """The steps that make the columns behind all nine."""
    return {"terms": {}, "cues": {}, "mean_vector": {}}


def group_of(column: str) -> str:
    return column.partition("_")[0]


def counts(posts: pd.DataFrame, groups: Collection[str] = COUNTED) -> pd.DataFrame:
    return posts[[column for group in groups for column in COLUMNS if group_of(column) == group]]


def embedding(posts: pd.DataFrame) -> pd.DataFrame:
    vectors = np.stack(list(posts["mean_vector"]))
    names = [f"embedding_{dimension:03}" for dimension in range(1, vectors.shape[1] + 1)]
    return pd.DataFrame(vectors, posts.index, names)


def fixed_features(posts: pd.DataFrame) -> pd.DataFrame:
    """All but the lexical group. No label shapes them, so every fold shares them."""
    return pd.concat([counts(posts), embedding(posts)], axis="columns")


class MeanVector(Step):
    """Adds `mean_vector`: the mean of the known words' vectors, or zeros if none is known."""

    def needs(self) -> Needs:
        return {"word_vectors": {"text": "tokens", "family": "glove"}}

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        words = self.upstream["word_vectors"]
        means = []
        for text in posts[words.text]:
            known = [row for row in words.vectors_.lookup(text) if row != UNKNOWN]
            means.append(np.mean(words.vectors_.matrix[known or [UNKNOWN]], axis=0))
        return pd.DataFrame({"mean_vector": pd.Series(means, posts.index, object)})
