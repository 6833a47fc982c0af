"""Opening a data file, compressed or not, so that whatever is wrong with it gets one message."""

import codecs
import functools
import io
import logging
import re
import zipfile
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO, TextIO

import chardet
from xopen import xopen

from sarcflow.errors import SarcflowError

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
SAMPLE_BYTES = 2**20
MAX_ROW_LENGTH = 2**23  # characters in a line, a CSV row or a JSON object
# What editors and spreadsheets save English in. A wider choice makes short files a lottery.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_say_once = functools.cache(logging.getLogger(__name__).warning)
_BAD_BYTE = re.compile(r"[\udc80-\udcff]")
_WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype\s+html|html|head|\?xml)\b", re.IGNORECASE)


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """The file's bytes, decompressed if it is gzip, bzip2, xz, zstd, or a zip of one file."""
    with ExitStack() as stack:
        with _blaming(path):
            if is_zip(path):
                archive = stack.enter_context(open_zip(path))
                unpacked = archive.open(_only_member(archive, path))
            else:  # the guard hides the file's name, so xopen goes by its content
                stream = _guarded(stack.enter_context(path.open("rb")), path)
                unpacked = xopen(stream, "rb", threads=0)
            stream = _guarded(stack.enter_context(unpacked), path)
            _check_start(stream, path)
        yield stream


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextIO]:
    """The file's text with its line ends as they are. Its start shows the encoding.

    Where the user vouches for an `encoding`, a byte that does not fit it becomes U+FFFD.
    """
    errors = "replace" if encoding else "strict"
    encoding = encoding or _encoding(path)
    try:
        with _decoded(path, encoding, errors) as text:
            yield text
    except UnicodeError:
        raise SarcflowError(
            f"{path}, line {_undecodable_line(path, encoding)} is not {encoding} text; mend it, or "
            f"set encoding to the right one, or to {encoding} to have bad bytes read as U+FFFD."
        ) from None


def lines(path: Path, encoding: str | None = None) -> Generator[str]:
    """The file's lines with their ends. One that is too long is refused before it is held."""
    with open_text(path, encoding) as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_LENGTH + 1), ""), 1):
            if len(line) > MAX_ROW_LENGTH:
                raise row_too_long(path, number)
            yield line


def row_too_long(path: Path, line: int) -> SarcflowError:
    return SarcflowError(
        f"{path}, line {line} starts a row of more than {MAX_ROW_LENGTH:,} characters, which is "
        "the limit; remove it, or save the file with one post a line."
    )


def data_name(path: Path) -> Path:
    """The name of what the file holds: `posts.csv` for `posts.csv.gz` or a zip of `posts.csv`."""
    if is_zip(path):
        with open_zip(path) as archive:
            return Path(Path(_only_member(archive, path)).name)
    return Path(path.stem if path.suffix.lower() in COMPRESSIONS else path.name)


def stored(path: Path) -> Path | None:
    """The file that holds `path`'s data, compressed or not, if there is one."""
    plain = path.with_suffix("") if path.suffix in COMPRESSIONS else path
    forms = [path, *(plain.with_name(plain.name + suffix) for suffix in ("", *COMPRESSIONS))]
    return next(filter(Path.is_file, forms), None)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"  # by name, since a workbook is a zip inside


@contextmanager
def open_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    with ExitStack() as stack:
        with _blaming(path):
            stream = _guarded(stack.enter_context(path.open("rb")), path)
            _check_start(stream, path)
            archive = stack.enter_context(zipfile.ZipFile(stream))
        yield archive


@contextmanager
def _decoded(path: Path, encoding: str, errors: str) -> Iterator[TextIO]:
    with open_bytes(path) as stream:
        try:
            # Plain utf-8 would leave a byte-order mark in the first name.
            codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
            text = io.TextIOWrapper(stream, codec, errors, newline="")
        except LookupError:
            raise SarcflowError(f"'{encoding}' is not an encoding; try utf-8 or cp1252.") from None
        yield text


def _encoding(path: Path) -> str:
    with open_bytes(path) as stream:
        sample = stream.read(SAMPLE_BYTES) + stream.readline(SAMPLE_BYTES)  # no half character
    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS)["encoding"]
    if found is None and b"\0" in sample:
        raise SarcflowError(
            f"{path} holds binary data, not text; give it its proper suffix, or fetch it again."
        )
    # One bad byte must not turn the good UTF-8 around it into Windows-1252.
    if (
        found == "Windows-1252"
        and not sample.isascii()
        and sample.decode(errors="ignore").isascii()
    ):
        _say_once(f"{path} is not UTF-8 and was read as Windows-1252; set encoding if it is not.")
        return found
    return "utf-8" if found in (None, "ascii", "Windows-1252") else found


def _undecodable_line(path: Path, encoding: str) -> int:
    number = 1
    with suppress(UnicodeError), _decoded(path, encoding, "surrogateescape") as text:
        while (part := text.readline(SAMPLE_BYTES)) and not _BAD_BYTE.search(part):
            number += part.endswith(("\n", "\r"))
    return number


def _only_member(archive: zipfile.ZipFile, path: Path) -> str:
    names = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX/", name)]
    if len(names) != 1:
        raise SarcflowError(f"{path} holds {len(names)} files, not one; unzip it first.")
    return names[0]


def _check_start(stream: io.BufferedReader, path: Path) -> None:
    if not (start := stream.peek()):
        raise SarcflowError(f"{path} is empty; save or download it again.")
    if _WEB_PAGE.match(start):
        raise SarcflowError(
            f"{path} is an HTML or XML page, not data, as a failed download leaves; "
            "delete it and fetch the file again."
        )


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except SarcflowError:
        raise
    except FileNotFoundError:
        raise SarcflowError(f"{path} does not exist; check the path.") from None
    except (PermissionError, IsADirectoryError, NotADirectoryError) as error:
        raise SarcflowError(f"{path} cannot be opened: {error.strerror}.") from None
    except Exception as error:  # each decompressor has exceptions of its own
        raise SarcflowError(
            f"{path} is truncated or corrupt ({error}); download or copy it again."
        ) from None


def _guarded(stream: IO[bytes], path: Path) -> io.BufferedReader:
    return io.BufferedReader(_Guard(stream, path), buffer_size=2**16)


class _Guard(io.RawIOBase):
    """Blames the file for a read that fails, and for nothing that the caller does in between."""

    def __init__(self, stream: Any, path: Path) -> None:
        self._stream, self._path = stream, path

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _blaming(self._path):
            return self._stream.readinto(buffer)

    def seekable(self) -> bool:
        return self._stream.seekable()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def close(self) -> None:
        """Leave the stream open: `open_bytes` closes it."""
