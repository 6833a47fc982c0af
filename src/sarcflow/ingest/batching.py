"""What readers share: their rows come a batch at a time, so memory does not grow with the file."""

import itertools
from collections.abc import Iterable, Iterator
from typing import TypeVar

import pandas as pd

BATCH_ROWS = 10_000
HEADER_SEARCH_ROWS = 50

# The rows as they came, and the same rows with the columns that `Columns` chooses from.
Chunk = tuple[pd.DataFrame, pd.DataFrame]
Row = TypeVar("Row")


def batched(rows: Iterable[Row], size: int = BATCH_ROWS) -> Iterator[list[Row]]:
    """At least one batch, so that a file with no rows still gives its columns."""
    rows = iter(rows)
    yield list(itertools.islice(rows, size))
    while batch := list(itertools.islice(rows, size)):
        yield batch


def as_they_are(tables: Iterable[pd.DataFrame]) -> Iterator[Chunk]:
    return ((table, table) for table in tables)
