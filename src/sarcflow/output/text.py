"""CSV, TSV and JSON Lines, in UTF-8."""

import logging
from collections.abc import Iterable
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from sarcflow.output.escaping import SUSPECT, defused
from sarcflow.output.layout import as_json, rows, settle, to_arrow

log = logging.getLogger(__name__)


def write_delimited(
    batches: Iterable[pd.DataFrame], stream: IO[bytes], delimiter: str, verbatim: bool
) -> None:
    """Every text is quoted. Unless `verbatim`, none is a formula to a spreadsheet."""
    schema, batches = settle(batches)
    schema = pa.schema((field.name, _plain(field.type)) for field in schema)
    changed = 0
    for number, batch in enumerate(batches):
        table = to_arrow(batch, schema)
        if not verbatim:
            columns, counts = zip(*map(_defused, table.columns), strict=True)
            table = pa.table(list(columns), names=list(map(defused, schema.names)))
            changed += sum(counts)
        text = pa.BufferOutputStream()  # Arrow would hide the cause of a failed write to `stream`
        csv.write_csv(table, text, csv.WriteOptions(include_header=not number, delimiter=delimiter))
        stream.write(text.getvalue())
    if changed:
        log.info(
            f"Cells given a leading ' so that a spreadsheet does not run them: {changed:,}; "
            "set verbatim for the exact text."
        )


def write_json_lines(batches: Iterable[pd.DataFrame], stream: IO[bytes]) -> None:
    for batch in batches:
        names = list(batch.columns)
        lines = (as_json(dict(zip(names, row, strict=True))) + "\n" for row in rows(batch))
        stream.write("".join(lines).encode())


def _defused(column: pa.ChunkedArray) -> tuple[pa.ChunkedArray, int]:
    """The column, and how many of its cells changed."""
    if column.type != pa.string() or not pc.any(pc.match_substring_regex(column, SUSPECT)).as_py():
        return column, 0
    safe = pa.chunked_array([list(map(defused, column.to_pylist()))], pa.string())
    return safe, pc.sum(pc.not_equal(safe, column)).as_py()


def _plain(type: pa.DataType) -> pa.DataType:
    is_number = pa.types.is_integer(type) or pa.types.is_floating(type)
    return type if is_number or pa.types.is_boolean(type) else pa.string()
