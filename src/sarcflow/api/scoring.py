"""The three columns that prediction adds, and the rows that get no score."""

import logging
from collections import Counter

import numpy as np
import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.evaluation.texts import has_text, is_too_long
from sarcflow.ingest.batching import batched
from sarcflow.ingest.values import MAX_POST_LENGTH
from sarcflow.models.detector import Detector
from sarcflow.preprocess.language import in_another_language

SCORE, TAGGED, FLAG = "sarcasm_score", "self_tagged", "predicted_sarcastic"

log = logging.getLogger(__name__)


class Scoring:
    """Gives batches of posts their verdicts, and counts what became of them."""

    def __init__(self, detector: Detector, threshold: float | None) -> None:
        self.detector, self.threshold = detector, checked_threshold(threshold)
        self.judged = self.flagged = 0  # by a score, or by the author's own mark
        self.thresholds_used: set[float] = set()
        self.unscored: Counter[str] = Counter()  # by reason
        # A detector from before languages were recorded could know any, so it scores all.
        self._languages: list[str] | None = detector.trained_on.get("languages")
        self._not_english = 0

    def verdicts(self, posts: pd.DataFrame) -> pd.DataFrame:
        """An author's own mark settles the prediction, though the score never sees it."""
        lengths = posts["text"].str.len() + posts["parent"].str.len().fillna(0)
        scores, flags = np.full(len(posts), np.nan), np.zeros(len(posts), bool)
        scorable = np.flatnonzero(self._scorable(posts)).tolist()
        for rows in filter(None, batched(scorable, characters=lengths.tolist().__getitem__)):
            part = posts.iloc[rows].reset_index(drop=True)
            cuts = self.detector.thresholds(part) if self.threshold is None else [self.threshold]
            scores[rows] = self.detector.score(part)
            flags[rows] = scores[rows] >= cuts
            self.thresholds_used.update(np.unique(cuts).tolist())
        tagged = np.fromiter(map(self.detector.marks.self_tagged, posts["text"].tolist()), bool)
        self.judged += int((tagged | ~np.isnan(scores)).sum())
        self.flagged += int((tagged | flags).sum())
        return pd.DataFrame({SCORE: scores, TAGGED: tagged, FLAG: tagged | flags})

    def warn(self) -> None:
        if self.unscored:
            counts = (f"{count:,} ({reason})" for reason, count in self.unscored.items())
            log.warning(f"Rows with no score: {', '.join(counts)}.")
        if self._not_english:
            log.warning(
                f"Posts that are not in English: {self._not_english:,}. They were scored, because "
                "this detector does not record its language; train it again to have that checked."
            )

    def _scorable(self, posts: pd.DataFrame) -> pd.Series:
        reasons = {
            "no text": ~has_text(posts),
            f"over {MAX_POST_LENGTH:,} characters": is_too_long(posts),
        }
        if self._languages is None:
            self._not_english += int(in_another_language(posts["text"], ["en"]).sum())
        elif self._languages:
            reason = f"in a language other than {' or '.join(self._languages)}"
            reasons[reason] = in_another_language(posts["text"], self._languages)
        scorable = pd.Series(True, posts.index)
        for reason, rows in reasons.items():
            self.unscored += Counter({reason: int((scorable & rows).sum())})
            scorable &= ~rows
        return scorable


def verdicts(
    detector: Detector, posts: pd.DataFrame, threshold: float | None = None
) -> pd.DataFrame:
    """For one table, with a warning of the rows that got no score."""
    scoring = Scoring(detector, threshold)
    found = scoring.verdicts(posts)
    scoring.warn()
    return found


def with_verdicts(rows: pd.DataFrame, found: pd.DataFrame, prefix: str = "") -> pd.DataFrame:
    added = found.add_prefix(prefix)
    for name in added.columns.intersection(rows.columns):
        raise SarcflowError(
            f"The input already has a column '{name}'; rename it, or set prefix to give the "
            "new columns other names."
        )
    return rows.assign(**{name: column.to_numpy() for name, column in added.items()})


def checked_threshold(given: float | None) -> float | None:
    if given is not None and not 0 <= given <= 1:
        raise SarcflowError(f"The threshold {given} is not a score; give one from 0 to 1.")
    return given
