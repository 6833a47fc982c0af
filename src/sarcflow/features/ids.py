"""Words, authors and forums as rows of their tables of vectors."""

import pandas as pd

from sarcflow.step import Needs, Step


class WordIds(Step):
    """Adds `word_ids`, for the form of the text that the word vectors were made for."""

    def needs(self) -> Needs:
        return {"word_vectors": {}}

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        words = self.upstream["word_vectors"]
        return pd.DataFrame({"word_ids": posts[words.text].map(words.vectors_.lookup)})


class ContextIds(Step):
    """Adds `author_id` and `forum_id`. Missing and unseen ones share the row for unknowns."""

    def needs(self) -> Needs:
        return {"doc2vec": {}}

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        tables = self.upstream["doc2vec"].vectors_
        ids = {f"{name}_id": vectors.lookup(posts[name]) for name, vectors in tables.items()}
        return pd.DataFrame(ids, index=posts.index)
