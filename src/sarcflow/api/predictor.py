"""A detector as its users meet it: their own rows in, the same rows with scores out."""

import logging
import os
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from sarcflow.api import explanation, shipped
from sarcflow.api.data import Data, source_of
from sarcflow.api.scoring import NO_TEXT, Tally, unscored, verdicts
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
        tally = Tally(self.detector)
        scored = self._with_verdicts(posts, table, self._threshold(threshold), prefix, tally)
        tally.warn()
        return scored

    def predict_file(
        self,
        data: Data,
        output: str | os.PathLike[str] | None = None,
        *,
        to: str | None = None,
        threshold: float | None = None,
        prefix: str = "",
        verbatim: bool = False,
        **reading: Any,
    ) -> None:
        """Stream the scored rows to `output` or standard output, as its suffix or `to` says.

        Without `verbatim`, a CSV or TSV cell that would be a formula gets a leading apostrophe.
        """
        destination = Destination(output, to, verbatim)
        source = source_of(data, reading | {"ignore_labels": True})
        batches: Iterable[Chunk]
        if isinstance(data, pd.DataFrame):
            batches = [(data, source.to_posts(data))]
        else:
            destination.protect(source.files())
            batches = source.batches()
        threshold = self._threshold(threshold)
        tally = Tally(self.detector)
        destination.write(self._scored(batches, threshold, prefix, tally))
        tally.warn()
        log.info(
            f"Flagged {tally.flagged:,} of {tally.judged:,} posts "
            f"({tally.flagged / max(tally.judged, 1):.1%}) at threshold {threshold:.4g} "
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
        if (why_not := unscored(self.detector, post)).notna().any():
            cause = "is empty" if why_not[0] == NO_TEXT else f"gets no score ({why_not[0]})"
            raise SarcflowError(f"The text {cause}, so there is nothing to explain; give another.")
        verdict = verdicts(self.detector, post, threshold, why_not)
        reasons = explanation.explain(self.detector, post)
        return verdict.to_dict("records")[0] | {"threshold": threshold} | reasons

    def _threshold(self, given: float | None) -> float:
        if given is not None and not 0 <= given <= 1:
            raise SarcflowError(f"The threshold {given} is not a score; give one from 0 to 1.")
        return self.detector.threshold if given is None else given

    def _with_verdicts(
        self, rows: pd.DataFrame, posts: pd.DataFrame, threshold: float, prefix: str, tally: Tally
    ) -> pd.DataFrame:
        why_not = unscored(self.detector, posts)
        added = verdicts(self.detector, posts, threshold, why_not)
        tally.add(posts, added, why_not)
        added = added.add_prefix(prefix)
        for name in added.columns.intersection(rows.columns):
            raise SarcflowError(
                f"The input already has a column '{name}'; rename it, or set prefix to give the "
                "new columns other names."
            )
        return rows.assign(**{name: column.to_numpy() for name, column in added.items()})

    def _scored(
        self, batches: Iterable[Chunk], threshold: float, prefix: str, tally: Tally
    ) -> Iterator[pd.DataFrame]:
        from tqdm import tqdm

        with tqdm(desc="scoring", unit=" posts", leave=False, disable=None) as progress:
            for rows, posts in batches:
                yield self._with_verdicts(rows, posts, threshold, prefix, tally)
                progress.update(len(rows))
