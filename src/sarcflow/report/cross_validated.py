"""Measuring what the folds predicted. A cell is one classifier on one set of features."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sarcflow.evaluation import metrics
from sarcflow.report.tables import write_table

Cell = tuple[str, str]

SCORES = (
    metrics.weighted_precision,
    metrics.weighted_recall,
    metrics.weighted_f1,
    metrics.accuracy,
)
PAPER_SCORES = ["paper_precision", "paper_recall", "paper_f1", "paper_accuracy"]

_PAPER = Path(__file__).with_name("twitter_paper.csv")
_CONFUSION = ["true_negative", "false_positive", "false_negative", "true_positive"]


def read_cells(folders: Iterable[str]) -> dict[Cell, pd.DataFrame]:
    """Each cell's predictions over all the folds, in which every post is tested once."""
    rows = pd.concat(pd.read_parquet(Path(folder, "predictions.parquet")) for folder in folders)
    return dict(iter(rows.groupby(["features", "classifier"], sort=False)))


def confusion(rows: pd.DataFrame) -> np.ndarray:
    return metrics.outcomes(rows["label"], rows["predicted"]).sum(0)


def measure(
    cells: dict[Cell, pd.DataFrame], chosen: Sequence[Cell], reference: Cell, resamples: int
) -> list[dict[str, Any]]:
    """A row for each chosen cell: its scores, their intervals, and its gap to the reference."""
    tables = [cells[cell] for cell in (*chosen, reference)]
    outcomes = np.stack([metrics.outcomes(rows["label"], rows["predicted"]) for rows in tables])
    counts = metrics.by_thread(outcomes, tables[0]["thread"])
    totals, resampled = counts.sum(0), metrics.resample(counts, resamples)
    measured = []
    for run, (features, classifier) in enumerate(chosen):
        row: dict[str, Any] = {"features": features, "classifier": classifier}
        for metric in SCORES:
            low, high = metrics.bounds(metric(resampled[:, run]))
            name = metric.__name__
            row |= {name: float(metric(totals[run])), f"{name}_low": low, f"{name}_high": high}
        row["reference"] = " ".join(reference)
        for metric in (metrics.weighted_precision, metrics.accuracy):
            gap = float(metric(totals[run]) - metric(totals[-1]))
            test = metrics.gap_test(gap, metric(resampled[:, run]) - metric(resampled[:, -1]))
            row |= {f"{metric.__name__}_{key}": value for key, value in test.items()}
        measured.append(row | dict(zip(_CONFUSION, totals[run].astype(int), strict=True)))
    return measured


def printed(features: str, classifier: str) -> dict[str, float]:
    """The paper's scores for a cell, which are missing where it has none."""
    paper = pd.read_csv(_PAPER, comment="#", index_col=["features", "classifier"])
    return paper.reindex([(features, classifier)]).iloc[0].to_dict()


def write_scores(
    rows: list[dict[str, Any]], names: list[str], preset: str, vectors: str, path: Path
) -> None:
    """Write the rows with what people read first on the left: names, our scores, the paper's."""
    first = ["dataset", *names, *(metric.__name__ for metric in SCORES), *PAPER_SCORES]
    table = pd.DataFrame(rows)
    table = table.reindex(columns=list(dict.fromkeys([*first, *table.columns])))
    write_table(table.assign(preset=preset, word_vectors=vectors), path)
