"""How to read a file, where its name and content do not settle it."""

from typing import Annotated, Literal

from pydantic import NonNegativeInt, StringConstraints

from sarcflow.ingest.columns import Columns
from sarcflow.settings import Count

Format = Literal[
    "delimited",
    "ghosh",
    "isarcasmeval",
    "json_lines",
    "lines",
    "parquet",
    "pushshift",
    "sarc",
    "twitter",
    "workbook",
]


class Options(Columns):
    format: Format | None = None
    encoding: str | None = None
    delimiter: Annotated[str, StringConstraints(pattern=r'^[^\w"\r\n]$')] | None = None
    # False where quotation marks are all part of the texts. True trusts even doubtful ones.
    quoted: bool | None = None
    sheet: str | None = None
    header_row: Count | None = None  # as a spreadsheet numbers it
    skip_rows: NonNegativeInt = 0  # under the header, as a survey's question wordings are
