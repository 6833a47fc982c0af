"""A detector as its users meet it: their own rows in, the same rows with scores out."""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from sarcflow.api import explanation
from sarcflow.api.data import Data, batches_of, files_of, source_of
from sarcflow.api.scoring import Scoring, checked_threshold, verdicts, with_verdicts
from sarcflow.errors import SarcflowError
from sarcflow.ingest.batching import Chunk
from sarcflow.ingest.columns import Columns
from sarcflow.models import shipped
from sarcflow.models.detector import Detector
from sarcflow.output.destination import Destination
from sarcflow.registry import add_models

log = logging.getLogger(__name__)


def load(
    folder: str | os.PathLike[str],
    device: str = "auto",
    model_file: str | os.PathLike[str] | None = None,
) -> Predictor:
    """Open `"starter"`, `"starter-large"`, or a detector that training or the workflow saved.

    `model_file` is the Python file of a model that is not built in.
    """
    if model_file:
        add_models(Path(model_file).expanduser())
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
        return with_verdicts(posts, verdicts(self.detector, table, threshold), prefix)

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
        destination.protect(files_of(data, source))
        scoring = Scoring(self.detector, threshold)
        destination.write(_scored(batches_of(data, source), scoring, prefix))
        scoring.warn()
        used = sorted(scoring.thresholds_used) or [threshold or self.detector.threshold]
        log.info(
            f"Flagged {scoring.flagged:,} of {scoring.judged:,} posts "
            f"({scoring.flagged / max(scoring.judged, 1):.1%}) at threshold "
            f"{' or '.join(f'{cut:.4g}' for cut in used)} with {self}."
        )

    def evaluate(
        self, data: Data, *, threshold: float | None = None, **reading: Any
    ) -> dict[str, Any]:
        """Metrics on `data`'s test rows; without a split, on rows that training did not use."""
        from sarcflow.api.evaluation import evaluate  # scoring should not wait for its imports

        return evaluate(self.detector, data, reading, checked_threshold(threshold))

    def explain(
        self, text: str, *, threshold: float | None = None, **context: str
    ) -> dict[str, Any]:
        """One post's verdict and what led to it. `context` is its author, forum and parent."""
        row = pd.DataFrame({"text": text, **context}, index=[0], dtype=object)
        post = Columns.checked({f"{name}_column": name for name in row}, "").to_posts(row)
        scoring = Scoring(self.detector, threshold)
        [verdict] = scoring.verdicts(post).to_dict("records")
        for reason in scoring.unscored:
            cause = reason.replace("no text", "empty")
            raise SarcflowError(
                f"The text is {cause}, so it has no score to explain; give another."
            )
        [used] = scoring.thresholds_used
        return verdict | {"threshold": used} | explanation.explain(self.detector, post)


def _scored(batches: Iterable[Chunk], scoring: Scoring, prefix: str) -> Iterator[pd.DataFrame]:
    from tqdm import tqdm

    with tqdm(desc="scoring", unit=" posts", leave=False, disable=None) as progress:
        for rows, posts in batches:
            yield with_verdicts(rows, scoring.verdicts(posts), prefix)
            progress.update(len(rows))
