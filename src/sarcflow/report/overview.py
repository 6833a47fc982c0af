"""What covers both papers: each dataset's winner, and the figures that DVC compares."""

from typing import Any

import pandas as pd

from sarcflow.evaluation import metrics
from sarcflow.report.folds import approaches, read_cells
from sarcflow.report.runs import Run, by_row, thread_counts
from sarcflow.report.twitter import Folds

# Test predictions by dataset, then by model, with a table for each seed.
Tested = dict[str, dict[str, list[pd.DataFrame]]]

_WINNERS = [
    *("dataset", "preset", "metric", "model", "score", "low", "high"),
    *("rival", "gap", "gap_low", "gap_high", "p_value"),
]


def tested(runs: list[Run], folds: Folds) -> Tested:
    """The runs of Tables 3 and 4, and the rows of Table 12, in one form."""
    found: Tested = {}
    for (model, dataset), seeds in by_row(runs).items():
        found.setdefault(dataset, {})[model] = [run.predictions() for run in seeds]
    for dataset, files in folds.items():
        found[dataset] = {model: [rows] for model, rows in approaches(read_cells(files)).items()}
    return found


def winners(predicted: Tested, tweets: Folds, preset: str, resamples: int) -> pd.DataFrame:
    """The best model on each dataset, and a paired test of its lead over its closest rival."""
    rows = []
    for dataset, models in predicted.items():
        # Each paper's own F1: on unequal classes, accuracy would crown the constant answer.
        metric = metrics.weighted_f1 if dataset in tweets else metrics.macro_f1
        rows.append({"dataset": dataset, "preset": preset} | winner(models, metric, resamples))
    return pd.DataFrame(rows, columns=_WINNERS)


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


def cross_validated_headline(table12: pd.DataFrame) -> dict[str, dict[str, Any]]:
    names = ["accuracy", "weighted_precision", "weighted_f1"]
    return {
        dataset: rows.set_index("model")[names].to_dict("index")
        for dataset, rows in table12.groupby("dataset", sort=False)
    }
