"""An Excel workbook of one sheet, in which a text is never a formula."""

import itertools
import re
from collections.abc import Iterable
from contextlib import closing
from datetime import date, time, timedelta
from typing import IO, Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from sarcflow.errors import SarcflowError
from sarcflow.output.layout import as_text, rows, settle

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 2**20, 2**14, 2**15 - 1

# What XML would lose or refuse, and an underscore that would be taken for the start of an escape.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write(batches: Iterable[pd.DataFrame], stream: IO[bytes]) -> None:
    schema, batches = settle(batches)
    if len(schema) > MAX_COLUMNS:
        raise _too_much(f"{MAX_COLUMNS:,} columns")
    book = Workbook(write_only=True)
    with closing(book.create_sheet("posts")) as sheet:
        sheet.freeze_panes = "A2"
        for number, row in enumerate(itertools.chain([schema.names], _all_rows(batches))):
            if number == MAX_ROWS:
                raise _too_much(f"{MAX_ROWS - 1:,} rows under its header")
            sheet.append([_cell(sheet, value, number) for value in row])
    book.save(stream)


def _all_rows(batches: Iterable[pd.DataFrame]) -> Iterable[Iterable[Any]]:
    return itertools.chain.from_iterable(map(rows, batches))


def _cell(sheet: Any, value: Any, row: int) -> Any:
    if value is None or _has_a_cell_type(value):
        return value
    return text_cell(sheet, as_text(value) or "", row)


def text_cell(sheet: Any, text: str, row: int) -> Any:
    text = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    if len(text) > MAX_CHARACTERS:
        raise _too_much(f"{MAX_CHARACTERS:,} characters in a cell, and row {row} has more")
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"  # openpyxl takes "=1+1" for a formula, and "#N/A" for an error
    return cell


def _has_a_cell_type(value: Any) -> bool:
    if isinstance(value, int | float):
        return abs(value) < 10**15  # Excel keeps 15 digits, so a longer id must be text
    return isinstance(value, date | time | timedelta) and not getattr(value, "tzinfo", None)


def _too_much(limit: str) -> SarcflowError:
    return SarcflowError(f"A worksheet holds at most {limit}; write .csv or .parquet instead.")
