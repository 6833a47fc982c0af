"""Workbooks: the one sheet that holds posts."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from sarcflow.errors import SarcflowError, suggestion
from sarcflow.ingest import grid
from sarcflow.ingest.batching import Account, Batches
from sarcflow.ingest.options import Options
from sarcflow.ingest.streams import open_bytes

MAX_BYTES = 2**29  # unpacked. A workbook is held whole.

# Its name, whether it is visible, and its rows, which are not read until they are asked for.
_Sheet = tuple[str, bool, Iterable[grid.Cells]]


def batches(path: Path, options: Options) -> Batches:
    sheets = _sheets(path, options.sheet)
    name = _sheet_with_posts(sheets, options, path)
    rows, where = sheets[name], f"{path}, sheet {name!r}"
    header = grid.chosen_header(_possible_headers(rows, options), options, where).position
    table = _trimmed(rows[header:])
    account = Account(part=f"sheet {name!r}")
    account.skipped["row above the header"] = header
    account.skipped["blank row"] = len(rows) - header - len(table)
    account.skipped["other sheet"] = len(sheets) - 1
    yield from grid.batches(table[0], table[1:], options, account, "object")
    return account


def _sheets(path: Path, chosen: str | None) -> dict[str, list[grid.Cells]]:
    """The rows of the chosen sheet, or of each visible one that has any."""
    names, sheets = [], {}
    try:
        for name, visible, rows in _open(path):
            names.append(name)
            if name == chosen if chosen else visible:
                sheets[name] = list(rows)
    except SarcflowError, MemoryError:
        raise
    except Exception as error:  # the zip, the XML and each library have exceptions of their own
        raise SarcflowError(
            f"{path} is corrupt, locked or not a workbook ({error}); save it again as .xlsx."
        ) from None
    if chosen and not sheets:
        raise SarcflowError(f"{path} has no sheet '{chosen}'. {suggestion(chosen, names)}")
    for rows in sheets.values():
        while rows and grid.is_blank(rows[-1]):
            rows.pop()
    return {name: rows for name, rows in sheets.items() if rows}


def _open(path: Path) -> Iterator[_Sheet]:
    content, parts = io.BytesIO(), []
    with open_bytes(path) as stream:
        while content.tell() <= MAX_BYTES and content.write(stream.read(2**20)):
            pass
    size = content.tell()
    if zipfile.is_zipfile(content):
        parts = zipfile.ZipFile(content).infolist()
    if max(size, sum(part.file_size for part in parts)) > MAX_BYTES:
        raise SarcflowError(
            f"{path} unpacks to more than {MAX_BYTES // 2**20} MB, the limit for a workbook; "
            "save its sheet as CSV."
        )
    content.seek(0)
    is_xlsx = any(part.filename == "xl/workbook.xml" for part in parts)
    return _xlsx_sheets(content) if is_xlsx else _other_sheets(content)


def _xlsx_sheets(content: io.BytesIO) -> Iterator[_Sheet]:
    """Not by calamine, which would empty a post such as "=) nice" that a script saved."""
    import openpyxl
    from openpyxl.utils.escape import unescape

    def value(cell: Any, typed: object) -> object:
        if cell.value is None and cell.data_type == "n":
            return typed  # a formula with no result
        return unescape(cell.value) if isinstance(cell.value, str) else cell.value

    # openpyxl gives either formulas' results or the formulas, so the file is opened twice.
    shown, typed = (
        openpyxl.load_workbook(content, read_only=True, data_only=results).worksheets
        for results in (True, False)
    )
    for sheet, twin in zip(shown, typed, strict=True):
        sheet.reset_dimensions()  # some programs understate them, which would lose rows
        twin.reset_dimensions()
        rows = (
            list(map(value, *cells, strict=True))
            for cells in zip(sheet.rows, twin.values, strict=True)
        )
        yield sheet.title, sheet.sheet_state == "visible", rows


def _other_sheets(content: io.BytesIO) -> Iterator[_Sheet]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    def value(cell: object) -> object:
        if isinstance(cell, float) and cell.is_integer():  # these formats have no integers
            return int(cell)
        return None if cell == "" else cell

    book = CalamineWorkbook.from_filelike(content)
    for sheet in book.sheets_metadata:
        found = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
        rows = (list(map(value, row)) for row in found.to_python(skip_empty_area=False))
        yield sheet.name, sheet.visible == SheetVisibleEnum.Visible, rows


def _sheet_with_posts(sheets: dict[str, list[grid.Cells]], options: Options, path: Path) -> str:
    """The only sheet that names a text column, unless a longer one could hold the posts."""
    named = [
        name
        for name, rows in sheets.items()
        if any(header.names_text for header in _possible_headers(rows, options))
    ]
    if not sheets:
        raise SarcflowError(f"{path} has no visible sheet with anything on it; set sheet.")
    sizes = {name: sum(not grid.is_blank(row) for row in rows) for name, rows in sheets.items()}
    longest = max(sheets, key=lambda name: (sizes[name], name in named))
    rivals = named if named and options.text_column else list(dict.fromkeys([*named, longest]))
    if len(rivals) > 1:
        names = ", ".join(map(repr, rivals))
        raise SarcflowError(f"{path} could have posts on the sheets {names}; set sheet to one.")
    return rivals[0]


def _possible_headers(rows: list[grid.Cells], options: Options) -> list[grid.Header]:
    top = rows[: grid.rows_to_search(options)]
    return grid.possible_headers(_in_used_columns(top), options)


def _trimmed(rows: list[grid.Cells]) -> list[grid.Cells]:
    return _in_used_columns([row for row in rows if not grid.is_blank(row)])


def _in_used_columns(rows: list[grid.Cells]) -> list[grid.Cells]:
    used = sorted({i for row in rows for i, cell in enumerate(row) if not grid.is_blank([cell])})
    return [[row[i] if i < len(row) else None for i in used] for row in rows]
