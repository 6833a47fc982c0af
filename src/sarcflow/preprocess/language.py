"""Telling which tweets are not in English."""

import functools
import re
from typing import Any

import pandas as pd

# Twitter's codes for a tweet in which it found no language: only media, hashtags or emoji, say.
_UNDETERMINED = ["", "art", "qam", "qct", "qht", "qme", "qst", "und", "zxx"]
_NOT_WORDS = re.compile(r"#\w+|[^\w'\u2019]|[\d_]")


def not_english(texts: pd.Series, stated: pd.Series, odds: float) -> pd.Series:
    """By the `stated` language if there is one, or else where another is `odds` times likelier.

    The likeliest language alone would not do: a few words of English slang fit many.
    """
    codes = stated.astype("str").fillna("").str.lower().str.replace(r"[-_].*", "", regex=True)
    unstated = codes.isin(_UNDETERMINED)
    foreign = [row for row, text in texts[unstated].items() if _is_foreign(text, odds)]
    return (~unstated & (codes != "en")) | texts.index.isin(foreign)


def _is_foreign(text: str, odds: float) -> bool:
    chances = dict(_identifier().rank(" ".join(_NOT_WORDS.sub(" ", text).lower().split())))
    return max(chances.values()) > odds * chances["en"]


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
