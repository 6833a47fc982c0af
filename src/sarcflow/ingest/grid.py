"""A header and the rows of cells under it, as CSV files and worksheets hold them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.ingest.batching import batched
from sarcflow.ingest.columns import Columns

Values = Sequence[Any]


def filled(cells: Values) -> list[str]:
    return [str(cell) for cell in cells if cell is not None and str(cell).strip()]


def header_position(top: Iterable[Values], columns: Columns) -> int | None:
    """Which of a table's first rows is its header: the first that names a text column."""
    widest = 0
    for position, names in enumerate(map(filled, top)):
        fields = columns.fields(names)
        if "text" in fields:
            # `7,comment,Nice` is a row of a table whose header has none of the usual names.
            under_a_header = widest >= max(2, len(names) - any(map(str.isdigit, names)))
            if not under_a_header or len(fields) > 1 or columns.text_column:
                return position
        widest = max(widest, len(names))
    return None


def no_header(top: Iterable[Values], columns: Columns, where: str) -> SarcflowError:
    likeliest = max(map(filled, top), key=lambda names: min(len(names), 2), default=[])
    return columns.missing("text", likeliest, where)


def tables(
    header: Values, rows: Iterable[Values], where: str, dtype: str
) -> Iterator[pd.DataFrame]:
    names = _names(header, where)
    return (pd.DataFrame(batch, columns=names, dtype=dtype) for batch in batched(rows))


def _names(header: Values, where: str) -> list[str]:
    names = ["" if cell is None else str(cell) for cell in header]
    # One column may go without a name, as an index does; more could not be told apart.
    for position in [i for i, name in enumerate(names) if not name][1:]:
        names[position] = f"column {position + 1}"
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise SarcflowError(f"{where} has {count} columns named '{name}'; rename all but one.")
    return names
