"""Reading what training jobs wrote. A run is one model on one dataset with one seed."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

import numpy as np
import pandas as pd

from sarcflow.evaluation.metrics import by_thread, outcomes, paired_accuracy, summary
from sarcflow.files import read_json


class Run(TypedDict):
    model: str
    dataset: str
    seed: int
    folder: str


def read_predictions(run: Run, split: str = "test") -> pd.DataFrame:
    rows = pd.read_parquet(Path(run["folder"], "predictions.parquet"))
    return rows[rows["split"] == split].astype({"label": int}).reset_index(drop=True)


def measure(run: Run, split: str = "test") -> dict[str, float]:
    rows = read_predictions(run, split)
    labels, scores = rows["label"].to_numpy(), rows["score"].to_numpy()
    right = rows["predicted"] == rows["label"]
    return summary(labels, scores, rows["threshold"].to_numpy()) | {
        "paired_accuracy": paired_accuracy(labels, scores, rows["pair"]),
        "seen_author_accuracy": right[rows["seen_author"]].mean(),
        "unseen_author_accuracy": right[~rows["seen_author"]].mean(),
    }


def thread_counts(seeds: list[pd.DataFrame]) -> np.ndarray:
    """What the bootstrap resamples, from each seed's predictions."""
    cells = [outcomes(rows["label"], rows["predicted"]) for rows in seeds]
    return by_thread(np.stack(cells), seeds[0]["thread"])


def by_row(runs: list[Run]) -> dict[tuple[str, str], list[Run]]:
    """The seeds of each model and dataset, in order."""
    rows: dict[tuple[str, str], list[Run]] = {}
    for run in runs:
        rows.setdefault((run["model"], run["dataset"]), []).append(run)
    return rows


def mean_scores(runs: list[Run], split: str = "test") -> Iterator[tuple[str, str, pd.Series]]:
    """Each model and dataset, with its metrics averaged over seeds."""
    for (model, dataset), seeds in by_row(runs).items():
        yield model, dataset, pd.DataFrame([measure(run, split) for run in seeds]).mean()


def encoder_of(run: Run) -> str | None:
    steps = read_json(Path(run["folder"], "detector", "manifest.json"))["steps"]
    return next(filter(None, (step["settings"].get("encoder") for step in steps)), None)
