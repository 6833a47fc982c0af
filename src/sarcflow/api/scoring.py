"""The three columns that prediction adds, and the rows that get no score."""

import logging
from collections import Counter

import numpy as np
import pandas as pd

from sarcflow.ingest.batching import batched
from sarcflow.ingest.values import GONE, MAX_POST_LENGTH
from sarcflow.models.detector import Detector
from sarcflow.preprocess.clean import Clean
from sarcflow.preprocess.language import in_another_language
from sarcflow.preprocess.marks import Marks

SCORE, TAGGED, FLAG = "sarcasm_score", "self_tagged", "predicted_sarcastic"
NO_TEXT, TOO_LONG, FOREIGN = "no text", f"over {MAX_POST_LENGTH:,} characters", "another language"

log = logging.getLogger(__name__)


class Tally:
    """What became of the rows so far."""

    def __init__(self, detector: Detector) -> None:
        self.languages = known_languages(detector)
        self.judged = self.flagged = 0  # by a score, or by the author's own mark
        self._unscored: Counter[str] = Counter()
        self._not_english = 0

    def add(self, posts: pd.DataFrame, verdicts: pd.DataFrame, why_not: pd.Series) -> None:
        self.judged += int((verdicts[SCORE].notna() | verdicts[TAGGED]).sum())
        self.flagged += int(verdicts[FLAG].sum())
        self._unscored.update(why_not.dropna())
        if self.languages is None:
            self._not_english += int(in_another_language(posts["text"], ["en"]).sum())

    def warn(self) -> None:
        if self._unscored:
            names = {FOREIGN: f"{FOREIGN} than {' or '.join(self.languages or [])}"}
            counts = (f"{n:,} ({names.get(why, why)})" for why, n in self._unscored.items())
            log.warning(f"Rows with no score: {', '.join(counts)}.")
        if self._not_english:
            log.warning(
                f"Posts that are not in English: {self._not_english:,}. They were scored, because "
                "this detector does not record its language; train it again to have that checked."
            )


def verdicts(
    detector: Detector, posts: pd.DataFrame, threshold: float, why_not: pd.Series | None = None
) -> pd.DataFrame:
    """An author's own mark settles the prediction, though the score never sees it.

    `why_not` is `unscored`'s answer, for a caller that has it already.
    """
    why_not = unscored(detector, posts) if why_not is None else why_not
    scores, lengths = np.full(len(posts), np.nan), _lengths(posts).sum(axis="columns").tolist()
    for rows in batched(np.flatnonzero(why_not.isna()).tolist(), characters=lengths.__getitem__):
        if rows:
            scores[rows] = detector.score(posts.iloc[rows].reset_index(drop=True))
    tagged = np.fromiter(map(marks_of(detector).self_tagged, posts["text"].tolist()), bool)
    return pd.DataFrame({SCORE: scores, TAGGED: tagged, FLAG: tagged | (scores >= threshold)})


def unscored(detector: Detector, posts: pd.DataFrame) -> "pd.Series[str]":
    """Why each post gets no score; a gap for those that get one."""
    reasons = pd.Series(None, posts.index, dtype="str")
    if languages := known_languages(detector):
        reasons[in_another_language(posts["text"], languages)] = FOREIGN
    reasons[_lengths(posts).max(axis="columns") > MAX_POST_LENGTH] = TOO_LONG
    reasons[~has_text(posts)] = NO_TEXT
    return reasons


def known_languages(detector: Detector) -> list[str] | None:
    """None for a detector from before languages were recorded. It could know any."""
    return detector.trained_on.get("languages")


def has_text(posts: pd.DataFrame) -> "pd.Series[bool]":
    return ~posts["text"].str.strip().isin(["", *GONE])


def _lengths(posts: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: posts[name].str.len() for name in ("text", "parent")}).fillna(0)


def marks_of(detector: Detector) -> Marks:
    clean = detector.steps["clean"]
    assert isinstance(clean, Clean)
    return clean.marks
