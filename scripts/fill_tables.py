"""Write the tables of the README and the docs that come from the files in docs/figures/."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parents[1]
FIGURES = ROOT / "docs" / "figures"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)

DATASETS = {
    "pol_balanced": "Pol balanced",
    "main_sample": "Main sample",
    "ghosh": "Ghosh",
    "isarcasmeval": "iSarcasmEval",
}
CORPORA = {
    "wallace": "Wallace, **unseen**",
    "mustard": "MUStARD, **unseen**",
    "snarks": "Snarks, **unseen**",
    "amazon-reviews": "Amazon reviews, **unseen**",
    "app-reviews": "Positive app reviews, **unseen**",
    "isarcasmeval": "iSarcasmEval's test set",
    "ghosh": "Ghosh's test set",
    "sarc-pol": "Pol balanced's test set",
}
STARTERS = {"starter": "`starter`", "starter-large": "`starter-large`", "one-corpus": "One corpus"}
HEADLINE = {
    "fast": "`fast`, the default: n-grams and the author's history",
    "best": "`best`: those and a large encoder, which starts from other corpora",
}


def markdown(headings: list[str], labels: int, rows: Iterable[list[str]]) -> str:
    """The first `labels` columns hold words, and the others figures."""
    rule = ["---"] * labels + ["--:"] * (len(headings) - labels)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [headings, rule, *rows])


def cell(value: float, form: str = ".3f") -> str:
    return "" if pd.isna(value) else format(value, form)


def estimate(row: pd.Series, name: str) -> str:
    value, low, high = (cell(row[name + end]) for end in ("", "_low", "_high"))
    return value and f"{value} ({low} to {high})"


def detectors_on(dataset: str) -> list[pd.Series]:
    table = pd.read_csv(FIGURES / "detectors.csv")
    return [row for _, row in table[table["dataset"] == dataset].iterrows()]


def headline() -> str:
    rows = (
        [HEADLINE[row["model"]], cell(row["accuracy"]), cell(row["paired_accuracy"])]
        for row in detectors_on("pol_balanced")
        if row["model"] in HEADLINE
    )
    headings = ["Model", "Judging each comment alone", "Picking the sarcastic one of two replies"]
    return markdown(headings, 1, rows)


def detectors() -> str:
    metrics = ["accuracy", "paired_accuracy", "sarcastic_f1"]
    rows = (
        [
            name,
            f"`{row['model']}`",
            *(estimate(row, each) for each in metrics),
            cell(row["roc_auc"]),
        ]
        for dataset, name in DATASETS.items()
        for row in detectors_on(dataset)
    )
    return markdown(["Dataset", "Model", "Accuracy", "Paired", "Sarcastic F1", "ROC AUC"], 2, rows)


def calibration() -> str:
    metrics = ["calibration_error", "calibration_error_at_share"]
    rows = (
        [name, f"`{row['model']}`", *(cell(row[each]) for each in metrics)]
        for dataset, name in DATASETS.items()
        for row in detectors_on(dataset)
    )
    headings = ["Dataset", "Model", "Calibration error", "Once moved to the test set's share"]
    return markdown(headings, 2, rows)


def starters(corpora: Iterable[str] = CORPORA, names: Iterable[str] = STARTERS) -> str:
    table = pd.read_csv(FIGURES / "starters.csv", index_col=["corpus", "detector"])
    rows = []
    for corpus in corpora:
        measured = [name for name in names if (corpus, name) in table.index]
        for name in measured:
            row = table.loc[(corpus, name)]
            posts = f"{CORPORA[corpus]} ({row['posts']:,.0f})" if name == measured[0] else ""
            shares = (cell(row[share], ".1%") for share in ("false_alarms", "sarcastic_recall"))
            f1 = cell(row["sarcastic_f1"])
            rows.append([posts, STARTERS[name], estimate(row, "roc_auc"), *shares, f1])
    headings = [
        "Posts",
        "Detector",
        "ROC AUC",
        "Sincere flagged",
        "Sarcastic found",
        "Sarcastic F1",
    ]
    return markdown(headings, 2, rows)


def starter_headline() -> str:
    return starters(["isarcasmeval", "wallace", "amazon-reviews", "app-reviews"], ["starter"])


TABLES: dict[str, Callable[[], str]] = {
    table.__name__: table
    for table in (headline, detectors, calibration, starters, starter_headline)
}


def filled(page: str) -> str:
    return BLOCK.sub(lambda block: block[1] + TABLES[block[2]]() + block[3], page)


if __name__ == "__main__":
    for file in PAGES:
        file.write_text(filled(file.read_text(encoding="utf-8")), encoding="utf-8")
