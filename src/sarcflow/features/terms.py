"""The lexical feature group: a text's terms, and TF-IDF as Weka's StringToWordVector has it."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.posts import labels
from sarcflow.step import Needs, Step

_TERM = re.compile(r"""[^\s.,;:'"()?!]+""")  # Weka's StringToWordVector splits at these


class Terms(Step):
    """Adds `terms`: the text after all of the paper's preprocessing."""

    form: Literal["spelled", "stems", "lemmas"]
    keep_stop_words: bool

    def needs(self) -> Needs:
        return {"annotate": {}}

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        terms = list(map(self._terms, posts["spelled"], posts[self.form], strict=True))
        return pd.DataFrame({"terms": pd.Series(terms, posts.index, object)})

    def _terms(self, words: Iterable[str], forms: Iterable[str]) -> list[str]:
        dropped = () if self.keep_stop_words else self.upstream["annotate"].stop_words_
        kept = (form for word, form in zip(words, forms, strict=True) if word not in dropped)
        return _TERM.findall(" ".join(kept))


class Tfidf:
    """A term that is present weighs ln(1 + 1) · ln(posts / posts that hold it).

    scikit-learn's cannot give these weights, as it adds 1 to the second logarithm. Nor does it
    choose terms by class, and scoring would wait over half a second for its import.
    """

    def __init__(self, weights: dict[str, float]) -> None:
        self.weights = weights
        self._columns = {term: column for column, term in enumerate(weights)}

    @classmethod
    def by_class(cls, posts: pd.DataFrame, size: int) -> Self:
        """For the commonest `size` terms of each class, and any that tie with the last."""
        terms = set()
        for _, texts in posts["terms"].groupby(labels(posts)):
            counts = _by_frequency(texts)
            least = min((count for _, count in counts[:size]), default=0)
            terms |= {term for term, count in counts if count >= least}
        return cls._weigh(terms, posts["terms"])

    @classmethod
    def overall(cls, posts: pd.DataFrame, size: int) -> Self:
        """For the commonest `size` terms. It reads no label."""
        commonest = _by_frequency(posts["terms"])[:size]
        return cls._weigh([term for term, _ in commonest], posts["terms"])

    @classmethod
    def _weigh(cls, terms: Collection[str], texts: pd.Series) -> Self:
        if not terms:
            raise SarcflowError(
                "The training posts hold only stop words and punctuation: use longer posts, or "
                "turn steps.terms.keep_stop_words on."
            )
        holding = Counter(chain.from_iterable(map(set, texts)))
        return cls({t: math.log(2) * math.log(len(texts) / holding[t]) for t in sorted(terms)})

    def matrix(self, texts: Iterable[Iterable[str]]) -> Any:
        """A sparse row for each list of terms."""
        from scipy.sparse import csr_array

        known = self._columns
        rows = [sorted({known[term] for term in text if term in known}) for text in texts]
        columns = np.fromiter(chain.from_iterable(rows), np.int32)
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        weights = np.fromiter(self.weights.values(), float)
        return csr_array((weights[columns], columns, starts), shape=(len(rows), len(known)))


def _by_frequency(texts: pd.Series) -> list[tuple[str, int]]:
    counts = Counter(chain.from_iterable(texts))
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
