"""Reading back what `predict` wrote."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sarcflow.api.data import Data, batches_of, files_of, name_of, source_of
from sarcflow.api.scoring import FLAG, SCORE, TAGGED
from sarcflow.errors import SarcflowError, suggestion
from sarcflow.ingest.batching import Chunk
from sarcflow.ingest.values import strings

_TRUE, _FALSE = ("true", "1", "1.0"), ("false", "0", "0.0")


class Scored:
    """A scored file or table, whose added columns have `prefix` before their names."""

    def __init__(self, data: Data, prefix: str, reading: Mapping[str, Any]) -> None:
        self.name, self._data, self._prefix = name_of(data), data, prefix
        self._source = source_of(data, {**reading, "ignore_labels": True})
        self._names: set[str] = set()

    def files(self) -> list[Path]:
        return files_of(self._data, self._source)

    def batches(self, quiet: bool = False) -> Iterator[Chunk]:
        """The rows as they came, and as posts with a `score`, `flagged` and `evidence`.

        The evidence is the score, or 1 for a post that its author marked. Both are missing for a
        row that has no score. Each batch is indexed by its rows' numbers, from 1.
        """
        done = 0
        for chunk in batches_of(self._data, self._source, quiet):
            index = pd.RangeIndex(done + 1, done + 1 + len(chunk[0]))
            rows, posts = (table.set_axis(index) for table in chunk)
            done += len(rows)
            scores = self._scores(rows)
            flagged, tagged = (self._truths(rows, name) & scores.notna() for name in (FLAG, TAGGED))
            yield rows, posts.assign(score=scores, flagged=flagged, evidence=scores.mask(tagged, 1))

    def column(self, rows: pd.DataFrame, name: str) -> pd.Series:
        """One of the file's own columns as text, missing where it is blank."""
        names = list(map(str, rows.columns))
        if name not in names and name in self._names:  # a key of JSON may come and go
            return pd.Series(None, rows.index, "str")
        if name not in names:
            raise SarcflowError(f"{self.name} has no column '{name}'. {suggestion(name, names)}")
        self._names.add(name)
        return strings(rows.iloc[:, names.index(name)]).str.strip().replace("", None)

    def _scores(self, rows: pd.DataFrame) -> pd.Series:
        if self._prefix + SCORE not in rows:
            raise SarcflowError(
                f"{self.name} has no column '{self._prefix + SCORE}'; give a file that `sarcflow "
                "predict` wrote, and set prefix if you gave it one."
            )
        written = self.column(rows, self._prefix + SCORE)
        scores = numbers(written)
        self._check(written, scores.between(0, 1), SCORE, "from 0 to 1")
        return scores

    def _truths(self, rows: pd.DataFrame, name: str) -> pd.Series:
        written = self.column(rows, self._prefix + name).str.lower()
        self._check(written, written.isin(_TRUE + _FALSE), name, "true or false")
        return written.isin(_TRUE)

    def _check(self, written: pd.Series, valid: pd.Series, name: str, expected: str) -> None:
        for row, value in written[written.notna() & ~valid][:1].items():
            raise SarcflowError(
                f"{self.name}, row {row}: {self._prefix + name} is {value[:40]!r}, which is not "
                f"{expected}; score the posts again."
            )


def numbers(written: pd.Series) -> pd.Series:
    """Missing for what is no number. A spreadsheet saves a decimal comma in many countries."""
    return pd.to_numeric(written.str.replace(",", "."), errors="coerce").astype(float)


def fingerprints(posts: pd.DataFrame) -> np.ndarray:
    """Each scored post's text and score as one number, which sorting or re-saving leaves alone."""
    texts = pd.util.hash_array(posts["text"].to_numpy(object), categorize=False)
    return texts ^ (posts["score"].to_numpy() * 1000).round().astype(np.uint64)
