"""The true share of sarcasm, from a score for every post and a label for a few.

The labels show what a score is worth, and that curve is summed over all the posts: a
prediction-powered estimate. The detector may err differently in each group, so a group's curve is
moved until it agrees with the group's own labels. The interval holds every move that those labels
do not rule out, which makes it much like Wilson's when the scores tell nothing.
"""

from typing import NamedTuple

import numpy as np

from sarcflow.evaluation.logistic import fit_logistic, log_odds, sigmoid

# Scores are rounded to these log-odds, so that a group of any size is one row of counts.
LEVELS = np.arange(-6, 6.1, 0.5)

_MOVES = np.linspace(-25, 25, 501)  # of a group's curve, in log-odds
_Z = 1.96
_TINY = 1e-12
# With fewer labels than this, a group's interval leans less and less on the scores.
_LABELS_TO_TRUST = 15
_SMALL_SAMPLE = 3  # which makes the interval of a few like labels as wide as Clopper and Pearson's
# A group's estimate, but not its interval, is held to the common curve as if by two more labels.
_PULL = 0.5


class Labels(NamedTuple):
    """For each labelled post: its score's level, 1 if it is sarcastic, and 1 over its chance."""

    levels: np.ndarray
    sarcastic: np.ndarray
    weights: np.ndarray

    def of(self, rows: np.ndarray) -> Labels:
        return Labels(*(values[rows] for values in self))


class Share(NamedTuple):
    estimate: float
    low: float
    high: float


def levels_of(scores: np.ndarray) -> np.ndarray:
    """Each score's position in `LEVELS`."""
    return np.digitize(log_odds(scores), (LEVELS[1:] + LEVELS[:-1]) / 2)


def relative_chances(scores: np.ndarray) -> np.ndarray:
    """How likely each post is to be drawn for labelling, but for a common factor.

    A label says most where the answer is in doubt. Low scorers keep a third of the best chance,
    since the detector may be missing most of the sarcasm.
    """
    return np.sqrt(scores.clip(0.05, 0.5))


def draw(priorities: np.ndarray, chances: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The posts to label, and how many posts each stands for (Duffield's priority sampling).

    A priority is a uniform random number over the post's relative chance. Only the lowest
    `size + 1` matter, so a stream need keep no others.
    """
    order = np.argsort(priorities)
    cut = priorities[order[size]] if len(order) > size else np.inf
    return order[:size], 1 / np.minimum(1, cut * chances[order[:size]])


def curve(labels: Labels) -> np.ndarray:
    """The log-odds of sarcasm at each level, by all the labels. With few, the scores' own."""
    line = np.column_stack([LEVELS, np.ones(len(LEVELS))])
    weights = labels.weights / labels.weights.mean()
    slope_and_intercept = fit_logistic(
        line[labels.levels], labels.sarcastic, weights, LEVELS[labels.levels], np.array([1, 0.01])
    )
    return LEVELS + line @ slope_and_intercept


def share(posts: np.ndarray, labels: Labels, curve: np.ndarray) -> Share:
    """A group's share with its 95% interval. `posts` counts the group's posts at each level."""
    size, known, sarcastic = posts.sum(), len(labels.weights), labels.sarcastic.sum()
    if not known:
        return Share(np.nan, 0.0, 1.0)
    labels = labels._replace(weights=labels.weights * size / labels.weights.sum())
    low, high = _interval(posts, labels, curve / (1 + (_LABELS_TO_TRUST / known) ** 2))
    rates, surplus = _moved(curve, labels)
    estimate = np.interp(0, surplus * known / size + _PULL * _MOVES, rates @ posts / size)
    found = np.round([np.clip(estimate, low, high), low, high], 6)
    # What was labelled is certain, so a group that is labelled whole has no interval.
    return Share(*found.clip(sarcastic / size, (size - known + sarcastic) / size).tolist())


def _interval(posts: np.ndarray, labels: Labels, curve: np.ndarray) -> tuple[float, float]:
    rates, surplus = _moved(curve, labels)
    weights, shares = labels.weights, rates @ posts / posts.sum()
    # The error has a part from each post that is unlabelled, and from each that stands for them.
    variance = (rates * (1 - rates)) @ (posts + _by_level(labels, weights * (weights - 2)))
    # Labels may stray further from the curve than it expects, where the detector fails a group.
    fitted = rates[np.abs(surplus).argmin(), labels.levels]
    strayed, expected = weights**2 @ np.c_[(labels.sarcastic - fitted) ** 2, fitted * (1 - fitted)]
    variance *= max(1, strayed / (expected + _TINY)) * (1 + _SMALL_SAMPLE / len(weights))
    errors = surplus / np.sqrt(variance + _TINY)
    low = np.interp(-_Z, np.maximum.accumulate(errors), shares)
    high = np.interp(_Z, np.minimum.accumulate(errors[::-1])[::-1], shares)
    return float(low), float(high)


def _moved(curve: np.ndarray, labels: Labels) -> tuple[np.ndarray, np.ndarray]:
    """For each move, the rate at each level, and how far that overshoots the labels."""
    rates = sigmoid(_MOVES[:, None] + curve)
    return rates, rates @ _by_level(labels, labels.weights) - labels.weights @ labels.sarcastic


def _by_level(labels: Labels, values: np.ndarray) -> np.ndarray:
    return np.bincount(labels.levels, values, len(LEVELS))
