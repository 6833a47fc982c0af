"""The best model on each dataset, and a paired test of its lead over its closest rival."""

from pathlib import Path
from typing import Any

import pandas as pd

from sarcflow.evaluation import metrics
from sarcflow.report.runs import thread_counts
from sarcflow.report.tables import write_table
from sarcflow.report.tested import Tested, by_dataset

_COLUMNS = [
    *("dataset", "preset", "metric", "model", "score", "low", "high"),
    *("rival", "gap", "gap_low", "gap_high", "p_value"),
]


def run(folder: Path, file: str, preset: str, tested: Tested, resamples: int) -> None:
    rows = []
    for dataset, models in by_dataset(tested):
        # Each paper's own F1: on unequal classes, accuracy would crown the constant answer.
        metric = metrics.weighted_f1 if dataset in tested["folds"] else metrics.macro_f1
        rows.append({"dataset": dataset, "preset": preset} | winner(models, metric, resamples))
    write_table(pd.DataFrame(rows, columns=_COLUMNS), folder / file)


def winner(
    models: dict[str, list[pd.DataFrame]], metric: metrics.Metric, resamples: int
) -> dict[str, Any]:
    counts = {model: thread_counts(seeds) for model, seeds in models.items()}
    scores = {model: float(metric(counts[model].sum(0)).mean()) for model in models}
    best, *others = sorted(scores, key=lambda model: -scores[model])
    low, high = metrics.interval(metric, counts[best], resamples)
    row = {"metric": metric.__name__, "model": best, "score": scores[best]}
    row |= {"low": low, "high": high}
    if not others:
        return row
    leads = {
        other: metrics.paired_test(metric, counts[best], counts[other], resamples)
        for other in others
    }
    # Not simply the second: a near twin can lose clearly while an unlike third does not.
    rival = max(leads, key=lambda other: leads[other]["p_value"])
    return row | {"rival": rival} | leads[rival]
