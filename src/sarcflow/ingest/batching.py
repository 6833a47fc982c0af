"""What readers share: their rows come a batch at a time, so memory does not grow with the file."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field

import pandas as pd

BATCH_ROWS = 10_000
BATCH_CHARACTERS = 2**21

# The rows as they came, and the same rows with the columns that `Columns` chooses from.
Chunk = tuple[pd.DataFrame, pd.DataFrame]


@dataclass
class Account:
    """What a reader chose, and what it passed over, by a noun such as "blank row"."""

    part: str | None = None  # of the file, such as "sheet 'May'", where the reader chose one
    platform: str | None = None  # whose export it is, if the reader worked out the columns itself
    skipped: Counter[str] = field(default_factory=Counter)
    totals: int = 0  # rows that were kept, but not as posts


# A reader yields its batches, then returns its account.
Batches = Generator[Chunk, None, Account]


def batched[Row](
    rows: Iterable[Row], size: int = BATCH_ROWS, characters: Callable[[Row], int] | None = None
) -> Iterator[list[Row]]:
    """At least one batch, so that a file with no rows still gives its columns."""
    batch: list[Row] = []
    held, is_first = 0, True
    for row in rows:
        batch.append(row)
        held += characters(row) if characters else 0
        if len(batch) == size or held >= BATCH_CHARACTERS:
            yield batch
            batch, held, is_first = [], 0, False
    if batch or is_first:
        yield batch


def as_they_are(tables: Iterable[pd.DataFrame]) -> Iterator[Chunk]:
    return ((table, table) for table in tables)
