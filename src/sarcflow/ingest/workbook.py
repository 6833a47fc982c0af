"""Excel workbooks: the one sheet that holds posts."""

import io
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from sarcflow.errors import SarcflowError, suggestion
from sarcflow.ingest import grid
from sarcflow.ingest.batching import HEADER_SEARCH_ROWS, Chunk, as_they_are
from sarcflow.ingest.options import Options
from sarcflow.ingest.streams import open_bytes


def batches(path: Path, options: Options) -> Iterator[Chunk]:
    name, (header, *rows) = _table(_sheets(path, options.sheet), options, path)
    return as_they_are(grid.tables(header, rows, f"{path}, sheet '{name}'", "object"))


def _sheets(path: Path, chosen: str | None) -> dict[str, list[grid.Values]]:
    with open_bytes(path) as stream:
        content = stream.read()
    try:
        # openpyxl gives either formulas' results or the formulas, so the file is opened twice.
        shown, typed = (
            openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=results)
            for results in (True, False)
        )
        sheets = {
            sheet.title: _rows(sheet, typed[sheet.title])
            for sheet in shown.worksheets
            if (sheet.title == chosen if chosen else sheet.sheet_state == "visible")
        }
    except Exception as error:  # the zip, the XML and openpyxl each have exceptions of their own
        raise SarcflowError(
            f"{path} is corrupt, locked or not a workbook ({error}); save it again as .xlsx."
        ) from None
    if chosen and not sheets:
        raise SarcflowError(
            f"{path} has no sheet '{chosen}'. {suggestion(chosen, shown.sheetnames)}"
        )
    return sheets


def _rows(shown: Any, typed: Any) -> list[grid.Values]:
    for sheet in (shown, typed):
        sheet.reset_dimensions()  # some programs understate them, which would lose rows
    rows = [list(map(_value, *cells)) for cells in zip(shown.rows, typed.values, strict=True)]
    columns = itertools.zip_longest(*filter(grid.filled, rows))
    return list(zip(*filter(grid.filled, columns), strict=True))


def _value(cell: Any, typed: object) -> object:
    if cell.value is None and cell.data_type == "n":
        return typed  # a formula with no result is a post such as "=) nice", saved by a script
    return unescape(cell.value) if isinstance(cell.value, str) else cell.value


def _table(
    sheets: dict[str, list[grid.Values]], options: Options, path: Path
) -> tuple[str, list[grid.Values]]:
    """The sheet that has a text column, and its rows from the header down."""
    tops = {name: rows[:HEADER_SEARCH_ROWS] for name, rows in sheets.items()}
    found = {
        name: sheets[name][position:]
        for name, top in tops.items()
        if (position := grid.header_position(top, options)) is not None
    }
    if not found:
        raise grid.no_header(itertools.chain(*tops.values()), options, str(path))
    if len(found) > 1:
        names = ", ".join(map(repr, found))
        raise SarcflowError(f"{path} has posts on the sheets {names}; set sheet to one of them.")
    return found.popitem()
