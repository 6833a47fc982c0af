"""CSV and TSV with a header row, and plain text with one post a line."""

import csv
import io
import itertools
import logging
import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.ingest import grid, streams
from sarcflow.ingest.batching import Account, Batches, as_they_are, batched
from sarcflow.ingest.options import Options

_DELIMITERS = "\t;,|"  # ties go to the first: a column's name may hold a comma, but hardly a tab
_NO_DELIMITER = "\uffff"  # a noncharacter: in a table of one column, commas are text
_TOP_CHARACTERS = 2**18
_SETTLE_QUOTES = "set quoted to false if they are rows, or to true if they are one text"

log = logging.getLogger(__name__)


class _Layout(NamedTuple):
    """A file's first rows as one delimiter splits them."""

    delimiter: str
    top: list[grid.Cells]
    headers: list[grid.Header]


def batches(path: Path, options: Options) -> Batches:
    layout, account = _layout(path, options), Account()
    header = grid.chosen_header(layout.headers, options, str(path))
    names = layout.top[header.position]
    if len(names) > grid.MAX_COLUMNS:
        raise SarcflowError(f"{path} has more than {grid.MAX_COLUMNS:,} columns, the limit.")
    records, dialect = _Records(path, options), _dialect(layout.delimiter, options)
    titles = itertools.islice(records.read(**dialect), header.position)
    account.skipped["row above the header"] = sum(1 for _ in titles)
    if len(names) == 1:
        dialect["delimiter"] = _NO_DELIMITER
    rows = _rows(records, dialect | {"skipinitialspace": grid.is_prose(names)}, options, account)
    yield from grid.batches(next(rows), rows, options, account, "str")
    return account


def line_batches(path: Path, options: Options) -> Batches:
    account = Account()

    def texts() -> Iterator[str]:
        for line in streams.lines(path, options.encoding):
            if line.isspace():
                account.skipped["blank line"] += 1
            else:
                yield line.rstrip("\r\n")

    parts = batched(texts(), characters=len)
    yield from as_they_are(pd.DataFrame({"text": part}, dtype="str") for part in parts)
    return account


def is_table(path: Path, options: Options) -> bool:
    """For a file whose name does not tell a table from plain lines."""
    if options.text_column or options.delimiter or options.header_row:
        return True
    layout = _layout(path, options)
    if not layout.headers:
        return False
    header = max(layout.headers, key=grid.Header.rank)
    if header.width == 1:
        return header.names_text and header == layout.headers[0]
    rows = [row for row in layout.top[header.position :] if not grid.is_blank(row)]
    is_regular = sum(len(row) == len(rows[0]) for row in rows[1:]) > (len(rows) - 1) / 2
    if layout.delimiter == "\t":  # prose has commas, but no tabs
        return header.names_text or is_regular
    if header.names_text:
        return is_regular or not grid.is_prose(rows[0])
    heads_figures = all(("9" in grid.shape(row)) == bool(i) for i, row in enumerate(rows[:4]))
    return is_regular and heads_figures and not grid.is_prose(rows[0])


def _layout(path: Path, options: Options) -> _Layout:
    """The delimiter under which the file's top looks most like a table."""
    csv.field_size_limit(max(csv.field_size_limit(), streams.MAX_ROW_LENGTH))
    with streams.open_text(path, options.encoding) as text:
        start = text.read(_TOP_CHARACTERS)
    layouts = []
    for delimiter in options.delimiter or _DELIMITERS:
        reader = csv.reader(io.StringIO(start, newline=""), **_dialect(delimiter, options))
        rows = itertools.islice(reader, grid.rows_to_search(options))
        top: list[grid.Cells] = [row[: grid.MAX_COLUMNS + 1] for row in rows]
        layouts.append(_Layout(delimiter, top, grid.possible_headers(top, options)))
    return max(layouts, key=lambda one: max(map(grid.Header.rank, one.headers), default=()))


def _dialect(delimiter: str, options: Options) -> dict[str, Any]:
    quoting = csv.QUOTE_NONE if options.quoted is False else csv.QUOTE_MINIMAL
    return {"delimiter": delimiter, "quoting": quoting}


class _Records:
    """A file's rows, and the lines that the latest was made of."""

    def __init__(self, path: Path, options: Options) -> None:
        self.path, self.number = path, 1  # of the latest row's first line
        self.lines: list[str] = []
        self._unread = streams.lines(path, options.encoding)
        self._again: deque[str] = deque()

    def read(self, **dialect: Any) -> Iterator[list[str]]:
        """The rows from here on."""
        while True:
            self._move_on()
            try:
                for cells in csv.reader(self._feed(), **dialect):
                    yield cells
                    self._move_on()
                return
            except csv.Error as error:
                if dialect["delimiter"] != _NO_DELIMITER:
                    raise self.refusal(
                        f"a quotation mark is unmatched ({error}); mend the line, or set quoted "
                        "to false if the file does not quote texts"
                    ) from None
            # With no fields to tell apart, a line that is not well quoted is simply the text.
            self._again.extendleft(reversed(self.lines[1:]))
            del self.lines[1:]
            yield [self.lines[0].rstrip("\r\n")]

    def refusal(self, cause: str) -> SarcflowError:
        return SarcflowError(f"{self.path}, line {self.number}: {cause}.")

    def _move_on(self) -> None:
        self.number += len(self.lines)
        self.lines, self._held = [], 0

    def _feed(self) -> Iterator[str]:
        while line := self._again.popleft() if self._again else next(self._unread, ""):
            self.lines.append(line)
            self._held += len(line)
            if self._held > streams.MAX_ROW_LENGTH:
                raise streams.row_too_long(self.path, self.number)
            yield line


def _rows(
    records: _Records, dialect: dict[str, Any], options: Options, account: Account
) -> Iterator[grid.Cells]:
    """The header, then each row that is not blank, with None for the cells that it lacks."""
    rows = records.read(strict=True, **dialect)
    yield (header := next(rows))
    width, named = len(header), len(grid.shape(header))
    if options.quoted is None and width == 1:
        rows = _evenly_quoted(rows, records)
    short, first_short = 0, 0
    for cells in rows:
        if len(records.lines) > 1 and options.quoted is None and width > 1:
            _check_quotes(records, width, dialect["delimiter"])
        # A lone "" is how writers keep an empty post in a table of one column.
        if not "".join(cells).strip() and (width > 1 or cells != [""]):
            account.skipped["blank row"] += 1
        elif cells == header and named > 1:  # as files that were joined have
            account.skipped["repeat of the header"] += 1
        elif len(cells) == width:
            yield cells
        elif any(cells[width:]):
            raise records.refusal(
                f"the header has {width} fields, this {len(cells)}; quote a text that holds a "
                "delimiter, or set header_row if the header is not the row that was taken"
            )
        else:
            if len(cells) < named:
                short, first_short = short + 1, first_short or records.number
            missing = None if len(cells) < named else ""
            yield [*cells, *[missing] * width][:width]
    if short:
        log.warning(
            f"{records.path} has rows with fewer fields than its header: {short:,}, the first at "
            f"line {first_short}. They were kept."
        )


def _check_quotes(records: _Records, width: int, delimiter: str) -> None:
    """Two stray quotation marks make valid CSV of the whole rows between them."""
    between = re.escape(delimiter) + ("" if delimiter == "\t" else "(?! )")
    rows = [re.split(between, line.rstrip("\r\n")) for line in records.lines if line.strip()]
    # Texts hold commas, so such lines must also start alike, or be alike if they have only one.
    compared = 0 if delimiter == "\t" else 2 if width == 2 else 1
    shapes = {grid.shape(row[:compared]) for row in rows}
    if len(rows) > 1 and len(shapes) == 1 and all(len(row) == width for row in rows):
        raise records.refusal(
            f"quotation marks join {len(rows)} lines that each look like a row; {_SETTLE_QUOTES}"
        )


def _evenly_quoted(rows: Iterator[list[str]], records: _Records) -> Iterator[list[str]]:
    """In one column any line looks like a row, so only the rest of the file can raise a doubt.

    A program that quotes a text of several lines also quotes each text that has a quotation mark.
    """
    joined = bare = 0  # the first line of each kind
    for cells in rows:
        if len(records.lines) > 1:
            joined = joined or records.number
        elif cells and '"' in cells[0] and cells[0].strip() == records.lines[0].strip():
            bare = bare or records.number
        if joined and bare:
            raise SarcflowError(
                f"{records.path}, line {joined}: quotation marks join several lines, though on "
                f"line {bare} they are part of the text; {_SETTLE_QUOTES}."
            )
        yield cells
