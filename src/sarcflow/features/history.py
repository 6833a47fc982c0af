"""How often each author, or each forum, has been sarcastic."""

from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from sarcflow.posts import labels, thread_of

_PRIOR_POSTS = 2  # every history starts as if from this many average posts


class History:
    """Gives `<column>_lean`, the log-odds above the average, and `<column>_activity`.

    Both are 0 for a name that is missing or was never seen.
    """

    def __init__(self, column: str) -> None:
        self.column = column

    def fit(self, posts: pd.DataFrame) -> pd.DataFrame:
        """Count, and return each post's history in the training rows outside its own thread.

        A new post has it so. No label of a validation row shapes what is returned.
        """
        named = posts.dropna(subset=self.column)
        names = named[self.column]
        own = pd.DataFrame({"sarcastic": labels(named), "posts": 1})
        training = own.mask(named["split"] == "validation", 0, axis="index")
        self.counts_ = training.groupby(names).sum()
        in_thread = training.groupby([names, thread_of(named)]).transform("sum")
        found = self._describe(self._lookup(posts) - in_thread.reindex(posts.index, fill_value=0))
        self.counts_ = own.groupby(names).sum()
        return found

    def knows(self, posts: pd.DataFrame) -> np.ndarray:
        return self.counts_.index.get_indexer(pd.Index(posts[self.column])) >= 0

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        return self._describe(self._lookup(posts))

    def _lookup(self, posts: pd.DataFrame) -> pd.DataFrame:
        return self.counts_.reindex(posts[self.column], fill_value=0).set_axis(posts.index)

    def _describe(self, counts: pd.DataFrame) -> pd.DataFrame:
        average = (self.counts_["sarcastic"].sum() + 1) / (self.counts_["posts"].sum() + 2)
        sarcastic, sincere = counts["sarcastic"], counts["posts"] - counts["sarcastic"]
        lean = np.log1p(sarcastic / (_PRIOR_POSTS * average))
        lean -= np.log1p(sincere / (_PRIOR_POSTS * (1 - average)))
        columns = {"lean": lean, "activity": np.log1p(counts["posts"])}
        return pd.DataFrame(columns).add_prefix(f"{self.column}_")

    def save(self, folder: Path) -> None:
        self.counts_.to_parquet(folder / f"{self.column}s.parquet")

    def load(self, folder: Path) -> Self:
        self.counts_ = pd.read_parquet(folder / f"{self.column}s.parquet")
        return self
