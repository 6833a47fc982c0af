"""Ranking features as Weka's CorrelationAttributeEval and InfoGainAttributeEval do."""

import math
from typing import Literal, get_args

import numpy as np
import pandas as pd

Selection = Literal["pearson", "information_gain"]
SELECTIONS: tuple[Selection, ...] = get_args(Selection)


def merits(selection: Selection, features: pd.DataFrame, labels: pd.Series) -> pd.Series:
    """How much each column alone says of the label: |r|, or bits. A constant one scores 0."""
    measure = _pearson if selection == "pearson" else _information_gain
    truth = labels.to_numpy(int)
    return pd.Series({name: measure(features[name].to_numpy(float), truth) for name in features})


def strongest(merit: pd.Series, kept: int) -> list[str]:
    """The names of the `kept` best columns, in the order in which they stood."""
    return list(merit.index[merit.rank(ascending=False, method="first") <= kept])


def _pearson(values: np.ndarray, labels: np.ndarray) -> float:
    return abs(np.corrcoef(values, labels)[0, 1]) if np.ptp(values) else 0.0


def _information_gain(values: np.ndarray, labels: np.ndarray) -> float:
    order = np.argsort(values)
    below = np.stack([np.cumsum(labels[order] == label) for label in (0, 1)])
    last_of_value = np.append(np.diff(values[order]) > 0, True)
    return _bits_saved(below.compress(last_of_value, axis=1)) / len(labels)


def _bits_saved(below: np.ndarray) -> float:
    """By cutting a range into bins, for as long as a cut saves more than it takes to describe.

    `below` counts each class up to each distinct value. The rule is Fayyad and Irani's (1993).
    """
    whole, lefts = below[:, -1:], below[:, :-1]
    if not lefts.size:
        return 0.0
    savings = _bits(whole) - _bits(lefts) - _bits(whole - lefts)
    cut = savings.argmax()
    left = lefts[:, [cut]]
    parts = np.hstack([whole, left, whole - left])
    classes = np.count_nonzero(parts, axis=0)
    entropies = _bits(parts) / parts.sum(0)
    cost = math.log2(len(savings) * (3 ** classes[0] - 2)) - (classes * entropies) @ [1, -1, -1]
    if savings[cut] <= max(cost, 0):
        return 0.0
    return savings[cut] + _bits_saved(below[:, : cut + 1]) + _bits_saved(below[:, cut + 1 :] - left)


def _bits(counts: np.ndarray) -> np.ndarray:
    """The entropy of each column of class counts, times its total."""
    total = counts.sum(0)
    return total * np.log2(total) - (counts * np.log2(np.maximum(counts, 1))).sum(0)
