"""One detector's figures on some posts, each with an interval, and whether they beat chance."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from sarcflow.evaluation import metrics
from sarcflow.posts import labels, thread_of, weights_of

_RESAMPLES = 1000
# A post of each label that is surely missed, and one that is surely flagged.
_PRIOR_LABELS, _PRIOR_SCORES = np.array([0, 0, 1, 1]), np.array([0.0, 1.0, 0.0, 1.0])
_PRIOR_THREADS = 0.5  # what each weighs, as in Jeffreys' interval


def figures(
    posts: pd.DataFrame,
    scores: np.ndarray,
    threshold: float | np.ndarray,
    *,
    cross_validated: bool = False,
) -> dict[str, float]:
    """Each metric, with its 95% interval as `_low` and `_high`.

    The interval is a Bayesian bootstrap of threads. A plain bootstrap of two posts that are both
    right says 1 to 1; here the prior's four posts keep it wide until there is evidence. A row
    of a sample counts as its weight says.

    Where the scores are `cross_validated`, two posts that agree by luck each raise the other's.
    That can double the variance, so each thread counts as half.
    """
    truth = np.append(labels(posts), _PRIOR_LABELS)
    flagged = np.append(scores >= threshold, _PRIOR_SCORES)
    measure = metrics.Measure(truth, np.append(scores, _PRIOR_SCORES), flagged)
    weights = _relative_weights(posts)
    found = measure(np.append(weights, np.zeros(len(_PRIOR_LABELS))))
    worth = 0.5 if cross_validated else 1
    drawn = pd.DataFrame(map(measure, _resampled_weights(thread_of(posts), worth, weights)))
    for name in drawn:
        found |= _interval(name, found[name], drawn[name].to_numpy())
    return found | _paired_accuracy(posts, scores, worth)


def roc_auc_gain(posts: pd.DataFrame, before: np.ndarray, after: np.ndarray) -> dict[str, float]:
    """How much better the second scores order the posts, with an interval as in `figures`."""
    truth, weights = np.append(labels(posts), _PRIOR_LABELS), _relative_weights(posts)
    first, second = (
        metrics.Measure(truth, np.append(scores, _PRIOR_SCORES), truth)
        for scores in (before, after)
    )
    real = np.append(weights, np.zeros(len(_PRIOR_LABELS)))
    gain, *drawn = (
        second.roc_auc(each) - first.roc_auc(each)
        for each in (real, *_resampled_weights(thread_of(posts), 0.5, weights))
    )
    return _interval("roc_auc_gain", gain, np.array(drawn))


def beats_chance(found: Mapping[str, float]) -> bool:
    """Whether both the order of the scores and the posts flagged are surely better than a guess."""
    return found["roc_auc_low"] > 0.5 and found["balanced_accuracy_low"] > 0.5


def _paired_accuracy(posts: pd.DataFrame, scores: np.ndarray, worth: float) -> dict[str, float]:
    won = metrics.pair_wins(labels(posts).to_numpy(), scores, posts["pair"])
    if won.empty:
        return {}
    threads = thread_of(posts).groupby(posts["pair"]).first()[won.index]
    wins = np.append(won, _PRIOR_LABELS == _PRIOR_SCORES)
    drawn = np.array(
        [np.average(wins, weights=each) for each in _resampled_weights(threads, worth)]
    )
    return _interval("paired_accuracy", float(won.mean()), drawn)


def _relative_weights(posts: pd.DataFrame) -> np.ndarray:
    return weights_of(posts) / weights_of(posts).mean()


def _resampled_weights(
    threads: pd.Series, worth: float, weights: np.ndarray | float = 1
) -> Iterator[np.ndarray]:
    """A weight for each post, which its thread shares, and then for the prior's posts."""
    random = np.random.default_rng(0)
    numbers, names = pd.factorize(threads, sort=True)
    for _ in range(_RESAMPLES):
        prior = random.gamma(_PRIOR_THREADS, len(numbers) / len(names), len(_PRIOR_LABELS))
        yield np.append(weights * random.gamma(worth, size=len(names))[numbers], prior)


def _interval(name: str, value: float, resampled: np.ndarray) -> dict[str, float]:
    low, high = metrics.bounds(resampled)
    return {name: value, f"{name}_low": min(low, value), f"{name}_high": max(high, value)}
