"""Metrics, their intervals, and paired tests."""

from collections.abc import Callable

import numpy as np
import pandas as pd

# A metric takes confusion counts along the last axis, so one call scores every resample.
Metric = Callable[[np.ndarray], np.ndarray]
TRUE_NEGATIVE, FALSE_POSITIVE, FALSE_NEGATIVE, TRUE_POSITIVE = range(4)

_COPIES_OF_A_MEAN_ROW = 50


def outcomes(labels: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """A row for each post, with 1 in its cell of the confusion matrix. Sum them for the counts."""
    return np.eye(4)[2 * np.asarray(labels, int) + np.asarray(predicted, int)]


def accuracy(counts: np.ndarray) -> np.ndarray:
    return _ratio(counts[..., TRUE_NEGATIVE] + counts[..., TRUE_POSITIVE], counts.sum(-1))


def sarcastic_precision(counts: np.ndarray) -> np.ndarray:
    hits = counts[..., TRUE_POSITIVE]
    return _ratio(hits, hits + counts[..., FALSE_POSITIVE])


def sarcastic_recall(counts: np.ndarray) -> np.ndarray:
    hits = counts[..., TRUE_POSITIVE]
    return _ratio(hits, hits + counts[..., FALSE_NEGATIVE])


def sarcastic_f1(counts: np.ndarray) -> np.ndarray:
    hits = 2 * counts[..., TRUE_POSITIVE]
    return _ratio(hits, hits + counts[..., FALSE_POSITIVE] + counts[..., FALSE_NEGATIVE])


def macro_f1(counts: np.ndarray) -> np.ndarray:
    return (sarcastic_f1(counts) + sarcastic_f1(counts[..., ::-1])) / 2


def balanced_accuracy(counts: np.ndarray) -> np.ndarray:
    """The mean of both classes' recall. Any guess scores 0.5, however rare sarcasm is."""
    return (sarcastic_recall(counts) + sarcastic_recall(counts[..., ::-1])) / 2


def weighted_precision(counts: np.ndarray) -> np.ndarray:
    return _weighted(sarcastic_precision, counts)


def weighted_recall(counts: np.ndarray) -> np.ndarray:
    return _weighted(sarcastic_recall, counts)


def weighted_f1(counts: np.ndarray) -> np.ndarray:
    return _weighted(sarcastic_f1, counts)


def _weighted(metric: Metric, counts: np.ndarray) -> np.ndarray:
    """The metric of each class, weighted by the class's size, as Weka reports it."""
    sarcastic = _ratio(counts[..., FALSE_NEGATIVE] + counts[..., TRUE_POSITIVE], counts.sum(-1))
    return sarcastic * metric(counts) + (1 - sarcastic) * metric(counts[..., ::-1])


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole == 0, 1, whole)


METRICS: tuple[Metric, ...] = (
    accuracy,
    macro_f1,
    sarcastic_precision,
    sarcastic_recall,
    sarcastic_f1,
)


class Measure:
    """Every metric that needs only labels, scores and flags, under any weighting of the posts."""

    def __init__(self, labels: np.ndarray, scores: np.ndarray, flagged: np.ndarray) -> None:
        self.labels, self.scores = np.asarray(labels, int), np.asarray(scores, float)
        self.cells = 2 * self.labels + np.asarray(flagged, int)
        self.ranks = np.unique(self.scores, return_inverse=True)[1]
        self.tenths = (self.scores * 10).astype(int).clip(0, 9)

    def __call__(self, weights: np.ndarray) -> dict[str, float]:
        counts = np.bincount(self.cells, weights, 4)
        found = {metric.__name__: float(metric(counts)) for metric in (*METRICS, balanced_accuracy)}
        return found | {
            "roc_auc": self.roc_auc(weights),
            "calibration_error": self.calibration_error(weights),
        }

    def roc_auc(self, weights: np.ndarray) -> float:
        # An interval takes a thousand of these. scikit-learn's checks and sorts the scores each
        # time, which on 2,700 posts takes 1.2 ms, against 0.03 ms here.
        sarcastic = np.bincount(self.ranks, weights * self.labels)
        sincere = np.bincount(self.ranks, weights * (1 - self.labels))
        pairs = sarcastic.sum() * sincere.sum()
        return float(sarcastic @ (sincere.cumsum() - sincere / 2) / pairs) if pairs else np.nan

    def calibration_error(self, weights: np.ndarray) -> float:
        """How far scores are from the share that is sarcastic, averaged over ten equal ranges."""
        gaps = np.bincount(self.tenths, weights * (self.labels - self.scores))
        return float(_ratio(np.abs(gaps).sum(), weights.sum()))


def summary(
    labels: np.ndarray, scores: np.ndarray, threshold: float | np.ndarray
) -> dict[str, float]:
    """`Measure`'s metrics by their full names, with every post counting once."""
    return Measure(labels, scores, scores >= threshold)(np.ones(len(labels)))


def roc_auc(labels: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a sarcastic post outscores a sincere one; NaN with one class only."""
    return summary(labels, np.asarray(scores), 0.5)["roc_auc"]


def threshold_flagging(share: float, scores: np.ndarray) -> float:
    """The threshold that comes nearest to flagging this share, also where many scores tie."""
    at = float(np.quantile(scores, 1 - share))
    above = min(float(np.nextafter(at, 2)), 1.0)
    return min(at, above, key=lambda threshold: abs((scores >= threshold).mean() - share))


def in_proportion(weights: np.ndarray) -> np.ndarray:
    """Row numbers, each repeated about as its weight says, for what takes no weights."""
    copies = _COPIES_OF_A_MEAN_ROW * weights / weights.mean() if np.ptp(weights) else 1
    return np.repeat(np.arange(len(weights)), np.round(copies).astype(int))


def pair_wins(labels: np.ndarray, scores: np.ndarray, pairs: pd.Series) -> pd.Series:
    """For each whole pair, 1 if its sarcastic reply outscores the other, and half for a tie."""
    table = pd.DataFrame({"label": labels, "score": scores, "pair": pairs.to_numpy()})
    means = [table[table["label"] == label].groupby("pair")["score"].mean() for label in (0, 1)]
    return (np.sign(means[1] - means[0]).dropna() + 1) / 2


def paired_accuracy(labels: np.ndarray, scores: np.ndarray, pairs: pd.Series) -> float:
    """NaN if no pair is whole."""
    return float(pair_wins(labels, scores, pairs).mean())


def by_thread(cells: np.ndarray, thread: pd.Series) -> np.ndarray:
    """Sum `outcomes` of shape (runs, posts, 4) to (threads, runs, 4).

    A run is one seed's predictions for the same posts.
    """
    numbers, names = pd.factorize(thread, sort=True)
    counts = np.zeros((len(names), len(cells), 4))
    np.add.at(counts, numbers, cells.swapaxes(0, 1))
    return counts


def interval(metric: Metric, counts: np.ndarray, resamples: int) -> tuple[float, float]:
    """A 95% bootstrap interval for the metric's mean over runs, from `by_thread` counts."""
    return bounds(_bootstrap(metric, counts, resamples))


def paired_test(
    metric: Metric, counts: np.ndarray, reference: np.ndarray, resamples: int
) -> dict[str, float]:
    """The metric minus the reference's on the same threads: its interval and two-sided p."""
    gap = metric(counts.sum(0)).mean() - metric(reference.sum(0)).mean()
    gaps = _bootstrap(metric, counts, resamples) - _bootstrap(metric, reference, resamples)
    return gap_test(gap, gaps)


def resample(counts: np.ndarray, resamples: int) -> np.ndarray:
    """Draw threads from `by_thread` counts, and sum each draw to (resamples, runs, 4)."""
    random = np.random.default_rng(0)  # every model meets the same resamples, which pairs them
    size, flat = len(counts), counts.reshape(len(counts), -1)
    draws = (
        np.bincount(random.integers(size, size=size), minlength=size) for _ in range(resamples)
    )
    return np.stack([times @ flat for times in draws]).reshape(resamples, -1, 4)


def bounds(resampled: np.ndarray) -> tuple[float, float]:
    low, high = np.quantile(resampled, [0.025, 0.975])
    return float(low), float(high)


def gap_test(gap: float, resampled: np.ndarray) -> dict[str, float]:
    low, high = bounds(resampled)
    rarer_side = min((resampled <= 0).sum(), (resampled >= 0).sum())
    p_value = min(1.0, 2 * (int(rarer_side) + 1) / (len(resampled) + 1))
    return {"gap": float(gap), "gap_low": low, "gap_high": high, "p_value": p_value}


def _bootstrap(metric: Metric, counts: np.ndarray, resamples: int) -> np.ndarray:
    return metric(resample(counts, resamples)).mean(1)
