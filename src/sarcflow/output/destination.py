"""Where rows go and in which format, checked before any work is done."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pandas as pd
from xopen import xopen

from sarcflow.errors import SarcflowError
from sarcflow.files import atomic
from sarcflow.ingest.streams import COMPRESSIONS
from sarcflow.output import FORMATS, text
from sarcflow.output.escaping import printable
from sarcflow.output.layout import settle, to_arrow


class Destination:
    """A file, which appears whole or not at all. With no path, standard output.

    With `verbatim`, no text is altered for the sake of a spreadsheet or a terminal.
    """

    def __init__(
        self, path: str | os.PathLike[str] | None, format: str | None = None, verbatim: bool = False
    ) -> None:
        self.verbatim = verbatim
        self.path = None if path in (None, "-") else Path(str(path)).expanduser()
        self.format = format or (_suffix(self.path) if self.path else "csv")
        if self.format not in FORMATS:
            raise SarcflowError(
                f"'{format or self.path}' names no format that can be written; end the output's "
                f"name in one of .{', .'.join(FORMATS)}."
            )
        if self.path and self.path.exists() and not self.path.is_file():
            raise SarcflowError(f"{self.path} is a folder or a device; name a file to write.")

    def protect(self, inputs: Iterable[Path]) -> None:
        """Refuse to write over one of `inputs`, under any name."""
        if self.path and self.path.exists() and any(map(self.path.samefile, inputs)):
            raise SarcflowError(f"{self.path} is the input itself; choose another name to write.")

    def write(self, batches: Iterable[pd.DataFrame]) -> None:
        batches = map(_with_distinct_names, batches)
        with self.open() as stream:
            if self.format == "xlsx":
                from sarcflow.output import workbook  # openpyxl is slow to load

                workbook.write(batches, stream)
            elif self.format == "parquet":
                _write_parquet(batches, stream)
            elif self.format == "jsonl":
                text.write_json_lines(batches, stream)
            else:
                delimiter = "," if self.format == "csv" else "\t"
                text.write_delimited(batches, stream, delimiter, self.verbatim)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.path is None:
            is_shown = sys.stdout.isatty() and not self.verbatim
            yield _Terminal() if is_shown else sys.stdout.buffer
            sys.stdout.buffer.flush()
        else:
            with atomic(self.path.resolve()) as draft, xopen(draft, "wb", threads=0) as stream:
                yield stream


class _Terminal(io.BytesIO):
    """Standard output, with control characters spelled out. Each write holds whole rows."""

    def write(self, data: Any) -> int:
        sys.stdout.buffer.write(printable(bytes(data).decode(errors="replace")).encode())
        return len(data)


def _with_distinct_names(batch: pd.DataFrame) -> pd.DataFrame:
    """Parquet and a DataFrame can repeat a name, but JSON would keep only one of the columns."""
    if len(repeated := batch.columns[batch.columns.duplicated()]):
        raise SarcflowError(f"The input has two columns named {repeated[0]!r}; rename one.")
    return batch


def _write_parquet(batches: Iterable[pd.DataFrame], stream: IO[bytes]) -> None:
    import pyarrow.parquet as pq

    schema, batches = settle(batches)
    with pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_table(to_arrow(batch, schema))


def _suffix(path: Path) -> str:
    plain = path.with_suffix("") if path.suffix in COMPRESSIONS else path
    return plain.suffix.lower().removeprefix(".")
