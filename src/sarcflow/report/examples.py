"""Posts that show a model at work: its surest mistakes, and Table 5's attention weights."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from sarcflow.posts import read_posts
from sarcflow.report.folds import confusion
from sarcflow.report.runs import Run

# These bound the page's size, whatever the test set's.
MOST = 20  # mistakes of each kind, for each model and dataset
_LONGEST = {"text": 400, "parent": 160}  # characters
_SHORTEST = 6  # words; in fewer, attention has little to choose from
_TABLE_6 = ["model", "preset", "dataset", "mistake", "score", "threshold", "id", "parent", "text"]


class Errors(NamedTuple):
    # Sincere then sarcastic: a row for each label, a column for each answer.
    matrix: list[list[int]]
    mistakes: list[dict[str, Any]]


def errors_of(predictions: pd.DataFrame, posts: pd.DataFrame) -> Errors:
    surest = surest_mistakes(predictions, MOST)[["id", "mistake", "score", "threshold"]]
    shown = surest.merge(posts[["id", *_LONGEST]], on="id")
    for column, longest in _LONGEST.items():
        texts = shown[column].fillna("")
        shown[column] = texts.where(texts.str.len() <= longest, texts.str[:longest] + "…")
    matrix = confusion(predictions).astype(int).reshape(2, 2)
    return Errors(matrix.tolist(), shown.to_dict("records"))


def mistakes(runs: list[Run], splits: Mapping[str, Path], most: int, preset: str) -> pd.DataFrame:
    """Table 6: each run's most confident mistakes of both kinds."""
    parts = [
        surest_mistakes(_scored_posts(run, splits), most).assign(
            model=run.model, dataset=run.dataset
        )
        for run in runs
    ]
    return pd.concat(parts or [pd.DataFrame()]).assign(preset=preset).reindex(columns=_TABLE_6)


def surest_mistakes(rows: pd.DataFrame, most: int) -> pd.DataFrame:
    """The surest false alarms and then misses, with their kind as `mistake`."""
    wrong = rows[rows["predicted"] != rows["label"].astype(bool)]
    alarms = wrong[wrong["predicted"]].nlargest(most, "score").assign(mistake="false alarm")
    misses = wrong[~wrong["predicted"]].nsmallest(most, "score").assign(mistake="missed")
    return pd.concat([alarms, misses])


def attention(run: Run, splits: Mapping[str, Path], most: int) -> list[dict[str, Any]]:
    """Table 5: the sarcastic comments that CSDM is surest of, with each word's weight."""
    from sarcflow.models.detector import Detector

    detector: Any = Detector.load(run.folder / "detector", device="cpu")
    posts = _scored_posts(run, splits).fillna({"parent": ""})
    long_enough = posts["text"].str.split().str.len() >= _SHORTEST
    surest = posts[(posts["label"] == 1) & long_enough].nlargest(most, "score")
    weights = detector.model.word_weights(detector.features(surest))
    return [
        {"parent": post.parent, "words": words, "score": post.score}
        for post, words in zip(surest.itertuples(), weights, strict=True)
    ]


def _scored_posts(run: Run, splits: Mapping[str, Path]) -> pd.DataFrame:
    scored = run.predictions()[["id", "score", "threshold", "predicted"]]
    return read_posts(splits[run.dataset]).merge(scored, on="id")
