"""One spelling for what differs between corpora, and says nothing of sarcasm."""

import re

import pandas as pd

from sarcflow.preprocess.tokenize import LINK
from sarcflow.step import Needs, Step

_REWRITES = [
    (re.compile(rf"{LINK.pattern}\S*|\bemoticonX\w+"), " "),
    (re.compile(r"(?<!\w)@\w+(?:\s+@\w+)*"), "@user"),
    (re.compile(r"\s+"), " "),
    (re.compile(r'(?<!\S)" ([^"]+) "(?!\w)'), r'"\1"'),
    (re.compile(r" (?=[.,!?]+(?: |$))"), ""),
]


def uniform(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip()


class Uniform(Step):
    """Adds `uniform`: the text with no links, one name for every mention, and even spacing."""

    def needs(self) -> Needs:
        return {"clean": {}}

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        return posts["text"].map(uniform).astype("str").to_frame("uniform")
