"""The papers' tables as text: our figure, its interval and the published one, side by side."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from sarcflow.report import wording
from sarcflow.report.folds import OWN
from sarcflow.report.wording import count, decimal

_CLASSES = {
    "train_sincere": "Training, sincere",
    "train_sarcastic": "Training, sarcastic",
    "test_sincere": "Test, sincere",
    "test_sarcastic": "Test, sarcastic",
}
_REDDIT = {  # each table's title with CSDM among its rows, and without
    "table3": ("Table 3: CSDM and other models", "Table 3: the models compared"),
    "table4": ("Table 4: CSDM less its context", "Table 4: ablations"),
}
_REDDIT_SCORES = {"accuracy": ("Accuracy", "paper_accuracy"), "macro_f1": ("Macro F1", "paper_f1")}
_TWITTER = {
    "table8": "Table 8: lexical features alone",
    "table9": "Table 9: all nine feature groups, fused",
    "table10": "Table 10: after Pearson selection",
    "table11": "Table 11: after information-gain selection",
    "table12": "Table 12: the two-stage model and its baselines",
}
_TWITTER_SCORES = {
    "weighted_precision": ("Precision", "paper_precision"),
    "weighted_recall": ("Recall", "paper_recall"),
    "weighted_f1": ("F-measure", "paper_f1"),
    "accuracy": ("Accuracy", "paper_accuracy"),
}


class Entry(NamedTuple):
    text: str
    aside: str = ""  # an interval or a p-value
    best: bool = False


Column = tuple[str, list[Entry]]  # under its heading
Reports = Mapping[str, pd.DataFrame]  # by file name, less its suffix


class Table(NamedTuple):
    title: str
    dataset: str | None  # None for a table of them all
    note: str
    columns: list[Column]

    @property
    def headings(self) -> list[str]:
        return [heading for heading, _ in self.columns]

    @property
    def rows(self) -> list[tuple[Entry, ...]]:
        return list(zip(*(cells for _, cells in self.columns), strict=True))


def reddit_tables(reports: Reports) -> Iterator[Table]:
    sizes, scores = reports["table1"], reports["scores"]
    if len(sizes):
        columns = [("Dataset", _cells(sizes["dataset"]))]
        for name, heading in _CLASSES.items():
            columns += [(heading, _cells(sizes[name].map(count)))]
            columns += [("Paper", _cells(sizes[f"paper_{name}"].map(count)))]
        note = "Training includes the validation rows."
        yield Table("Table 1: comments in each dataset", None, note, _filled(columns))
    for name, titles in _REDDIT.items():
        listed = reports[name][["model"]].merge(scores, on="model")
        title = titles["csdm" not in set(listed["model"])]
        for dataset, rows in listed.groupby("dataset", sort=False):
            columns = [("Model", _cells(rows["model"])), *_scores(rows, _REDDIT_SCORES, digits=2)]
            size = sizes.set_index("dataset").loc[dataset]
            if size["test_sincere"] == size["test_sarcastic"]:  # sampling leaves few pairs whole
                columns += [("Paired accuracy", _estimates(rows, "paired_accuracy"))]
            columns += [
                (f"Accuracy against {rows['reference'].iloc[0]}", _gaps(rows, rows["model"])),
                ("Rows learned from", _cells(rows["learned_from"].map(count))),
                ("Outside data", _cells(rows["outside_data"].fillna(""))),
                ("Seeds", _cells(rows["seeds"].map(count))),
            ]
            note = "Means over each row's seeds, with 95% intervals."
            if rows["outside_data"].notna().any():
                note += " A row with outside data starts from a detector trained on other corpora."
            yield Table(title, dataset, note, _filled(columns))


def twitter_tables(reports: Reports) -> Iterator[Table]:
    note = (
        "Cross-validated and weighted by class, with 95% intervals. "
        "The paper's figures are on its own, unreleased tweets."
    )
    for name, title in _TWITTER.items():
        for dataset, rows in reports[name].groupby("dataset", sort=False):
            if "model" in rows:
                names, reference = ("Model", list(map(_approach, rows.itertuples()))), "bl1"
            else:
                names, reference = ("Classifier", _cells(rows["classifier"].str.upper())), "stage 1"
            gaps = _gaps(rows, rows["features"] + " " + rows["classifier"])
            columns = [names, *_scores(rows, _TWITTER_SCORES, digits=3)]
            yield Table(title, dataset, note, [*columns, (f"Accuracy against {reference}", gaps)])


def ablation_tables(reports: Reports) -> Iterator[Table]:
    note = "Logistic regression on the fused features, with 95% intervals."
    for dataset, rows in reports["ablation"].groupby("dataset", sort=False):
        columns = [
            ("Features", _cells(rows["features"].str.replace("_", " "))),
            ("Accuracy", _estimates(rows, "accuracy")),
            ("Against fused", _gaps(rows, rows["features"] + " " + rows["classifier"])),
        ]
        yield Table("Leaving out one group at a time", dataset, note, columns)


def _cells(texts: pd.Series) -> list[Entry]:
    return list(map(Entry, texts))


def _approach(row: Any) -> Entry:
    return Entry(row.model, "" if row.features == OWN else row.classifier.upper())


def _scores(rows: pd.DataFrame, scores: Mapping[str, tuple[str, str]], digits: int) -> list[Column]:
    """Each metric, and beside it the paper's figure to the `digits` that it prints."""
    columns = []
    for metric, (heading, paper) in scores.items():
        printed = [Entry(decimal(value, digits)) for value in rows[paper]]
        columns += [(heading, _estimates(rows, metric)), ("Paper", printed)]
    return columns


def _estimates(rows: pd.DataFrame, metric: str) -> list[Entry]:
    texts, best = rows[metric].map(decimal), decimal(rows[metric].max())
    return [
        Entry(text, wording.interval(low, high), text == best) if text else Entry("")
        for text, low, high in zip(
            texts, rows[f"{metric}_low"], rows[f"{metric}_high"], strict=True
        )
    ]


def _gaps(rows: pd.DataFrame, names: pd.Series) -> list[Entry]:
    """Blank in the row whose name is the reference's."""
    tests = zip(
        rows["accuracy_gap"], rows["accuracy_p_value"], names == rows["reference"], strict=True
    )
    return [
        Entry("") if itself else Entry(wording.signed(gap), wording.p_value(p))
        for gap, p, itself in tests
    ]


def _filled(columns: list[Column]) -> list[Column]:
    """A user's dataset has no published figures, and may have no pairs."""
    return [(heading, cells) for heading, cells in columns if any(cell.text for cell in cells)]
