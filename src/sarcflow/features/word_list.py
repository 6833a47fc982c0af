"""Lists of words, phrases, hashtags and emoticons, and counting them in a text."""

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Literal

from sarcflow.errors import SarcflowError

ListName = Literal[
    "counter_factuality",
    "intensifiers",
    "interjections",
    "laughter",
    "negative_emoticons",
    "negative_hashtags",
    "positive_emoticons",
    "positive_hashtags",
    "sarcastic_emoticons",
    "slang",
    "temporal_compression",
]

_BUILT_IN = Path(__file__).with_name("word_lists")


def read_entries(name: ListName, replacement: Path | None) -> list[str]:
    """A file's entries, one a line, in lower case."""
    file = replacement or _BUILT_IN / f"{name}.txt"
    try:
        lines = file.read_text(encoding="utf-8-sig").lower().splitlines()
    except OSError, UnicodeError:
        raise SarcflowError(
            f"{file} cannot be read as the {name} list: give a UTF-8 file with one entry a line."
        ) from None
    return [" ".join(line.split()) for line in lines if line.strip()]


class WordList:
    """Finds whole entries, also with letters drawn out: `wow` finds "woooow" and not "wowed".

    A word that ends in `*` stands for every word that it begins.
    """

    def __init__(self, entries: Iterable[str]) -> None:
        longest_first = sorted(entries, key=len, reverse=True)
        words, signs = (
            "|".join(_pattern(entry) for entry in longest_first if entry[0].isalnum() == is_word)
            or "(?!)"
            for is_word in (True, False)
        )
        self._entry = re.compile(rf"(?<![\w#])(?:{words})|{signs}")

    def count(self, lower_case_text: str) -> int:
        return len(self._entry.findall(lower_case_text))


def _pattern(entry: str) -> str:
    if entry.endswith("*") and entry[-2:-1].isalnum():
        return re.escape(entry[:-1]) + r"\w*"
    runs = ("".join(run) for _, run in groupby(entry))
    drawn_out = "".join(re.escape(run) + (f"{run[0]}*" if run.isalpha() else "") for run in runs)
    # A face ends where a word does not go on: ":/" is none in "c:/users", nor ":(" in "see:(a)".
    return drawn_out + (r"(?!\w)" if entry.isascii() or entry[-1].isalnum() else "")
