"""Telling which posts are not in English, or not in a language that a detector knows."""

import functools
import re
from collections import Counter
from collections.abc import Collection
from typing import Any

import pandas as pd
import pycld2

from sarcflow.preprocess.tokenize import without_addresses

# Twitter's codes for a tweet in which it found no language: only media, hashtags or emoji, say.
_UNDETERMINED = ["", "art", "qam", "qct", "qht", "qme", "qst", "und", "zxx"]
_NOT_WORDS = re.compile(r"#\w+|[^\w'\u2019]|[\d_]")

# Tags, forums, entities and symbols. Many scripts have vowel signs that \w does not match.
_NOT_PROSE = re.compile(r"(?:[#&]|\br/)\w+|[^\w '\u2019.,\u0300-\u1fff]")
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

    def is_other(text: str) -> bool:
        guesses = (_languages(text, expected) for expected in known)
        return all(found and near.isdisjoint(found) for found in guesses)

    return pd.Series(list(map(is_other, texts.tolist())), texts.index, dtype=bool)


def _languages(text: str, expected: str | None = None) -> list[str]:
    """Commonest first, or none if in doubt. CLD2 is fast enough to run on every post scored."""
    prose = _NOT_PROSE.sub(" ", without_addresses(text[:_OPENING]))
    # A short text gets a best guess only if it must beat a language that has a head start.
    hints = {"hintLanguage": expected, "bestEffort": True} if expected else {}
    is_sure, _, parts = pycld2.detect(prose, isPlainText=True, **hints)
    codes = [
        code
        for _, code, percent, _ in parts
        if is_sure and percent >= _LEAST_PERCENT and code != "un" and not code.startswith("xx-")
    ]
    return codes if codes == [expected] or _says_enough(prose) else []


def _says_enough(prose: str) -> bool:
    units = (set(pattern.findall(prose.lower())) for pattern in (_WORD, _NON_LATIN_LETTER))
    return any(len(found) >= _FEWEST_WORDS for found in units)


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
