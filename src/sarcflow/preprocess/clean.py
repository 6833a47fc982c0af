"""The first step of every chain: after it, no step can read a label from the text."""

import html
import html.entities
import re
import unicodedata

import pandas as pd

from sarcflow.preprocess.marks import Marks
from sarcflow.step import Step

# Only entities that end in a semicolon, since "this&nothing" holds no "¬". Reddit escapes twice.
_ENTITY = re.compile(r"&(?:amp;)*+(#?\w{1,32};)?")
# What phones and word processors put in place of the keyboard's marks.
_AS_TYPED = str.maketrans("\u2018\u2019\u201c\u201d\u2013", "''\"\"-")


class Clean(Step):
    """Replaces `text` and `parent`. Letter case and punctuation stay, for features to count."""

    marks: Marks
    normalise: bool = True  # so that an accent or a quotation mark has one spelling

    def clean(self, text: str) -> str:
        text = _ENTITY.sub(_unescape, text)
        if self.normalise and not text.isascii():
            text = unicodedata.normalize("NFC", text).translate(_AS_TYPED)
        return self.marks.remove(text)

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        return posts[["text", "parent"]].map(self.clean, na_action="ignore").astype("str")


def _unescape(entity: re.Match[str]) -> str:
    name = entity[1] or ""
    if name.startswith("#") or name in html.entities.html5:
        return html.unescape("&" + name)
    return "&" + name
