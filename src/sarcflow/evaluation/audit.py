"""The leakage audit: ways in which a dataset lets a model score without knowing sarcasm."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd

from sarcflow.evaluation.copies import copy_keys
from sarcflow.evaluation.texts import among, has_marks
from sarcflow.preprocess.marks import Marks

COLUMNS = ["check", "token", "posts", "sincere", "sarcastic"]

# A token gives the label away if the other class is this much rarer among its posts than overall,
_RARER = 0.1
# and if chance would make any token look so telling in no more than this share of datasets.
_BY_CHANCE = 0.01
_TOKEN = re.compile(r"(?:[#@]|(?<!\w)/)?\w+|[^\w\s]")


def audit(posts: pd.DataFrame, marks: Marks) -> pd.DataFrame:
    """Count the posts that each check finds, by label, with a row for each giveaway token."""
    keys = copy_keys(posts["text"])
    test = posts["split"] == "test"
    found = {
        "all_posts": pd.Series(True, posts.index),
        "copies": among(keys, keys[keys.duplicated()]),
        "test_text_in_train": test & among(keys, keys[~test]),
        "conflicting_labels": among(keys, _with_both_labels(keys, posts["label"])),
        "label_marks": posts["text"].map(lambda text: has_marks(text, marks)).astype(bool),
    }
    rows: list[tuple[Any, ...]] = [
        (check, None, chosen.sum(), *((posts["label"][chosen] == label).sum() for label in (0, 1)))
        for check, chosen in found.items()
    ]
    rows += [("giveaway_token", token, sum(counts), *counts) for token, counts in _giveaways(posts)]
    return pd.DataFrame(rows, columns=COLUMNS)


def _with_both_labels(keys: pd.Series, labels: pd.Series) -> pd.Series:
    kinds = labels.groupby(keys).nunique()
    return kinds.index[kinds > 1].to_series()


def _giveaways(posts: pd.DataFrame) -> Iterator[tuple[str, list[int]]]:
    """Each token that alone tells the label, commonest first, with its posts of either label."""
    from scipy.stats import binom

    texts = [posts["text"][posts["label"].isin([label])] for label in (0, 1)]
    if any(of_label.empty for of_label in texts):
        return
    counts = pd.DataFrame(dict(enumerate(map(_posts_with_each_token, texts)))).fillna(0).astype(int)
    totals = counts.sum(axis=1)
    telling = pd.Series(False, counts.index)
    for label, of_label in enumerate(texts):
        share = len(of_label) / sum(map(len, texts))
        rare = counts[label] <= _RARER * share * totals
        telling |= rare & (binom.cdf(counts[label], totals, share) * len(counts) <= _BY_CHANCE)
    for token in sorted(counts.index[telling], key=lambda token: (-totals[token], token)):
        yield token, counts.loc[token].tolist()


def _posts_with_each_token(texts: pd.Series) -> Counter[str]:
    tokens = (set(_TOKEN.findall(html.unescape(text).casefold())) for text in texts)
    return Counter(token for of_post in tokens for token in of_post)
