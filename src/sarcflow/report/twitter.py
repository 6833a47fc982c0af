"""The Twitter paper's tables. `Folds` are each dataset's files of predictions."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from sarcflow.features.groups import group_of
from sarcflow.files import read_json
from sarcflow.posts import SPLITS, read_posts
from sarcflow.report.folds import SCORES, Cell, approaches, measure, read_cells

Folds = Mapping[str, list[Path]]

PAPER_SCORES = ["paper_precision", "paper_recall", "paper_f1", "paper_accuracy"]

_PAPER = Path(__file__).with_name("twitter_paper.csv")
_RANKING = [
    *("dataset", "feature", "group"),
    *("pearson", "pearson_rank", "pearson_kept"),
    *("information_gain", "information_gain_rank", "information_gain_kept"),
]


def classifiers(
    folds: Folds, features: Collection[str], reference: Cell, resamples: int, kind: str = ""
) -> pd.DataFrame:
    """Tables 8 to 11 and the ablation: each classifier, or one `kind`, on some feature sets."""
    rows = []
    for dataset, files in folds.items():
        cells = read_cells(files)
        chosen = [cell for cell in cells if cell[0] in features and kind in ("", cell[1])]
        measured = measure([cells[cell] for cell in chosen], cells[reference], resamples)
        rows += [
            {"dataset": dataset} | row | _printed(*cell)
            for cell, row in zip(chosen, measured, strict=True)
        ]
    return _table(rows, ["features", "classifier"])


def baselines(folds: Folds, resamples: int) -> pd.DataFrame:
    """Table 12: each approach, with the classifier that the other folds would choose."""
    rows = []
    for dataset, files in folds.items():
        chosen = approaches(read_cells(files))
        measured = measure(list(chosen.values()), chosen["bl1"], resamples)
        rows += [
            {"dataset": dataset, "model": model} | row | _printed(model, "best")
            for model, row in zip(chosen, measured, strict=True)
        ]
    return _table(rows, ["model", "features", "classifier"])


def _printed(features: str, classifier: str) -> dict[str, float]:
    """The paper's scores for a cell, which are missing where it has none."""
    paper = pd.read_csv(_PAPER, comment="#", index_col=["features", "classifier"])
    return paper.reindex([(features, classifier)]).iloc[0].to_dict()


def _table(rows: list[dict[str, Any]], names: list[str]) -> pd.DataFrame:
    """With what people read first on the left: names, our scores, the paper's."""
    first = ["dataset", *names, *(metric.__name__ for metric in SCORES), *PAPER_SCORES]
    table = pd.DataFrame(rows)
    return table.reindex(columns=list(dict.fromkeys([*first, *table.columns])))


def ranking(folds: Folds) -> pd.DataFrame:
    """The fused features, best first: their mean merit, and the share of folds that kept each."""
    parts = [_rank(files).assign(dataset=dataset) for dataset, files in folds.items()]
    return pd.concat(parts or [pd.DataFrame()]).reindex(columns=_RANKING)


def _rank(files: list[Path]) -> pd.DataFrame:
    folds = pd.concat(map(pd.read_parquet, files))
    means = folds.groupby("feature", sort=False).mean().reset_index()
    ranks = means[["pearson", "information_gain"]].rank(ascending=False, method="min")
    table = means.join(ranks.astype(int).add_suffix("_rank"))
    table["group"] = table["feature"].map(group_of)
    return table.sort_values("pearson_rank", kind="stable")


def sizes(pooled: Mapping[str, Path], held_out: Mapping[str, Path], preset: str) -> pd.DataFrame:
    """The size of each dataset, and every row that was dropped, for each way of splitting it."""
    rows = [
        {"dataset": dataset, "preset": preset, "split_into": use} | _size(splits[dataset])
        for dataset in pooled
        for use, splits in {"folds": pooled, "holdout": held_out}.items()
    ]
    return pd.DataFrame(rows, columns=None if rows else ["dataset", "preset"]).convert_dtypes()


def _size(split: Path) -> dict[str, int]:
    posts, counts = read_posts(split), read_json(split.with_name("counts.json"))
    return {
        "read": counts["read"],
        **{f"dropped_{reason}": count for reason, count in counts["dropped"].items()},
        "kept": counts["kept"],
        "sincere": (posts["label"] == 0).sum(),
        "sarcastic": (posts["label"] == 1).sum(),
        **{name: (posts["split"] == name).sum() for name in SPLITS},
    }
