"""A detector as its users meet it: their own rows in, the same rows with scores out."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from sarcflow.api import explanation, shipped
from sarcflow.api.data import Data, source_of
from sarcflow.api.scoring import FLAG, SCORE, verdicts
from sarcflow.errors import SarcflowError
from sarcflow.ingest.batching import Chunk
from sarcflow.ingest.columns import Columns
from sarcflow.models.detector import Detector
from sarcflow.output.destination import Destination

log = logging.getLogger(__name__)


def load(folder: str | os.PathLike[str], device: str = "auto") -> "Predictor":
    """Open `"starter"`, `"starter-large"`, or a detector that training or the workflow saved."""
    return Predictor(Detector.load(shipped.folder_of(folder), device))


class Predictor:
    """Scores, evaluates and explains with `detector`. A `threshold` overrides its own."""

    def __init__(self, detector: Detector) -> None:
        self.detector = detector

    def __repr__(self) -> str:
        known = self.detector.trained_on
        return f"{self.detector.name}, trained on {known['posts']:,} posts from {known['source']}"

    def predict(
        self,
        posts: str | Iterable[str | None] | pd.DataFrame,
        *,
        threshold: float | None = None,
        prefix: str = "",
        **columns: str,
    ) -> pd.DataFrame:
        """A row for each post, plus `sarcasm_score`, `self_tagged` and `predicted_sarcastic`.

        `prefix` goes before those names. `columns` are choices such as `text_column="Review"`.
        """
        if not isinstance(posts, pd.DataFrame):
            posts = pd.Series(posts if isinstance(posts, str | pd.Series) else list(posts))
            posts = posts.to_frame("text")
        table = Columns.checked(columns | {"ignore_labels": True}, "").to_posts(posts)
        return self._with_verdicts(posts, table, self._threshold(threshold), prefix)

    def predict_file(
        self,
        data: Data,
        output: str | os.PathLike[str] | None = None,
        *,
        to: str | None = None,
        threshold: float | None = None,
        prefix: str = "",
        **reading: Any,
    ) -> None:
        """Stream the scored rows to `output` or standard output, as its suffix or `to` says."""
        destination = Destination(output, to)
        source = source_of(data, reading | {"ignore_labels": True})
        batches: Iterable[Chunk]
        if isinstance(data, pd.DataFrame):
            batches = [(data, source.to_posts(data))]
        else:
            destination.protect(source.files())
            batches = source.batches()
        threshold = self._threshold(threshold)
        counts: Counter[str] = Counter()
        destination.write(self._scored(batches, threshold, prefix, counts))
        if empty := counts["posts"] - counts[SCORE]:
            log.warning(f"Rows with no text, and so no score: {empty:,}.")
        log.info(
            f"Flagged {counts[FLAG]:,} of {counts['posts']:,} posts "
            f"({counts[FLAG] / max(counts['posts'], 1):.1%}) at threshold {threshold:.4g} "
            f"with {self}."
        )

    def evaluate(
        self, data: Data, *, threshold: float | None = None, **reading: Any
    ) -> dict[str, Any]:
        """Metrics on `data`'s test rows; without a split, on rows that training did not use."""
        from sarcflow.api.evaluation import evaluate  # scoring should not wait for its imports

        return evaluate(self.detector, data, reading, self._threshold(threshold))

    def explain(
        self, text: str, *, threshold: float | None = None, **context: str
    ) -> dict[str, Any]:
        """One post's verdict and what led to it. `context` is its author, forum and parent."""
        row = pd.DataFrame({"text": text, **context}, index=[0], dtype=object)
        post = Columns.checked({f"{name}_column": name for name in row}, "").to_posts(row)
        threshold = self._threshold(threshold)
        verdict = verdicts(self.detector, post, threshold)
        if verdict[SCORE].isna().all():
            raise SarcflowError("The text is empty, so it has no score to explain; give a post.")
        reasons = explanation.explain(self.detector, post)
        return verdict.to_dict("records")[0] | {"threshold": threshold} | reasons

    def _threshold(self, given: float | None) -> float:
        if given is not None and not 0 <= given <= 1:
            raise SarcflowError(f"The threshold {given} is not a score; give one from 0 to 1.")
        return self.detector.threshold if given is None else given

    def _with_verdicts(
        self, rows: pd.DataFrame, posts: pd.DataFrame, threshold: float, prefix: str
    ) -> pd.DataFrame:
        added = verdicts(self.detector, posts, threshold).add_prefix(prefix)
        for name in added.columns.intersection(rows.columns):
            raise SarcflowError(
                f"The input already has a column '{name}'; rename it, or set prefix to give the "
                "new columns other names."
            )
        return rows.assign(**{name: column.to_numpy() for name, column in added.items()})

    def _scored(
        self, batches: Iterable[Chunk], threshold: float, prefix: str, counts: Counter[str]
    ) -> Iterator[pd.DataFrame]:
        from tqdm import tqdm

        with tqdm(desc="scoring", unit=" posts", leave=False, disable=None) as progress:
            for rows, posts in batches:
                scored = self._with_verdicts(rows, posts, threshold, prefix)
                counts["posts"] += len(scored)
                counts[SCORE] += scored[prefix + SCORE].count()
                counts[FLAG] += scored[prefix + FLAG].sum()
                progress.update(len(scored))
                yield scored
