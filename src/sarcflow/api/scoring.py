"""The three columns that prediction adds."""

import numpy as np
import pandas as pd

from sarcflow.models.detector import Detector
from sarcflow.preprocess.clean import Clean
from sarcflow.preprocess.marks import Marks

SCORE, TAGGED, FLAG = "sarcasm_score", "self_tagged", "predicted_sarcastic"


def verdicts(detector: Detector, posts: pd.DataFrame, threshold: float) -> pd.DataFrame:
    """An author's own mark settles the prediction, though the score never sees it."""
    scores = np.full(len(posts), np.nan)
    if (written := has_text(posts).to_numpy()).any():
        scores[written] = detector.score(posts[written].reset_index(drop=True))
    tagged = np.fromiter(map(marks_of(detector).self_tagged, posts["text"].tolist()), bool)
    return pd.DataFrame({SCORE: scores, TAGGED: tagged, FLAG: tagged | (scores >= threshold)})


def has_text(posts: pd.DataFrame) -> "pd.Series[bool]":
    return posts["text"].str.strip() != ""


def marks_of(detector: Detector) -> Marks:
    clean = detector.steps["clean"]
    assert isinstance(clean, Clean)
    return clean.marks
