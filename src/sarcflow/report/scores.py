"""Every metric of each model and dataset, with its uncertainty and the paper's figure."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sarcflow.evaluation import metrics
from sarcflow.files import read_json
from sarcflow.report.runs import Run, by_row, encoder_of, measure, read_predictions, thread_counts
from sarcflow.report.tables import write_table

_PAPER = Path(__file__).with_name("csdm_paper.csv")
_HEADLINE = (metrics.accuracy, metrics.macro_f1, metrics.sarcastic_f1)


def run(
    folder: Path, file: str, preset: str, runs: list[Run], reference: str, resamples: int
) -> None:
    groups = by_row(runs)
    counts = {row: thread_counts([*map(read_predictions, seeds)]) for row, seeds in groups.items()}
    paper = pd.read_csv(_PAPER, comment="#", index_col=["model", "dataset"])
    rows = []
    for (model, dataset), seeds in groups.items():
        measured = pd.DataFrame([measure(run) for run in seeds])
        row: dict[str, Any] = {"model": model, "preset": preset, "dataset": dataset}
        row["seeds"] = len(seeds)
        for metric in _HEADLINE:
            name = metric.__name__
            low, high = metrics.interval(metric, counts[model, dataset], resamples)
            row |= {name: measured[name].mean(), f"{name}_sd": measured[name].std()}
            row |= {f"{name}_low": low, f"{name}_high": high}
        row |= _paired_interval(seeds, resamples) | measured.mean().to_dict()
        if (reference, dataset) in counts:
            row["reference"] = reference
            for metric in _HEADLINE:
                both = counts[model, dataset], counts[reference, dataset]
                test = metrics.paired_test(metric, *both, resamples)
                row |= {f"{metric.__name__}_{key}": value for key, value in test.items()}
        row |= paper.reindex([(model, dataset)]).iloc[0].to_dict()
        row["train_seconds"] = np.mean([_seconds(run) for run in seeds])
        row |= {"encoder": encoder_of(seeds[0]), "detector": f"{seeds[0]['folder']}/detector"}
        rows.append(row)
    write_table(pd.DataFrame(rows), folder / file)


def _paired_interval(seeds: list[Run], resamples: int) -> dict[str, float]:
    tables = [read_predictions(run) for run in seeds]
    wins = [metrics.pair_wins(rows["label"], rows["score"], rows["pair"]) for rows in tables]
    won = pd.concat(wins, axis="columns").mean(axis="columns")
    low = high = np.nan
    if len(won):
        right, wrong = np.eye(4)[[metrics.TRUE_POSITIVE, metrics.FALSE_NEGATIVE]]
        cells = np.outer(won, right) + np.outer(1 - won, wrong)
        thread = tables[0].groupby("pair")["thread"].first()[won.index]
        counts = metrics.by_thread(cells[None], thread)
        low, high = metrics.interval(metrics.accuracy, counts, resamples)
    return {"paired_accuracy": won.mean(), "paired_accuracy_low": low, "paired_accuracy_high": high}


def _seconds(run: Run) -> float:
    return read_json(Path(run["folder"], "training.json"))["seconds"]
