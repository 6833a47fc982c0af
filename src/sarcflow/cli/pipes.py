"""Standard input and other pipes, which readers cannot take: they read a file's start twice."""

import logging
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from sarcflow.errors import SarcflowError

STANDARD_INPUT = Path("/dev/stdin")


@contextmanager
def as_file(data: str) -> Iterator[str]:
    """`data` itself, or a temporary copy if it is a pipe or "-"."""
    if data != "-" and not Path(data).is_fifo():
        yield data
        return
    if data == "-" and sys.stdin.isatty():
        raise SarcflowError(
            "There are no posts to read; name a file, give --text, or pipe them in."
        )
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "standard input" if data == "-" else Path(data).name)
        with (
            nullcontext(sys.stdin.buffer) if data == "-" else Path(data).open("rb") as pipe,
            copy.open("wb") as file,
        ):
            shutil.copyfileobj(pipe, file)
        with _named_plainly(copy):
            yield str(copy)


@contextmanager
def _named_plainly(copy: Path) -> Iterator[None]:
    """Keep the temporary folder out of messages."""

    def rename(record: logging.LogRecord) -> bool:
        record.msg, record.args = record.getMessage().replace(str(copy), copy.name), ()
        return True

    handlers = list(logging.getLogger("sarcflow").handlers)
    for handler in handlers:
        handler.addFilter(rename)
    try:
        yield
    except SarcflowError as error:
        raise SarcflowError(str(error).replace(str(copy), copy.name)) from None
    finally:
        for handler in handlers:
            handler.removeFilter(rename)
