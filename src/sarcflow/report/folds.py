"""Measuring what the folds predicted. A cell is one classifier on one set of features."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sarcflow.evaluation import metrics

Cell = tuple[str, str]

SCORES = (
    metrics.weighted_precision,
    metrics.weighted_recall,
    metrics.weighted_f1,
    metrics.accuracy,
)
OWN = "own"  # the features of a model from params.yaml, whose name stands as its classifier

_APPROACHES = {  # of Table 12, and the feature sets that each may use
    "bl1": ["lexical"],
    "bl2": ["bl2"],
    "bl3": ["bl3"],
    "bl4": ["bl4"],
    "bl4_stacked": ["bl4_stacked"],
    "two_stage": ["fused", "pearson", "information_gain"],
}
_CONFUSION = ["true_negative", "false_positive", "false_negative", "true_positive"]


def read_cells(files: Iterable[Path]) -> dict[Cell, pd.DataFrame]:
    """Each cell's predictions over all the folds, in which every post is tested once."""
    rows = pd.concat(map(pd.read_parquet, files))
    return dict(iter(rows.groupby(["features", "classifier"], sort=False)))


def approaches(cells: dict[Cell, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """The predictions of each row of Table 12."""
    chosen = {
        approach: best_elsewhere(tried)
        for approach, feature_sets in _APPROACHES.items()
        if (tried := [rows for cell, rows in cells.items() if cell[0] in feature_sets])
    }
    for (features, model), rows in cells.items():
        if features == OWN:
            chosen[f"{model}_detector" if model in chosen else model] = rows
    return chosen


def best_elsewhere(tried: list[pd.DataFrame]) -> pd.DataFrame:
    """Each fold as predicted by the cell that did best on the other folds.

    Best is by F-measure. On unequal classes, precision would reward flagging next to nothing.
    """
    parts = []
    for fold in tried[0]["fold"].unique():
        elsewhere = [metrics.weighted_f1(confusion(rows[rows["fold"] != fold])) for rows in tried]
        best = tried[np.argmax(elsewhere)]
        parts.append(best[best["fold"] == fold])
    return pd.concat(parts)


def usual_cell(rows: pd.DataFrame) -> Cell:
    """The cell that predicted the most folds."""
    folds = rows.drop_duplicates("fold")
    return Counter(zip(folds["features"], folds["classifier"], strict=True)).most_common(1)[0][0]


def confusion(rows: pd.DataFrame) -> np.ndarray:
    return metrics.outcomes(rows["label"], rows["predicted"]).sum(0)


def measure(
    chosen: Sequence[pd.DataFrame], reference: pd.DataFrame, resamples: int
) -> list[dict[str, Any]]:
    """A row for each of `chosen`: its scores, their intervals, and its gap to the reference."""
    tables = [*chosen, reference]
    outcomes = np.stack([metrics.outcomes(rows["label"], rows["predicted"]) for rows in tables])
    counts = metrics.by_thread(outcomes, tables[0]["thread"])
    totals, resampled = counts.sum(0), metrics.resample(counts, resamples)
    measured = []
    for run, (features, classifier) in enumerate(map(usual_cell, chosen)):
        row: dict[str, Any] = {"features": features, "classifier": classifier}
        for metric in SCORES:
            low, high = metrics.bounds(metric(resampled[:, run]))
            name = metric.__name__
            row |= {name: float(metric(totals[run])), f"{name}_low": low, f"{name}_high": high}
        row["reference"] = " ".join(usual_cell(reference))
        for metric in (metrics.weighted_precision, metrics.accuracy):
            gap = float(metric(totals[run]) - metric(totals[-1]))
            test = metrics.gap_test(gap, metric(resampled[:, run]) - metric(resampled[:, -1]))
            row |= {f"{metric.__name__}_{key}": value for key, value in test.items()}
        measured.append(row | dict(zip(_CONFUSION, totals[run].astype(int), strict=True)))
    return measured
