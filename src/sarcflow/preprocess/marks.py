"""The marks with which authors label their own posts: hashtags such as #sarcasm, and /s."""

import re
from functools import cached_property
from typing import Annotated

from pydantic import StringConstraints

from sarcflow.settings import Settings

Tag = Annotated[str, StringConstraints(pattern=r"^#?\w+$")]

# Not the end of "km/s", nor the start of "/science".
_SLASH_S = r"(?:\(/s\)|\[/s\]|</s>|(?<![\w/])/s(?:arcasm)?(?![\w/]))"
_CLOSING_SLASH_S = re.compile(rf"{_SLASH_S}[^\w/]*$", re.IGNORECASE)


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
        return bool(self._sarcastic.search(text) or ("/" in text and _CLOSING_SLASH_S.search(text)))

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


def _hashtags(tags: list[str]) -> str:
    never = "(?!)"
    return rf"#(?:{'|'.join(tag.lstrip('#') for tag in tags) or never})\b"
