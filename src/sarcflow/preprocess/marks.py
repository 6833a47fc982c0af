"""The marks with which authors label their own posts: hashtags such as #sarcasm, and /s."""

import re
from functools import cached_property
from typing import Annotated

from pydantic import StringConstraints

from sarcflow.preprocess.tokenize import LINK
from sarcflow.settings import Settings

Tag = Annotated[str, StringConstraints(pattern=r"^#?\w+$")]

# Not the end of "km/s", nor the start of "/science".
_SLASH_S = r"(?:\(/s\)|\[/s\]|</s>|(?<![\w/])/s(?:arcasm)?(?![\w/]))"
_CLOSING_SLASH_S = re.compile(rf"{_SLASH_S}[^\w/]*$", re.IGNORECASE)
# What looks like a mark, but belongs to a bare address, a unit or HTML's strike-through.
_LOOKALIKE = re.compile(
    r"""\.[a-z]{2,4}/\S{2,}
    | \d\s?(?:[kmgt]?i?b(?:its?|ytes?)?|[kcm]?m|ft|mi|rad|ml|frames|req\w*|ops)\s/s\b
    | <s>[^<]*</s>""",
    re.IGNORECASE | re.VERBOSE,
)
_DENIAL = re.compile(r"(?:(?<![#\w])(?:not?|without)|n['\u2019]t)(?: being| even| just)? $", re.I)
_WORD_BEFORE, _WORD_AFTER = re.compile(r"(?<![#@\w])\w+ $"), re.compile(r",? [a-z]")


class Marks(Settings):
    """The hashtags that give a label away, in any letter case."""

    sarcastic: list[Tag]
    sincere: list[Tag]
    other: list[Tag]  # these label nothing, but a model would read the label from them

    def remove(self, text: str) -> str:
        """`text` with no marks, and no gap that shows where one stood."""
        text = " ".join(text.split())
        if "#" not in text and "/" not in text:  # most posts, and far quicker than the pattern
            return text
        removed = 1
        while removed:  # taking one mark out can expose another, as in "#not/s"
            text, removed = self._any.subn(lambda mark: " " if mark["next"] else "", text)
        return " ".join(text.split())

    def label(self, text: str) -> int | None:
        """1 or 0 by the text's hashtags; None if it has neither kind, or both."""
        sarcastic, sincere = bool(self._sarcastic.search(text)), bool(self._sincere.search(text))
        return None if sarcastic == sincere else int(sarcastic)

    def self_tagged(self, text: str) -> bool:
        """Whether the author marked the post as sarcastic."""
        if not (self._sarcastic.search(text) or ("/" in text and _CLOSING_SLASH_S.search(text))):
            return False  # most posts
        text = _LOOKALIKE.sub("0", LINK.sub("0", text))
        tags = self._sarcastic.finditer(text)
        return bool(_CLOSING_SLASH_S.search(text)) or not all(map(_is_spoken_of, tags))

    @cached_property
    def _sarcastic(self) -> re.Pattern[str]:
        return re.compile(_hashtags(self.sarcastic), re.IGNORECASE)

    @cached_property
    def _sincere(self) -> re.Pattern[str]:
        return re.compile(_hashtags(self.sincere), re.IGNORECASE)

    @cached_property
    def _any(self) -> re.Pattern[str]:
        tags = _hashtags(self.sarcastic + self.sincere + self.other)
        mark = rf"(?=[#/(\[<])(?:{tags}|{_SLASH_S})"  # the first character rules out most places
        return re.compile(rf" ?{mark}(?=(?P<next>[#@\w])?)", re.IGNORECASE)


def _is_spoken_of(tag: re.Match[str]) -> bool:
    """Whether the hashtag is a word of its sentence: denied, asked about, or in the middle."""
    start, end = tag.span()
    before, after = tag.string[max(0, start - 40) : start], tag.string[end : end + 40]
    is_inside = _WORD_BEFORE.search(before) and (_WORD_AFTER.match(after) or after[:1] == "?")
    return bool(is_inside or _DENIAL.search(before))


def _hashtags(tags: list[str]) -> str:
    never = "(?!)"
    return rf"#(?:{'|'.join(tag.lstrip('#') for tag in tags) or never})\b"
