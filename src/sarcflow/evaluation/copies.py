"""Copies of a text. A model that has learned one knows the others' label, so they stay together."""

import html
import re
import unicodedata

import numpy as np
import pandas as pd

from sarcflow.evaluation.texts import spelling
from sarcflow.posts import thread_of
from sarcflow.preprocess.tokenize import without_addresses

_TAGS = re.compile(r"^\s*rt\b|#\w+|(?<!\w)/s\b")
_NUMBERS_AND_EMAILS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w.-]+|\b[a-z]*+\d[a-z\d]*|\d")
_SHORT = 10  # letters. A shorter text may be all in its number, or a stock reply such as "Yes".
_STOCK_COPIES = 10
# Copies join threads into one of at most this share of the posts, or this many in a small file.
_LARGEST_SHARE, _LARGEST_POSTS = 0.05, 10


def copy_keys(texts: pd.Series) -> pd.Series:
    """Equal for copies, and missing for blank texts.

    Copies may differ in case, punctuation, emoji, links, mentions, hashtags and numbers.
    """
    return pd.Series(list(map(_key, texts.tolist())), texts.index, "str")


def _key(text: str) -> str | None:
    said = without_addresses(unicodedata.normalize("NFKC", html.unescape(text))).casefold()
    untagged = _TAGS.sub(" ", said)
    if len(words := spelling(_NUMBERS_AND_EMAILS.sub(" ", untagged))) >= _SHORT:
        return words
    return spelling(untagged) or untagged.strip() or said.strip() or text.strip() or None


def tie_copies(posts: pd.DataFrame, keys: pd.Series | None = None) -> pd.DataFrame:
    """`posts` with the copies of a text in one `thread`, which no holdout, fold or resample parts.

    Their threads become one. Where that would chain too many together, the copies leave them
    instead. A stock reply stays with its thread. Test rows are tied apart from the others.
    """
    keys = copy_keys(posts["text"]) if keys is None else keys
    test = posts["split"] == "test"
    threads = [_tied_threads(posts[side], keys[side]) for side in (test, ~test)]
    return posts.assign(thread=pd.concat(threads))


def _tied_threads(posts: pd.DataFrame, keys: pd.Series) -> pd.Series:
    threads = thread_of(posts)
    stock = (keys.str.len() < _SHORT) & (_sizes(keys) >= _STOCK_COPIES) & (_sizes(threads) > 1)
    keys = keys.mask(stock)
    copied = _sizes(keys) > 1
    if not copied.any():
        return posts["thread"]
    groups = _connected(threads, keys[copied])
    chained = _sizes(groups) > max(_LARGEST_SHARE * len(posts), _LARGEST_POSTS)
    leaving = copied & chained
    groups = _connected(threads.mask(leaving, "copy " + keys), keys[copied])
    # A group keeps the name of one of its threads, so posts with no copies keep their place.
    names = _first(posts["thread"].mask(leaving), groups)
    return names.fillna("copy of " + _first(posts["id"][copied], groups))


def _sizes(values: pd.Series) -> pd.Series:
    return values.groupby(values).transform("size")


def _first(names: pd.Series, groups: pd.Series) -> pd.Series:
    """For each row of `groups`, the name in its group that sorts first."""
    first = names.sort_values().groupby(groups).first()
    return first.reindex(groups).set_axis(groups.index)


def _connected(threads: pd.Series, keys: pd.Series) -> pd.Series:
    """A number for each post, shared by all that threads and keys link."""
    from scipy.sparse import coo_array, csgraph

    nodes = pd.Series(pd.factorize(threads)[0], threads.index)
    linked = nodes[keys.index]
    edges = linked, linked.groupby(keys).transform("first")
    graph = coo_array((np.ones(len(linked)), edges), shape=(len(nodes),) * 2)
    return pd.Series(csgraph.connected_components(graph, directed=False)[1][nodes], threads.index)
