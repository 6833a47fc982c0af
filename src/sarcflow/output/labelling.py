"""A workbook to fill in: a row for each post, and a yes/no list in its last column."""

import textwrap
from collections.abc import Collection
from typing import IO, Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.dimensions import RowDimension

from sarcflow.errors import SarcflowError
from sarcflow.output.layout import rows
from sarcflow.output.workbook import MAX_CHARACTERS, text_cell

_WIDTHS = {"id": 21, "parent": 50, "text": 80}
_OTHER_WIDTH = 14
_LINE, _PADDING, _TALLEST = 15, 6, 409  # in points
_WRAPPED = Alignment(wrap_text=True, vertical="top")
_RULED = Border(bottom=Side("thin", color="DDE2E8"))
_HEADER, _PARENT = Font("Calibri", 11, bold=True), Font("Calibri", 11, color="5B6675")
_TO_FILL = PatternFill("solid", fgColor="FFF6D5")


class _Refitting(RowDimension):
    """A row with a first height, for programs that fit none on opening, but not a fixed one."""

    customHeight = False


def write_form(table: pd.DataFrame, hidden: Collection[str], stream: IO[bytes]) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("posts")
    for number, name in enumerate(table, 1):
        column = sheet.column_dimensions[get_column_letter(number)]
        column.width, column.hidden = _WIDTHS.get(name, _OTHER_WIDTH), name in hidden
    answers, last_row = get_column_letter(table.shape[1]), len(table) + 1
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{answers}{last_row}"
    sheet.data_validations.append(_yes_or_no(f"{answers}2:{answers}{last_row}"))

    header = [_cell(sheet, name, wrapped=False) for name in table]
    for cell in header:
        cell.font = _HEADER
    sheet.append(header)
    for number, values in enumerate(rows(table), 2):
        row = dict(zip(table, values, strict=True))
        sheet.row_dimensions[number] = _Refitting(sheet, number, ht=_height(row))
        cells = {name: _cell(sheet, value, name not in hidden) for name, value in row.items()}
        if "parent" in cells:
            cells["parent"].font = _PARENT
        cells[table.columns[-1]].fill = _TO_FILL
        sheet.append(list(cells.values()))
    book.save(stream)


def _height(row: dict[str, Any]) -> int:
    lines = (
        sum(len(textwrap.wrap(line, width)) or 1 for line in str(row.get(name)).splitlines())
        for name, width in _WIDTHS.items()
    )
    return min(_LINE * max(lines) + _PADDING, _TALLEST)


def _cell(sheet: Any, value: object, wrapped: bool) -> Any:
    cell = _text_cell(sheet, value) if isinstance(value, str) else WriteOnlyCell(sheet, value)
    cell.border = _RULED
    if wrapped:
        cell.alignment = _WRAPPED
    return cell


def _text_cell(sheet: Any, text: str) -> Any:
    """A text that no cell holds is cut, since its start is enough to judge it by."""
    try:
        return text_cell(sheet, text[:MAX_CHARACTERS], 0)
    except SarcflowError:  # its control characters, which take seven each, did not fit
        return text_cell(sheet, text[: MAX_CHARACTERS // 7], 0)


def _yes_or_no(cells: str) -> DataValidation:
    return DataValidation(
        type="list",
        formula1='"yes,no"',
        sqref=cells,
        allow_blank=True,
        showErrorMessage=True,
        error="Choose yes or no.",
        showInputMessage=True,
        prompt="Is the text sarcastic? Work down from the top, and give your best guess for each.",
    )
