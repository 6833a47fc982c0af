"""Write the tables of the README and the docs, which all come from the files in docs/figures/."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import pandas as pd

from sarcflow.files import read_json
from sarcflow.report import wording
from sarcflow.report.folds import OWN

ROOT = Path(__file__).parents[1]
FIGURES = ROOT / "docs" / "figures"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
TABLES: dict[str, Callable[[], str]] = {}

DATASETS = {
    "pol_balanced": "Pol balanced",
    "pol_imbalanced": "Pol imbalanced",
    "main_sample": "Main sample",
    "ghosh": "Ghosh",
    "isarcasmeval": "iSarcasmEval",
}
TWEETS = ["ghosh", "isarcasmeval"]
CORPORA = {
    "wallace": "Reddit politics and religion (Wallace), **unseen**",
    "mustard": "Sitcom lines (MUStARD), **unseen**",
    "snarks": "Pairs that differ by a word or two (Snarks), **unseen**",
    "amazon-reviews": "Amazon reviews, **unseen**",
    "app-reviews": "Positive app reviews, **unseen**",
    "isarcasmeval": "Tweets (iSarcasmEval's test set)",
    "ghosh": "Tweets (Ghosh's test set)",
    "sarc-pol": "Reddit politics (Pol balanced's test set)",
}
STARTERS = {"starter": "`starter`", "starter-large": "`starter-large`", "one-corpus": "One corpus"}
HEADLINE = {
    "csdm": "`csdm`, the Reddit paper's model",
    "fast": "`fast`, the default: n-grams and the author's history",
    "best-unaided": "`best-unaided`: those and a large encoder",
    "best": "`best`: the same, having first learned from other corpora",
}
FEATURES = {
    "table8": "8: words alone",
    "table9": "9: all features",
    "table10": "10: chosen by correlation",
    "table11": "11: chosen by information gain",
}
LONG_MINUTES = 2  # quicker work shares a row

Columns = Mapping[str, Iterable[object]]


def table(write: Callable[[], str]) -> Callable[[], str]:
    """A page asks for it by its name, between `<!-- table: NAME -->` and `<!-- end -->`."""
    TABLES[write.__name__] = write
    return write


def read(name: str, **where: object) -> pd.DataFrame:
    rows = pd.read_csv(FIGURES / f"{name}.csv")
    for column, wanted in where.items():
        rows = rows[rows[column].isin(wanted if isinstance(wanted, list) else [wanted])]
    return rows.reset_index(drop=True)


def markdown(words: Columns, figures: Columns) -> str:
    rule = ["---"] * len(words) + ["--:"] * len(figures)
    rows = zip(*words.values(), *figures.values(), strict=True)
    lines = (" | ".join(map(str, cells)) for cells in [[*words, *figures], rule, *rows])
    return "".join(f"| {line} |\n" for line in lines)


def cells(values: pd.Series, form: str = ".3f") -> pd.Series:
    return values.map(lambda value: "" if pd.isna(value) else format(value, form))


def estimates(rows: pd.DataFrame, name: str) -> pd.Series:
    value, low, high = (cells(rows[name + end]) for end in ("", "_low", "_high"))
    return (value + " (" + low + " to " + high + ")").where(value != "", "")


def gaps(rows: pd.DataFrame) -> pd.Series:
    gap, p = rows["accuracy_gap"], rows["accuracy_p_value"]
    is_reference = (rows["accuracy_gap_low"] == 0) & (rows["accuracy_gap_high"] == 0)
    return (gap.map(wording.signed) + ", " + p.map(wording.p_value)).mask(is_reference, "")


def code(names: pd.Series) -> pd.Series:
    return "`" + names + "`"


def once(labels: pd.Series) -> pd.Series:
    return labels.mask(labels.duplicated(), "")


@table
def run() -> str:
    record, work = read_json(FIGURES / "run.json"), read("times")
    machine = "{cores} cores of an {processor} with {memory_gb} GB".format(**record)
    return (
        f"The run was made at commit `{record['commit']}`, on {machine} and "
        f"{record['gpu'] or 'no GPU'}.\n"
        f"Its {work['jobs'].sum()} jobs add up to {work['minutes'].sum():.0f} minutes, "
        "which the cores shared.\n"
    )


@table
def headline() -> str:
    rows = read("scores", dataset="pol_balanced").set_index("model").loc[[*HEADLINE]]
    return markdown(
        {"Model": HEADLINE.values()},
        {
            "Judging each comment alone": cells(rows["accuracy"]),
            "As published": cells(rows["paper_accuracy"], ".2f"),
            "Picking the sarcastic one of two replies": cells(rows["paired_accuracy"]),
        },
    )


@table
def sizes() -> str:
    rows = read("table1")

    def both(part: str) -> pd.Series:
        sincere, sarcastic = (rows[f"{part}_{label}"] for label in ("sincere", "sarcastic"))
        return (cells(sincere, ",.0f") + " / " + cells(sarcastic, ",.0f")).where(
            sincere.notna(), ""
        )

    parts = {"Training": "train", "Test": "test"}
    parts |= {f"The paper's {heading.lower()}": f"paper_{part}" for heading, part in parts.items()}
    return markdown(
        {"Sincere / sarcastic": rows["dataset"].map(DATASETS)},
        {heading: both(part) for heading, part in parts.items()},
    )


def on_pol(name: str, but: str = "") -> str:
    listed = read(name)[["model"]].query("model != @but")
    rows = listed.merge(read("scores", dataset="pol_balanced"), on="model")
    printed = cells(rows["paper_accuracy"], ".2f") + " / " + cells(rows["paper_f1"], ".2f")
    return markdown(
        {"Model": code(rows["model"])},
        {
            "Accuracy": estimates(rows, "accuracy"),
            "SD over seeds": cells(rows["accuracy_sd"]),
            "Macro F1": cells(rows["macro_f1"]),
            "Paired": cells(rows["paired_accuracy"]),
            "Accuracy against CSDM": gaps(rows),
            "Paper's accuracy / F1": printed.where(rows["paper_f1"].notna(), ""),
        },
    )


@table
def table3() -> str:
    return on_pol("table3")


@table
def table4() -> str:
    return on_pol("table4", but="csdm")


@table
def stand_ins() -> str:
    models, figures = read("scores")["model"].drop_duplicates(), {}
    for dataset in ("pol_imbalanced", "main_sample"):
        rows = read("scores", dataset=dataset).set_index("model").reindex(models)
        figures[f"{DATASETS[dataset]}: accuracy"] = cells(rows["accuracy"])
        figures[f"{DATASETS[dataset]}: macro F1"] = estimates(rows, "macro_f1")
    return markdown({"Model": code(models)}, figures)


def fast_and_best() -> pd.DataFrame:
    """A dataset's rows stand together, since a table names it only once."""
    parts = read("scores", model=["fast", "best"]), read("detectors", dataset=TWEETS)
    return pd.concat(parts).set_index("dataset").loc[[*DATASETS]].reset_index()


@table
def detectors() -> str:
    rows = fast_and_best().query("dataset in @TWEETS")
    return markdown(
        {"Test set": once(rows["dataset"].map(DATASETS)), "Model": code(rows["model"])},
        {
            "Accuracy": estimates(rows, "accuracy"),
            "Sarcastic F1": estimates(rows, "sarcastic_f1"),
            "ROC AUC": cells(rows["roc_auc"]),
        },
    )


@table
def calibration() -> str:
    rows = fast_and_best()
    return markdown(
        {"Test set": once(rows["dataset"].map(DATASETS)), "Model": code(rows["model"])},
        {
            "Calibration error": cells(rows["calibration_error"]),
            "Once told how common sarcasm is": cells(rows["calibration_error_at_share"]),
        },
    )


@table
def transfer() -> str:
    kept = [name for name in DATASETS if name != "pol_imbalanced"]  # it shares Pol's test posts
    rows = read("transfer", trained_on=kept, tested_on=kept)
    found = rows.set_index(["model", "trained_on", "tested_on"])["roc_auc"].unstack(sort=False)
    names = found.index.to_frame(index=False)
    return markdown(
        {"Model": once(code(names["model"])), "Trained on": names["trained_on"].map(DATASETS)},
        {DATASETS[name]: cells(found[name], ".2f") for name in kept},
    )


def starters_on(corpora: Iterable[str], names: Iterable[str]) -> str:
    measured = read("starters").set_index(["corpus", "detector"])
    rows = measured.reindex([(corpus, name) for corpus in corpora for name in names])
    rows = rows.dropna(subset="posts").reset_index()
    return markdown(
        {"Posts": once(rows["corpus"].map(CORPORA)), "Detector": rows["detector"].map(STARTERS)},
        {
            "How many": cells(rows["posts"], ",.0f"),
            "ROC AUC": estimates(rows, "roc_auc"),
            "Sincere flagged": cells(rows["false_alarms"], ".1%"),
            "Sarcastic found": cells(rows["sarcastic_recall"], ".1%"),
            "Sarcastic F1": cells(rows["sarcastic_f1"]),
        },
    )


@table
def starters() -> str:
    return starters_on(CORPORA, STARTERS)


@table
def starter_headline() -> str:
    return starters_on(["isarcasmeval", "wallace", "amazon-reviews", "app-reviews"], ["starter"])


@table
def tweets() -> str:
    rows = read("tweets_summary", split_into="folds")
    counts = {"Published": "read", "Kept": "kept", "Of which sarcastic": "sarcastic"}
    return markdown(
        {"Tweets": rows["dataset"].map(DATASETS)},
        {heading: cells(rows[name], ",") for heading, name in counts.items()},
    )


def cross_validated(rows: pd.DataFrame, reference: str) -> dict[str, pd.Series]:
    return {
        "Precision": cells(rows["weighted_precision"]),
        "F-measure": cells(rows["weighted_f1"]),
        "Accuracy": estimates(rows, "accuracy"),
        f"Accuracy against {reference}": gaps(rows),
        "Paper's precision": cells(rows["paper_precision"]),
    }


@table
def classifiers() -> str:
    parts = (read(name, dataset="ghosh").assign(table=FEATURES[name]) for name in FEATURES)
    rows = pd.concat(parts, ignore_index=True)
    words = {"Table": once(rows["table"]), "Classifier": rows["classifier"].str.upper()}
    return markdown(words, cross_validated(rows, "stage 1"))


@table
def ablation() -> str:
    rows = read("ablation", dataset="ghosh").query("features != 'fused'")
    groups = rows["features"].str.removeprefix("without_")
    return markdown({"Group left out": groups}, {"Change in accuracy": gaps(rows)})


@table
def table12() -> str:
    rows, others = (read("table12", dataset=name) for name in TWEETS)
    kinds = rows["classifier"].str.upper().mask(rows["features"] == OWN, "")
    return markdown(
        {"Model": code(rows["model"]), "Classifier": kinds},
        cross_validated(rows, "`bl1`")
        | {"F-measure on iSarcasmEval": estimates(others, "weighted_f1")},
    )


@table
def leakage() -> str:
    checks = {
        "label_marks": "Tweets with a label hashtag",
        "test_text_in_train": "Test tweets that are also in training",
    }
    found = read("audit", dataset="ghosh").set_index(["stage", "check"])["posts"]
    stages = {"As published": "as_read", "As used here": "as_used"}
    return markdown(
        {"In Ghosh": checks.values()},
        {heading: cells(found[stage][[*checks]], ",") for heading, stage in stages.items()},
    )


@table
def times() -> str:
    rows = read("times")
    work = code(rows["work"]).where(rows["minutes"] >= LONG_MINUTES, "All the rest")
    sums = rows.groupby(work, sort=False)[["jobs", "minutes"]].sum()
    return markdown(
        {"Rule, and its model or step": sums.index},
        {"Jobs": sums["jobs"], "Minutes": cells(sums["minutes"], ".0f")},
    )


@table
def speed() -> str:
    rows = read("speed").dropna(subset="peer_seconds")
    ratios = cells(rows["peer_seconds"] / rows["seconds"], ".1f") + "x"
    figures = {"sarcflow": costs(rows), "Peer": costs(rows, "peer_"), "Faster by": ratios}
    return markdown({"Work": once(rows["work"])}, {"Size": cells(rows["size"], ",.0f")} | figures)


@table
def speed_alone() -> str:
    rows = read("speed").query("peer_seconds.isna()")
    figures = {"Size": cells(rows["size"], ",.0f"), "Takes": costs(rows)}
    return markdown({"Work": once(rows["work"])}, figures)


def costs(rows: pd.DataFrame, side: str = "") -> pd.Series:
    seconds, megabytes = rows[f"{side}seconds"], rows[f"{side}megabytes"]
    time = cells(seconds, ".1f").where(seconds < 10, cells(seconds, ",.0f")) + " s"
    return time + (", " + cells(megabytes, ",.0f") + " MB").where(megabytes.notna(), "")


def filled(page: str) -> str:
    return BLOCK.sub(lambda block: block[1] + TABLES[block[2]]() + block[3], page)


if __name__ == "__main__":
    for file in PAGES:
        file.write_text(filled(file.read_text(encoding="utf-8")), encoding="utf-8")
