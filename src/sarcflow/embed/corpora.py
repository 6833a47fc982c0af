"""One corpus for each user and for each forum, made of training comments only."""

from pathlib import Path
from typing import ClassVar, Self

import pandas as pd

from sarcflow.settings import Count
from sarcflow.step import Needs, Step

CONTEXTS = ("author", "forum")
FILES = {"author": "users.parquet", "forum": "forums.parquet"}


class Corpora(Step):
    """Holds `corpora_`: `context` (author or forum), `name`, `comments` and their `tokens`."""

    training_only: ClassVar[bool] = True  # a detector must not carry people's comments

    min_comments: Count  # with fewer, the user or forum counts as unknown

    def needs(self) -> Needs:
        return {"tokenize": {}}

    def fit(self, posts: pd.DataFrame) -> Self:
        rows = [
            (context, name, len(texts), [token for text in texts for token in text])
            for context in CONTEXTS
            for name, texts in posts.groupby(context)["tokens"]
            if len(texts) >= self.min_comments
        ]
        self.corpora_ = pd.DataFrame(rows, columns=["context", "name", "comments", "tokens"])
        return self

    def save(self, folder: Path) -> None:
        for context, file in FILES.items():
            self.corpora_[self.corpora_["context"] == context].to_parquet(
                folder / file, index=False
            )

    def load(self, folder: Path) -> Self:
        self.corpora_ = pd.concat(pd.read_parquet(folder / file) for file in FILES.values())
        return self
