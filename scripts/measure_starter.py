"""Measure a starter on each corpus, and put its rows in docs/figures/starters.csv."""

import argparse
from pathlib import Path

import pandas as pd

import sarcflow
from sarcflow.ingest.source import Source

TABLE = Path("docs", "figures", "starters.csv")
LABELLED = ["wallace", "mustard", "snarks", "isarcasmeval", "ghosh", "sarc-pol"]
PRAISE, PRAISE_POSTS = "app-reviews", 2000
KEPT = ["roc_auc", "roc_auc_low", "roc_auc_high", "sarcastic_recall", "sarcastic_f1"]


def on_labelled(detector: sarcflow.Predictor, source: str) -> dict[str, float]:
    found = detector.evaluate(source)
    sincere_passed = 2 * found["balanced_accuracy"] - found["sarcastic_recall"]
    return {name: found[name] for name in ("posts", *KEPT)} | {"false_alarms": 1 - sincere_passed}


def on_praise(detector: sarcflow.Predictor) -> dict[str, float]:
    reviews = pd.concat(rows for rows, _ in Source(source=PRAISE).batches())
    positive = reviews[reviews["sentiment"] == "positive"].sample(PRAISE_POSTS, random_state=0)
    scored = detector.predict(positive[["text"]]).dropna(subset="sarcasm_score")
    flagged = scored["predicted_sarcastic"]
    return {"posts": len(flagged), "false_alarms": flagged.mean()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("detector")
    parser.add_argument("corpora", nargs="*", default=[*LABELLED, PRAISE], help="names or folders")
    options = parser.parse_args()
    detector = sarcflow.load(options.detector, "cpu")
    for source in options.corpora:
        found = on_praise(detector) if source == PRAISE else on_labelled(detector, source)
        row = {"detector": Path(options.detector).name, "corpus": Path(source).name} | found
        print(row)
        table = pd.concat([pd.read_csv(TABLE) if TABLE.exists() else None, pd.DataFrame([row])])
        table = table.drop_duplicates(["detector", "corpus"], keep="last")
        table.sort_values(["detector", "corpus"]).to_csv(TABLE, index=False, float_format="%.4f")


if __name__ == "__main__":
    main()
