"""What a text says, apart from its links, mentions and label marks."""

import html
import re

import pandas as pd

from sarcflow.ingest.values import GONE, MAX_POST_LENGTH
from sarcflow.preprocess.marks import Marks
from sarcflow.preprocess.tokenize import without_addresses

_NOT_SPELLING = re.compile(r"[\W_]+")


def spelling(text: str) -> str:
    """Only the letters and digits."""
    return _NOT_SPELLING.sub("", text)


def has_text(posts: pd.DataFrame) -> pd.Series:
    return ~posts["text"].str.strip().isin(["", *GONE])


def is_too_long(posts: pd.DataFrame) -> pd.Series:
    """Whether the text, or its parent, is more than a model reads."""
    return (posts["text"].str.len() > MAX_POST_LENGTH) | (
        posts["parent"].str.len() > MAX_POST_LENGTH
    )


def has_marks(text: str, marks: Marks) -> bool:
    return marks.remove(text) != " ".join(text.split())


def own_words(texts: pd.Series, marks: Marks) -> pd.Series:
    """Each text with no links, mentions or marks, so nothing made from it can follow the label."""
    said = [marks.remove(without_addresses(html.unescape(text))) for text in texts]
    return pd.Series(said, texts.index, "str")


def text_keys(said: pd.Series) -> pd.Series:
    """Equal for `own_words` that differ only in case and punctuation; missing for empty ones.

    A text that is all emoji or punctuation is its own key.
    """
    keys = [spelling(text.casefold()) or text or None for text in said]
    return pd.Series(keys, said.index, "str")


def among(keys: pd.Series, others: pd.Series) -> pd.Series:
    """Which of `keys` are in `others`. Two missing keys are not the same text."""
    return keys.isin(others.dropna())
