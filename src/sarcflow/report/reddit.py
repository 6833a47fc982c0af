"""The Reddit paper's tables, and every other table of models that were trained and tested once."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sarcflow.evaluation import metrics
from sarcflow.files import read_json
from sarcflow.posts import read_posts
from sarcflow.report.runs import Run, by_row, mean_scores, thread_counts

_PAPER = Path(__file__).with_name("csdm_paper.csv")
_HEADLINE = (metrics.accuracy, metrics.macro_f1, metrics.sarcastic_f1)
_FACTS = ("encoder", "outside_data", "test_posts_in_outside_data")
_CLASSES = ["train_sincere", "train_sarcastic", "test_sincere", "test_sarcastic"]
_PAPER_SIZES = {
    "main_balanced": (77_351, 77_351, 32_333, 32_333),
    "pol_balanced": (6_834, 6_834, 1_703, 1_703),
    "pol_imbalanced": (37_941, 9_485, 21_070, 2_341),
}


def sizes(splits: Mapping[str, Path], preset: str) -> pd.DataFrame:
    """Table 1: the size of each dataset beside the paper's, and every row that was dropped."""
    rows = [{"dataset": name, "preset": preset} | _size(name, splits[name]) for name in splits]
    table = pd.DataFrame(rows).convert_dtypes()
    return table.fillna(dict.fromkeys(table.filter(like="dropped_"), 0))


def _size(dataset: str, split: Path) -> dict[str, int | None]:
    posts = read_posts(split)
    test = posts["split"] == "test"  # as in the paper, training includes its validation rows
    ours = [(posts["label"][part] == label).sum() for part in (~test, test) for label in (0, 1)]
    paper = _PAPER_SIZES.get(dataset, (None,) * len(_CLASSES))
    counts = read_json(split.with_name("counts.json"))
    return {
        **dict(zip(_CLASSES, ours, strict=True)),
        **{f"paper_{cell}": count for cell, count in zip(_CLASSES, paper, strict=True)},
        "validation": (posts["split"] == "validation").sum(),
        "read": counts["read"],
        "kept": counts["kept"],
        **{f"dropped_{reason}": count for reason, count in counts["dropped"].items()},
    }


def comparison(runs: list[Run], preset: str) -> pd.DataFrame:
    """Tables 3 and 4: a row for each model, with its accuracy and macro F1 on each dataset."""
    rows: dict[str, dict[str, Any]] = {}
    for model, dataset, found in mean_scores(runs):
        row = rows.setdefault(model, {"model": model, "preset": preset})
        row |= {f"{dataset}_{metric}": found[metric] for metric in ("accuracy", "macro_f1")}
    table = pd.DataFrame(rows.values(), columns=None if rows else ["model", "preset"])
    for fact in ("encoder", "outside_data"):
        if any((facts := {run.model: run.training()[fact] for run in runs}).values()):
            table[fact] = table["model"].map(facts)
    return table


def scores(runs: list[Run], preset: str, reference: str, resamples: int) -> pd.DataFrame:
    """Every metric of each model and dataset, with its uncertainty and the paper's figure."""
    groups = by_row(runs)
    counts = {row: thread_counts([*map(Run.predictions, seeds)]) for row, seeds in groups.items()}
    paper = pd.read_csv(_PAPER, comment="#", index_col=["model", "dataset"])
    rows = []
    for (model, dataset), seeds in groups.items():
        measured, training = pd.DataFrame(map(Run.measure, seeds)), seeds[0].training()
        row: dict[str, Any] = {"model": model, "preset": preset, "dataset": dataset}
        row |= {"seeds": len(seeds), "learned_from": training["learned_from"]}
        for metric in _HEADLINE:
            name = metric.__name__
            low, high = metrics.interval(metric, counts[model, dataset], resamples)
            row |= {name: measured[name].mean(), f"{name}_sd": measured[name].std()}
            row |= {f"{name}_low": low, f"{name}_high": high}
        row |= _paired_interval(seeds, resamples) | measured.mean().to_dict()
        row["reference"] = reference
        for metric in _HEADLINE:
            both = counts[model, dataset], counts[reference, dataset]
            test = metrics.paired_test(metric, *both, resamples)
            row |= {f"{metric.__name__}_{key}": value for key, value in test.items()}
        row |= paper.reindex([(model, dataset)]).iloc[0].to_dict()
        row["train_seconds"] = np.mean([run.training()["seconds"] for run in seeds])
        row |= {fact: training[fact] for fact in _FACTS}
        row["detector"] = f"{seeds[0].folder}/detector"
        rows.append(row)
    return pd.DataFrame(rows)


def _paired_interval(seeds: list[Run], resamples: int) -> dict[str, float]:
    tables = [run.predictions() for run in seeds]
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


def validation(runs: list[Run], preset: str) -> pd.DataFrame:
    """Validation scores alone, for tuning without sight of the test set."""
    return pd.DataFrame(
        {"model": model, "preset": preset, "dataset": dataset, **found.add_prefix("validation_")}
        for model, dataset, found in mean_scores(runs, "validation")
    )


def predictions(runs: list[Run], preset: str) -> pd.DataFrame:
    """Every run's test predictions, in one table."""
    parts = [
        run.predictions().assign(model=run.model, preset=preset, dataset=run.dataset, seed=run.seed)
        for run in runs
    ]
    return pd.concat(parts or [pd.DataFrame()])


def transfer(runs: list[Run], preset: str) -> pd.DataFrame:
    """Each detector, trained on one dataset and tested on the others."""
    return pd.DataFrame(
        {"model": run.model, "preset": preset, "trained_on": run.dataset} | row
        for run in runs
        for row in pd.read_parquet(run.folder / "transfer.parquet").to_dict("records")
    )
