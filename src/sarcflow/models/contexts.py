"""The ways in which a post can lack its context, which is its author and its forum.

A model that leans on an author says something else of a post that has none, so each way gets its
own weights or threshold. A way is named as `author`, `forum` or `author+forum`.
"""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

Known = Mapping[str, np.ndarray]  # by context, whether the model has learned of each post's

_MANY_STRANGERS = 0.1


def ways_to_lack(known: Known) -> list[str]:
    """For the contexts that any post has, fewest first. The last leaves only the text."""
    used = [context for context, rows in known.items() if rows.any()]
    return ["+".join(way) for size in range(len(used)) for way in combinations(used, size + 1)]


def contexts_of(way: str) -> list[str]:
    return way.split("+")


def has_many_strangers(context: str, training: pd.DataFrame, held: pd.DataFrame) -> bool:
    """Whether many held-out posts have an author, or a forum, that no training post has."""
    strangers = held[context].notna() & ~held[context].isin(training[context])
    return bool(strangers.mean() >= _MANY_STRANGERS)


def by_way(
    whole: np.ndarray, without: Mapping[str, float | np.ndarray], known: Known
) -> np.ndarray:
    """For each post, its value in `whole`, or else the one for all the contexts that it lacks."""
    for way in sorted(without, key=lambda way: len(contexts_of(way))):
        has_any = np.any([known[context] for context in contexts_of(way)], axis=0)
        whole = np.where(has_any, whole, without[way])
    return whole
