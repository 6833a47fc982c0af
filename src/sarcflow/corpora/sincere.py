"""Readers of corpora that have no sarcasm labels, but a `sentiment`, and are mostly sincere."""

import csv
from pathlib import Path

import pandas as pd

from sarcflow.corpora.labelled import table


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def goemotions(files: list[Path]) -> pd.DataFrame:
    """Comments with a masked name or religion are left out, since the mask gives them away."""
    names = dict(enumerate(_lines(files[0])))
    rows = table(files[1], sep="\t", names=["text", "groups", "id"])
    rows = rows[~rows["text"].str.contains(r"\[(?:NAME|RELIGION)\]")]
    sentiment = [names[int(group)] if group.isdigit() else "ambiguous" for group in rows["groups"]]
    return rows[["id", "text"]].assign(sentiment=sentiment)


def uci_sentiment(files: list[Path]) -> pd.DataFrame:
    layout = {"sep": "\t", "names": ["text", "sentiment"], "quoting": csv.QUOTE_NONE}
    rows = pd.concat(table(path, **layout) for path in files)
    return rows.replace({"sentiment": {"0": "negative", "1": "positive"}})


def tweeteval_sentiment(files: list[Path]) -> pd.DataFrame:
    rows = pd.DataFrame({"sentiment": _lines(files[0]), "text": _lines(files[1])})
    return rows.replace({"sentiment": {"0": "negative", "1": "neutral", "2": "positive"}})


def complaints(files: list[Path]) -> pd.DataFrame:
    rows = table(files[0], names=["id", "text", "sentiment", "industry"])
    return rows.replace({"sentiment": {"0": "neutral", "1": "negative"}})


def app_reviews(files: list[Path]) -> pd.DataFrame:
    """Kept for measuring false alarms, so every row is a test row."""
    return pd.concat(
        pd.DataFrame({"text": _lines(path), "sentiment": sentiment, "split": "test"})
        for path, sentiment in zip(files, ("negative", "positive"), strict=True)
    )
