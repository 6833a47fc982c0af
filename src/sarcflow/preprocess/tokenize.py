"""Splitting clean text into tokens, and the other forms in which a model can read it."""

import functools
import re
from collections.abc import Callable, Iterable
from typing import Literal

import pandas as pd

from sarcflow.step import Needs, Step

USER, URL, NUMBER = "AT_USER", "URL", "NUMBER"
PLACEHOLDERS = frozenset({USER, URL, NUMBER})

LINK = re.compile(r"(?i)(?:https?://|\bwww\.)[^\s)\]]+")
_MENTION = re.compile(r"(?<![\w/])(?:@\w+|/?u/[\w-]+)")
ADDRESSES = (LINK, _MENTION)

_NUMBER = re.compile(r"[+-]?\d+")
_WITHIN_NUMBER = re.compile(r"(?<=\d)[.,:/-](?=\d)")
# As in GloVe's vocabulary and the tagger's training text: "don't" is "do" and "n't".
_CLITIC = re.compile(r"(\w+?)(n't|'s|'re|'ve|'ll|'d|'m)", re.IGNORECASE)
# NLTK's pattern stalls on long runs such as "a.a.a.a", so it gets short pieces.
_PIECE = re.compile(r"\S{1,60}")
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


class Tokenize(Step):
    """Adds `words`, as they were written, and `tokens`, the same in lower case."""

    def needs(self) -> Needs:
        return {"clean": {}}

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        words = posts["text"].astype(object).map(split_words)
        return pd.DataFrame({"words": words, "tokens": words.map(lower_case)})


def split_words(text: str) -> list[str]:
    """The words, marks and emoticons of `text`, with placeholders for users, URLs and numbers."""
    text = _MENTION.sub(f" {USER} ", LINK.sub(f" {URL} ", text.translate(_STRAIGHT_QUOTES)))
    return [word for piece in _PIECE.findall(text) for word in _split_piece(piece)]


def without_addresses(text: str, patterns: Iterable[re.Pattern[str]] = ADDRESSES) -> str:
    """`text` with a space for each link and mention."""
    for pattern in patterns:
        text = pattern.sub(" ", text)
    return text


def lower_case(words: list[str]) -> list[str]:
    return [word if word in PLACEHOLDERS else word.lower() for word in words]


@functools.lru_cache(maxsize=2**17)
def _split_piece(piece: str) -> tuple[str, ...]:
    words: list[str] = []
    for token in _tweet_tokenizer()(_WITHIN_NUMBER.sub("", piece)):
        if clitic := _CLITIC.fullmatch(token):
            words += clitic.groups()
        else:
            words.append(NUMBER if _NUMBER.fullmatch(token) else token)
    return tuple(words)


@functools.cache
def _tweet_tokenizer() -> Callable[[str], list[str]]:
    from nltk.tokenize import TweetTokenizer

    return TweetTokenizer(reduce_len=True, match_phone_numbers=False).tokenize


Form = Literal["tokens", "content_words", "spelled", "stems", "lemmas", "pos"]


def needs_form(form: Form) -> Needs:
    """The step that makes `form`."""
    return {"tokenize" if form == "tokens" else "annotate": {}}
