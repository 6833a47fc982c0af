"""What ADGCN's two graphs are made of: a dependency parse, and each word's polarity."""

from pathlib import Path
from typing import Self

import pandas as pd

from sarcflow.features.lexicon import Lexicon
from sarcflow.preprocess.syntax import analyse
from sarcflow.preprocess.tokenize import Form, needs_form
from sarcflow.step import Needs, Step


class Graphs(Step):
    """Adds `heads`, each word's head as a position, and `polarities`, 0 for unlisted lemmas."""

    text: Form
    lexicon: Path | None

    def needs(self) -> Needs:
        return needs_form(self.text)

    def fit(self, posts: pd.DataFrame) -> Self:
        self.lexicon_ = Lexicon.open(self.lexicon)
        return self

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        polarity = self.lexicon_.polarity
        rows = [
            (heads, [polarity(word.lemma) for word in words])
            for words, heads in analyse(posts[self.text], parse=True)
        ]
        return pd.DataFrame(rows, columns=["heads", "polarities"], index=posts.index)

    def save(self, folder: Path) -> None:
        self.lexicon_.write(folder / "lexicon.json")

    def load(self, folder: Path) -> Self:
        self.lexicon_ = Lexicon.read(folder / "lexicon.json")
        return self
