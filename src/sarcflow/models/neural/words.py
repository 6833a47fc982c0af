"""The base of the models that read word vectors, and perhaps user and forum vectors."""

from typing import Any

import numpy as np
import pandas as pd

from sarcflow.batches import Batch
from sarcflow.embed.vectors import UNKNOWN
from sarcflow.embed.word_vectors import Family
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.layers import embedding, forget
from sarcflow.models.neural.network import Network
from sarcflow.preprocess.tokenize import Form
from sarcflow.settings import Count, Rate
from sarcflow.step import Needs


class WordNetwork(Network):
    """A network whose `build` calls `super().build()`, and whose `logits` starts from `embed`."""

    text: Form = "tokens"
    vectors: Family = "fasttext"
    max_words: Count = 100
    tune_words: bool = False  # whether the word vectors train too
    word_dropout: Rate = 0

    def contexts(self) -> tuple[str, ...]:
        """Which of `author` and `forum` the model reads, as `author_id` and `forum_id`."""
        return ()

    def knows(self, posts: pd.DataFrame) -> dict[str, np.ndarray]:
        return {context: self._ids(posts, context) != UNKNOWN for context in self.contexts()}

    def validation_scores(self, posts: pd.DataFrame) -> np.ndarray:
        ids = {f"{context}_id": self._ids(posts, context) for context in self.contexts()}
        return super().validation_scores(posts.assign(**ids))  # the names may have been emptied

    def _ids(self, posts: pd.DataFrame, context: str) -> np.ndarray:
        return np.array(self.upstream["doc2vec"].vectors_[context].lookup(posts[context]), int)

    def needs(self) -> Needs:
        needs: Needs = {"word_vectors": {"text": self.text, "family": self.vectors}, "word_ids": {}}
        return needs | ({"context_ids": {}} if self.contexts() else {})

    def inputs(self, posts: pd.DataFrame) -> dict[str, Any]:
        ids = {f"{context}_id": posts[f"{context}_id"] for context in self.contexts()}
        return {"word_ids": self.per_word(posts["word_ids"], 0)} | ids

    def per_word(self, column: pd.Series, blank: float) -> list[Any]:
        """Cut each row to `max_words`. An empty text is read as one unknown word."""
        return [row[: self.max_words] if len(row) else [blank] for row in column]

    def build(self) -> None:
        self.words = embedding(self.upstream["word_vectors"].vectors_, trainable=self.tune_words)

    def word_tables(self) -> list[nn.Embedding]:
        return [self.words] * self.tune_words

    def context_table(self, context: str, *, trainable: bool) -> nn.Embedding:
        return embedding(self.upstream["doc2vec"].vectors_[context], trainable=trainable)

    def embed(self, batch: Batch) -> torch.Tensor:
        """The word vectors, with zeros for padding."""
        ids = forget(batch["word_ids"], self.word_dropout, self.words)
        return self.words(ids) * batch["mask"].unsqueeze(2)
