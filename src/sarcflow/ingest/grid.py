"""A header and the rows of cells under it, as CSV files and worksheets hold them."""

import itertools
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.ingest.batching import Account, Chunk, batched
from sarcflow.ingest.columns import FIGURE
from sarcflow.ingest.options import Options
from sarcflow.ingest.values import GONE

HEADER_SEARCH_ROWS = 50
MAX_COLUMNS = 2**14

Cells = Sequence[Any]
_ASIDE = re.compile(r"sep=|# ")  # Excel's hint, or a comment
_TOTAL = re.compile(r"\s*(grand |sub-?)?totals?(\s*[:=]\s*\d[\d,.]*( \w+)?|[\s:=\d,.]*)", re.I)
_UNIT = re.compile(r"\s*(\(.{1,20}\)|\[.{1,20}\]|[-%#])\s*")

log = logging.getLogger(__name__)


class Header(NamedTuple):
    position: int
    width: int
    names_text: bool
    doubtful: bool = False  # what is above it could be a title, or could be rows of its table

    def rank(self) -> tuple[bool, bool, int, bool]:
        """A lone cell that says "Feedback" may be a title, so any table beneath outranks it."""
        return not self.doubtful, self.names_text and self.width > 1, self.width, self.names_text


def rows_to_search(options: Options) -> int:
    return max(HEADER_SEARCH_ROWS, options.header_row or 0)


def is_blank(cells: Cells) -> bool:
    return not any(cell is not None and str(cell).strip() for cell in cells)


def shape(cells: Cells) -> str:
    """A letter for each cell up to the last filled one: 9 for a figure, a for words, or a space."""
    return "".join(
        " " if is_blank([cell]) else "9" if FIGURE.fullmatch(str(cell)) else "a" for cell in cells
    ).rstrip()


def is_prose(cells: Cells) -> bool:
    """Whether the row could be a sentence that was split at its commas."""
    return len(cells) > 1 and all(str(cell).startswith(" ") for cell in cells[1:])


def possible_headers(top: list[Cells], options: Options) -> list[Header]:
    """The rows at which, by shape, a table could start: the first, and any under a title."""
    rows = [
        Header(position, len(shape(cells)), options.names_text(cells))
        for position, cells in enumerate(top)
        if not is_blank(cells)
    ]
    if options.header_row:
        return [row for row in rows if row.position == options.header_row - 1]
    while len(rows) > 1 and rows[0].width == 1 and _ASIDE.match(str(top[rows[0].position][0])):
        del rows[0]
    shapes = [
        "a" if is_prose(top[row.position]) and not row.names_text else shape(top[row.position])
        for row in rows
    ]
    possible = rows[:1]
    for i, row in enumerate(rows[1:], 1):
        as_wide = sum(len(top[other.position]) >= row.width for other in rows[i + 1 :])
        if len(shapes[i]) == row.width and as_wide >= len(rows[i + 1 :]) / 2:
            is_set_apart = is_blank(top[row.position - 1])
            verdict = _follows_a_title(shapes[:i], shapes[i], shapes[i + 1 :], is_set_apart)
            if verdict != "no":
                possible.append(row._replace(doubtful=verdict == "perhaps"))
    return possible


def _follows_a_title(
    above: list[str], row: str, below: list[str], is_set_apart: bool
) -> Literal["yes", "perhaps", "no"]:
    """Whether the rows above are no part of a table that `row` heads. All are given as shapes."""
    if "9" in row:
        return "no"
    if max(map(len, above)) < len(row) and (below or is_set_apart):
        return "yes"
    if is_set_apart:
        could_be_rows = set(above[1:]) & set(below) or (len(row) == 1 and above[1:])
        return "perhaps" if could_be_rows or not below else "yes"
    return "no"


def chosen_header(possible: list[Header], options: Options, where: str) -> Header:
    """Names choose only among the rows that shape allows, and never between two tables."""
    if not possible:
        place = f"row {options.header_row}" if options.header_row else "its first rows"
        raise SarcflowError(f"{where} has no header in {place}; set header_row to the header's.")
    best = max(possible, key=Header.rank)
    for other in possible:
        is_rival = not best.names_text or (
            not other.doubtful and (other.width > 1) == (best.width > 1)
        )
        if other != best and other.names_text and is_rival:
            first, second = sorted([other.position + 1, best.position + 1])
            raise SarcflowError(
                f"{where}: the header could be row {first} or row {second}; set header_row."
            )
    return best


def batches(
    header: Cells, rows: Iterable[Cells], options: Options, account: Account, dtype: str
) -> Iterator[Chunk]:
    """`rows` are those under `header`, none blank, and all of its width.

    A row of totals or units stays among the file's own rows, and is empty as a post.
    """
    names = _names(header)
    if len(names) == 1 and not options.names_text(names):
        log.warning(
            f"{names[0][:60]!r} was taken as the header of the only column; if it is a post, "
            "add a header above it."
        )
    rows = iter(rows)
    account.skipped["row under the header"] = sum(
        1 for _ in itertools.islice(rows, options.skip_rows)
    )
    for number, batch in enumerate(batched(rows, characters=_characters)):
        table = pd.DataFrame(batch, columns=names, dtype=dtype)
        is_no_post = pd.Series(map(_holds_totals, batch), table.index, dtype=bool)
        if number == 0 and batch and _holds_units(batch[0]):
            is_no_post[0] = True
        if dtype == "str":  # only a delimited file tells a missing cell from an empty one
            is_no_post |= _is_short_total(table, options)
        account.totals += int(is_no_post.sum())
        yield table, table.mask(is_no_post, axis="index") if is_no_post.any() else table


def _holds_totals(cells: Cells) -> bool:
    """Whether the row starts with a word such as "Total", and has only figures after it."""
    first = next(filter(None, cells), "")
    return bool(_TOTAL.fullmatch(str(first))) and shape(cells).count("a") == 1


def _holds_units(cells: Cells) -> bool:
    filled = [str(cell) for cell in cells if not is_blank([cell])]
    return bool(filled) and all(_UNIT.fullmatch(cell) and cell not in GONE for cell in filled)


def _is_short_total(table: pd.DataFrame, options: Options) -> pd.Series:
    """Whatever it is called, a short row is a total if it has one field or a figure for a text."""
    if not (is_short := table.iloc[:, -1].isna()).any():
        return is_short
    is_total = table.iloc[:, 1].isna()
    for texts in options.candidates("text", table):
        is_total |= is_short & texts.str.fullmatch(FIGURE.pattern)
    return is_total


def _characters(cells: Cells) -> int:
    return len(cells) + sum([len(cell) for cell in cells if type(cell) is str])


def _names(header: Cells) -> list[str]:
    """All different, since other formats need them so. The second `Other` is `Other (2)`."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        given = "" if cell is None else str(cell)
        if not given and given in names:  # one column may go without a name, as an index does
            given = f"column {position}"
        forms = itertools.chain([given], (f"{given} ({use})" for use in itertools.count(2)))
        names[next(form for form in forms if form not in names)] = None
    return list(names)
