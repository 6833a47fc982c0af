"""Where rows go and in which format, checked before any work is done."""

import importlib
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pandas as pd
from xopen import xopen

from sarcflow.errors import SarcflowError
from sarcflow.files import atomic
from sarcflow.ingest.streams import COMPRESSIONS
from sarcflow.output import FORMATS

# Modules are loaded by name, so that writing one format imports no other's library.
_WRITERS = {
    "csv": ("delimited", "write_csv"),
    "tsv": ("delimited", "write_tsv"),
    "jsonl": ("json_lines", "write"),
    "parquet": ("parquet", "write"),
    "xlsx": ("workbook", "write"),
}


class Destination:
    """A file, which appears whole or not at all. With no path, standard output."""

    def __init__(self, path: str | os.PathLike[str] | None, format: str | None = None) -> None:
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
        module, function = _WRITERS[self.format]
        write = getattr(importlib.import_module(f"sarcflow.output.{module}"), function)
        with self.open() as stream:
            write(batches, stream)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.path is None:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        else:
            with atomic(self.path.resolve()) as draft, xopen(draft, "wb", threads=0) as stream:
                yield stream


def _suffix(path: Path) -> str:
    plain = path.with_suffix("") if path.suffix in COMPRESSIONS else path
    return plain.suffix.lower().removeprefix(".")
