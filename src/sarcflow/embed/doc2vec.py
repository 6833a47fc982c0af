"""ParagraphVector embeddings of users and forums."""

from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from sarcflow.embed.corpora import CONTEXTS, FILES
from sarcflow.embed.vectors import Vectors
from sarcflow.errors import SarcflowError
from sarcflow.settings import Count, Seed
from sarcflow.step import Needs, Step

_FILES_OF_FORMAT_1 = FILES | {"author": "authors.parquet"}
_LONGEST_DOCUMENT = 10_000  # gensim silently drops the tokens after these


def gensim_models() -> Any:
    try:
        from gensim import models
    except ImportError:
        raise SarcflowError(
            "Embedding authors and forums, and reading fastText's .bin, need gensim, which pip "
            "cannot build for this Python: `conda install -c conda-forge gensim`."
        ) from None
    return models


class Doc2Vec(Step):
    """Holds `vectors_["author"]` and `vectors_["forum"]`."""

    dimensions: Count
    epochs: Count
    seed: Seed

    def needs(self) -> Needs:
        return {"corpora": {}}

    def fit(self, posts: pd.DataFrame) -> Self:
        corpora = self.upstream["corpora"].corpora_
        self.vectors_ = {
            context: self._embed(corpora[corpora["context"] == context]) for context in CONTEXTS
        }
        return self

    def _embed(self, corpora: pd.DataFrame) -> Vectors:
        doc2vec = gensim_models().doc2vec
        documents = [
            doc2vec.TaggedDocument(list(tokens[start : start + _LONGEST_DOCUMENT]), [name])
            for name, tokens in zip(corpora["name"], corpora["tokens"], strict=True)
            for start in range(0, len(tokens), _LONGEST_DOCUMENT)
        ]
        if not documents:
            return Vectors([], np.zeros((0, self.dimensions)))
        model = doc2vec.Doc2Vec(
            documents,
            dm=0,
            vector_size=self.dimensions,
            epochs=self.epochs,
            min_count=1,
            seed=self.seed,
            workers=1,  # more threads do not repeat
        )
        return Vectors(model.dv.index_to_key, model.dv.vectors)

    def save(self, folder: Path) -> None:
        for context, vectors in self.vectors_.items():
            vectors.write(folder / FILES[context])

    def load(self, folder: Path) -> Self:
        files = FILES if (folder / FILES["author"]).exists() else _FILES_OF_FORMAT_1
        self.vectors_ = {context: Vectors.read(folder / files[context]) for context in CONTEXTS}
        return self
