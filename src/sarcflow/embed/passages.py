"""A long text as passages, each short enough for an encoder that learned from posts."""

import bisect
import itertools
import math
import re

import numpy as np
import pandas as pd

_LONG, _LONGEST = 64, 512  # tokens. No corpus has enough longer posts to tell what lift suits them.
_SENTENCE_END = re.compile(r"[.!?\u2026][\"')\]]* ")
_WORD_END = re.compile(" ")


def passages(text: str, token_starts: list[int], most: int) -> list[str]:
    """All of `text`, in parts of about the same size and of at most `most` tokens.

    A part ends with a sentence where it can, and else with a word.
    """
    if len(token_starts) <= most:
        return [text]
    breaks = [
        [bisect.bisect_left(token_starts, found.end() - 1) for found in pattern.finditer(text)]
        for pattern in (_SENTENCE_END, _WORD_END)
    ]
    cuts = [0]
    while (left := len(token_starts) - cuts[-1]) > most:
        even = cuts[-1] + left / math.ceil(left / most)
        first, last = cuts[-1] + most // 4, cuts[-1] + most
        near = (at[bisect.bisect(at, first) : bisect.bisect(at, last)] for at in breaks)
        cuts.append(min(next(filter(None, near), [last]), key=lambda cut: abs(cut - even)))
    edges = [0, *(token_starts[cut] for cut in cuts[1:]), len(text)]
    return [text[start:end].strip() for start, end in itertools.pairwise(edges)]


def pooled_log_odds(read: pd.DataFrame, lift: float) -> np.ndarray:
    """Each `post`'s log-odds, from the `tokens` and `log_odds` of its passages.

    In a mean of odds one sarcastic passage tells, and many dull ones do not. A mean is seldom
    extreme, so without `lift` hardly any long post would reach a threshold set on short ones.
    """
    posts = read.assign(odds=np.exp(read["log_odds"])).groupby("post")
    doublings = np.log2(posts["tokens"].sum().clip(_LONG, _LONGEST) / _LONG)
    return (np.log(posts["odds"].mean()) + lift * doublings).to_numpy(float)
