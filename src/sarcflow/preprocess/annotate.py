"""The other forms of a text: spelling, stop words, stems, lemmas and parts of speech."""

import functools
from collections import Counter
from pathlib import Path
from typing import Self

import pandas as pd

from sarcflow.files import read_json, write_json
from sarcflow.ingest.streams import open_text
from sarcflow.preprocess.spelling import Speller
from sarcflow.preprocess.syntax import Word, analyse
from sarcflow.preprocess.tokenize import PLACEHOLDERS
from sarcflow.settings import Count
from sarcflow.step import Needs, Step

_STOP_WORDS = Path(__file__).with_name("stop_words.txt")


class Annotate(Step):
    """Adds `spelled`, and from it `stems`, `lemmas`, `pos` and `content_words`.

    All but `content_words`, which has no stop words, hold one entry for each token.
    """

    language: str
    max_edits: Count
    trusted_count: Count  # a word that training text uses this often is not a typo
    stop_words: Path | None

    def needs(self) -> Needs:
        return {"tokenize": {}}

    def fit(self, posts: pd.DataFrame) -> Self:
        counts = Counter(token for tokens in posts["tokens"] for token in tokens)
        self.trusted_ = {word for word, count in counts.items() if count >= self.trusted_count}
        with open_text(self.stop_words or _STOP_WORDS) as listed:
            self.stop_words_ = set(listed.read().lower().split())
        return self

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        from nltk.stem import PorterStemmer

        correct = Speller(self.language, self.max_edits, self.trusted_).correct
        stem = PorterStemmer().stem

        @functools.cache
        def forms_of(word: Word) -> tuple[str, str, str, str]:
            if word.text in PLACEHOLDERS:
                return word.text, word.text, word.text, word.pos
            return word.text.lower(), stem(word.text.lower()), word.lemma, word.pos

        rows = []
        # The tagger reads the words in their own letter case, which tells it about names.
        for words, _ in analyse((list(map(correct, text)) for text in posts["words"]), parse=False):
            found = list(map(forms_of, words))
            spelled, stems, lemmas, pos = ([forms[n] for forms in found] for n in range(4))
            content = [word for word in spelled if word not in self.stop_words_]
            rows.append((spelled, content, stems, lemmas, pos))
        forms = ["spelled", "content_words", "stems", "lemmas", "pos"]
        return pd.DataFrame(rows, columns=forms, index=posts.index)

    def save(self, folder: Path) -> None:
        words = {"trusted": sorted(self.trusted_), "stop_words": sorted(self.stop_words_)}
        write_json(folder / "words.json", words)

    def load(self, folder: Path) -> Self:
        words = read_json(folder / "words.json")
        self.trusted_, self.stop_words_ = set(words["trusted"]), set(words["stop_words"])
        return self
