"""Word vectors: fastText trained on the corpus, or a published fastText or GloVe file."""

import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, Self

import numpy as np
import pandas as pd

from sarcflow.embed.vector_files import megabytes_held, read_vectors
from sarcflow.embed.vectors import Vectors
from sarcflow.errors import SarcflowError
from sarcflow.preprocess.tokenize import Form, lower_case, needs_form, split_words
from sarcflow.settings import Count, Positive
from sarcflow.step import Needs, Step

# Which of a preset's published files a step asks for. Where the preset has none, `file` is None.
Family = Literal["fasttext", "glove"]


class WordVectors(Step):
    """Holds `vectors_`. A step asks for it with `{"text": form, "family": family}`."""

    text: Form
    file: Path | None
    common_words: Count  # kept from a file beside the training words, for text not yet seen
    dimensions: Count
    epochs: Count
    lr: Positive
    min_count: Count

    def needs(self) -> Needs:
        return needs_form(self.text)

    def fit(self, posts: pd.DataFrame) -> Self:
        texts = list(posts[self.text])
        if self.file:
            words = {word for text in texts for word in text}
            self.vectors_ = read_vectors(self.file, words, self.common_words)
            return self
        if self.text == "tokens":  # what was replied to is more text on the same topics
            texts += [lower_case(split_words(text)) for text in posts["parent"].dropna().unique()]
        self.vectors_ = self._train(texts).standardised()
        return self

    def _train(self, texts: list[Iterable[str]]) -> Vectors:
        import fasttext

        counts = Counter(word for text in texts for word in text)
        words = [word for word, count in counts.most_common() if count >= self.min_count]
        if not words:
            raise SarcflowError(
                f"No word occurs {self.min_count} times in the training text, so word vectors "
                "cannot be trained. Use more posts, or a file of published vectors."
            )
        with tempfile.TemporaryDirectory() as scratch:
            corpus = Path(scratch, "corpus.txt")
            corpus.write_text("".join(" ".join(text) + "\n" for text in texts), encoding="utf-8")
            model = fasttext.FastText.train_unsupervised(
                str(corpus),
                model="skipgram",
                dim=self.dimensions,
                epoch=self.epochs,
                lr=self.lr,
                minCount=self.min_count,
                bucket=min(10 * len(words), 500_000),  # the default makes a 2.4 GB model
                thread=1,  # more threads do not repeat
                verbose=0,
            )
        # This build's get_word_vector scales to unit length, unlike fastText's published vectors.
        subwords = model.get_input_matrix()
        rows = (model.get_subwords(word)[1] for word in words)
        return Vectors(words, np.stack([subwords[own].mean(axis=0) for own in rows]))

    def save(self, folder: Path) -> None:
        self.vectors_.write(folder / "words.parquet")

    def load(self, folder: Path) -> Self:
        self.vectors_ = Vectors.read(folder / "words.parquet")
        return self

    def resources(self) -> dict[str, int]:
        return super().resources() | {
            "mem_mb": 1200 + (megabytes_held(self.file) if self.file else 0)
        }
