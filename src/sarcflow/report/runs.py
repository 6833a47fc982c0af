"""Reading what training jobs wrote. A run is one model on one dataset with one seed."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sarcflow.evaluation.logistic import at_share
from sarcflow.evaluation.metrics import by_thread, outcomes, paired_accuracy, summary
from sarcflow.files import read_json
from sarcflow.report.tables import DIGITS


class Run(NamedTuple):
    dataset: str
    model: str
    seed: int
    folder: Path

    def predictions(self, split: str = "test") -> pd.DataFrame:
        rows = pd.read_parquet(self.folder / "predictions.parquet")
        return rows[rows["split"] == split].reset_index(drop=True)

    def training(self) -> dict[str, Any]:
        """What the job noted: its `seconds`, each epoch's `history`, and what it learned from."""
        return read_json(self.folder / "training.json")

    def measure(self, split: str = "test") -> dict[str, float]:
        rows = self.predictions(split)
        labels, scores = rows["label"].to_numpy(), rows["score"].to_numpy()
        right = rows["predicted"] == rows["label"]
        shifted = at_share(scores, self.predictions("validation")["label"].mean(), labels.mean())
        return summary(labels, scores, rows["threshold"].to_numpy()) | {
            "calibration_error_at_share": summary(labels, shifted, 0.5)["calibration_error"],
            "paired_accuracy": paired_accuracy(labels, scores, rows["pair"]),
            "seen_author_accuracy": right[rows["seen_author"]].mean(),
            "unseen_author_accuracy": right[~rows["seen_author"]].mean(),
        }


def runs_of(files: Iterable[str]) -> list[Run]:
    """From files of the form .../DATASET/MODEL/seedN/NAME, each run once."""
    folders = dict.fromkeys(Path(file).parent for file in files)
    return [Run(f.parts[-3], f.parts[-2], int(f.name.removeprefix("seed")), f) for f in folders]


def thread_counts(seeds: list[pd.DataFrame]) -> np.ndarray:
    """What the bootstrap resamples, from each seed's predictions."""
    cells = [outcomes(rows["label"], rows["predicted"]) for rows in seeds]
    return by_thread(np.stack(cells), seeds[0]["thread"])


def by_row(runs: list[Run]) -> dict[tuple[str, str], list[Run]]:
    """The seeds of each model and dataset, in order."""
    rows: dict[tuple[str, str], list[Run]] = {}
    for run in runs:
        rows.setdefault((run.model, run.dataset), []).append(run)
    return rows


def mean_scores(runs: list[Run], split: str = "test") -> Iterator[tuple[str, str, pd.Series]]:
    """Each model and dataset, with its metrics averaged over seeds."""
    for (model, dataset), seeds in by_row(runs).items():
        yield model, dataset, pd.DataFrame([run.measure(split) for run in seeds]).mean()


def headline(runs: list[Run], split: str) -> dict[str, dict[str, Any]]:
    """What DVC compares, by dataset and model. A validation figure says so in its name."""
    datasets: dict[str, dict[str, Any]] = {}
    for model, dataset, scores in mean_scores(runs, split):
        chosen = scores[["accuracy", "macro_f1", "roc_auc"]].dropna().round(DIGITS)
        prefix = "" if split == "test" else f"{split}_"
        datasets.setdefault(dataset, {})[model] = chosen.add_prefix(prefix).to_dict()
    return datasets
