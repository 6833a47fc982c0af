"""The curves of each model's first seed, for the page and for `dvc plots`."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from sarcflow.report.overview import Tested
from sarcflow.report.runs import Run, by_row

# Fixed rates keep the file small on any test set, and let two runs be compared line by line.
_RATES = np.array([0, 0.01, 0.025, *np.linspace(0.05, 1, 20)])
_MOST_BINS = 10
_POSTS_IN_A_BIN = 20  # in fewer, the sarcastic share is mostly noise


def roc(rows: pd.DataFrame) -> pd.DataFrame:
    """Empty unless both labels occur."""
    if rows["label"].nunique() < 2:
        return pd.DataFrame(columns=["false_positive_rate", "true_positive_rate"])
    by_score = rows.groupby("score")["label"].agg(["sum", "size"]).iloc[::-1].cumsum()
    found, alarms = np.r_[0, by_score["sum"]], np.r_[0, by_score["size"] - by_score["sum"]]
    # Rounded, so that a rate at which the curve steps up always reads the top of the step.
    recall = np.interp((_RATES * alarms[-1]).round(6), alarms, found / found[-1])
    return pd.DataFrame({"false_positive_rate": _RATES, "true_positive_rate": recall})


def calibration(rows: pd.DataFrame) -> pd.DataFrame:
    """A point for each of some bins of about equal size. Equal scores share a bin."""
    bins = np.clip(len(rows) // _POSTS_IN_A_BIN, 1, _MOST_BINS)
    places = (rows["score"].rank(method="min").to_numpy() - 1) * bins // len(rows)
    return rows.groupby(places).agg(mean_score=("score", "mean"), sarcastic_share=("label", "mean"))


def of_each(curve: Callable[[pd.DataFrame], pd.DataFrame], tested: Tested) -> pd.DataFrame:
    parts = {
        (dataset, model): curve(seeds[0])
        for dataset, models in tested.items()
        for model, seeds in models.items()
    }
    if not parts:
        return pd.DataFrame(columns=["dataset", "model"])
    return pd.concat(parts, names=["dataset", "model", None]).reset_index(["dataset", "model"])


def learning(runs: list[Run]) -> pd.DataFrame:
    rows = [
        {"dataset": dataset, "model": model} | epoch
        for (model, dataset), seeds in by_row(runs).items()
        for epoch in seeds[0].training()["history"]
    ]
    columns = ["dataset", "model", "epoch", "training_loss", "validation_roc_auc"]
    return pd.DataFrame(rows, columns=columns)
