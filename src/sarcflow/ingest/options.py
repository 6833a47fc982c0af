"""How to read a file, where its name and content do not settle it."""

import csv
from typing import Annotated, Literal

from pydantic import StringConstraints

from sarcflow.ingest.columns import Columns

DELIMITERS = ",;\t|"

# Each is the name of its reader's module.
Format = Literal[
    "collected",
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
    quoted: bool = True  # false for a TSV whose quotation marks are all part of its texts
    sheet: str | None = None


def header_names(line: str, delimiter: str | None = None) -> list[str]:
    """The names in a line if it were a header, whichever of the delimiters it uses."""
    delimiters = delimiter or DELIMITERS
    uniform = line[: csv.field_size_limit()].translate(dict.fromkeys(map(ord, delimiters), "\t"))
    return next(csv.reader(uniform.splitlines(), delimiter="\t", skipinitialspace=True), [])
