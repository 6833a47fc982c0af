"""Telling which posts are not in English, or not in a language that a detector knows."""

import functools
import re
from collections import Counter
from collections.abc import Collection
from typing import Any

import pandas as pd
import pycld2

# Twitter's codes for a tweet in which it found no language: only media, hashtags or emoji, say.
_UNDETERMINED = ["", "art", "qam", "qct", "qht", "qme", "qst", "und", "zxx"]
_NOT_WORDS = re.compile(r"#\w+|[^\w'\u2019]|[\d_]")

_NOT_PROSE = re.compile(
    # Links, handles and tags, then symbols. Many scripts have vowel signs that \w does not match.
    r"https?://\S+|www\.\S+|(?:[@#&]|\b[ru]/)\w+|[^\w '\u2019.,\u0300-\u1fff]"
)
_WORD, _NON_LATIN_LETTER = re.compile(r"[^\W\d_]{2,}"), re.compile(r"[^\W\d_\0-\u036f]")
_FEWEST_WORDS = 4  # different ones: fewer are often a name, slang or a face
_LEAST_PERCENT = 25  # of a post: less is a name or an "RT"
_LEAST_SHARE, _SAMPLE = 0.02, 5_000  # of the training posts
_OPENING = 2_000  # characters, which are plenty to tell by
# A short post in one of these is often taken for another.
_KIN = [
    *({"en", "sco"}, {"es", "gl"}, {"pt", "gl"}, {"id", "ms", "jw", "su"}, {"bs", "hr", "sr"}),
    *({"da", "no", "nn"}, {"cs", "sk"}, {"nl", "af"}, {"zh", "zh-Hant"}),
]


def languages_of(texts: pd.Series) -> list[str]:
    """The codes of the languages that more than a stray few of `texts` are in."""
    found = map(_languages, texts.iloc[:: 1 + len(texts) // _SAMPLE])
    counts = Counter(languages[0] for languages in found if languages)
    return sorted(code for code, n in counts.items() if n >= _LEAST_SHARE * counts.total())


def in_another_language(texts: pd.Series, known: Collection[str]) -> pd.Series:
    """Where a text is confidently in a language, and little of it is in a `known` one."""
    near = set(known).union(*(kin for kin in _KIN if kin.intersection(known)))
    found = map(_languages, texts.tolist())
    return pd.Series([bool(one) and near.isdisjoint(one) for one in found], texts.index, dtype=bool)


def _languages(text: str) -> list[str]:
    """Commonest first, or none if in doubt. CLD2 is fast enough to run on every post scored."""
    prose = _NOT_PROSE.sub(" ", text[:_OPENING])
    words = len(set(_WORD.findall(prose.lower())))
    in_another_script = len(set(_NON_LATIN_LETTER.findall(prose))) >= _FEWEST_WORDS
    if words < _FEWEST_WORDS and not in_another_script:
        return []
    is_ample = words > _FEWEST_WORDS or in_another_script
    is_sure, _, parts = pycld2.detect(prose, isPlainText=True, bestEffort=is_ample)
    codes = [code for _, code, percent, _ in parts if is_sure and percent >= _LEAST_PERCENT]
    return [code for code in codes if code != "un" and not code.startswith("xx-")]  # a bare script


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
