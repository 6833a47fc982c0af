"""The objects in a JSON file: one after another, or in an array."""

import json
import logging
import re
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.ingest.batching import Account, Chunk, batched
from sarcflow.ingest.streams import MAX_ROW_LENGTH, open_text, row_too_long

MAX_NESTING = 100  # tweets reach about 10

Record = dict[str, Any]
_READ_AHEAD, _LOOK_AHEAD = 2**18, 2**10
_TOO_DEEP = f"nests deeper than the limit of {MAX_NESTING}"
_SPACE, _COMMA, _ARRAY_END = map(re.compile, (r"\s*", ",", r"\];?"))
# An array's start, perhaps as a Twitter archive has it: `window.YTD.tweets.part0 = [`.
_ARRAY = re.compile(r"(window\.YTD\.[\w.]+\s*=\s*)?\[")
_KEY = re.compile(r'[{,]\s*"([^"]*)"\s*:')
_ARRAY_OF_OBJECTS, _OBJECT_END = re.compile(r"\[(?=\s*\{)"), re.compile("}")
_MOST_WRAPPER_KEYS = 100
_ESCAPES = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(?P<half>\\ud[89a-f]..)", re.IGNORECASE)
_decode = json.JSONDecoder().raw_decode

log = logging.getLogger(__name__)


class Sized(NamedTuple):
    record: Record
    characters: int


def records(path: Path, encoding: str | None, stream: Account | None = None) -> Generator[Sized]:
    """A `stream` that was stopped ends in half a line, which is left out and accounted for."""
    with open_text(path, encoding) as text:
        scanner = _Scanner(text, path)
        if scanner.skip(_ARRAY):
            yield from scanner.array()
        elif scanner.is_on_a_long_object():
            yield from scanner.wrapped_arrays()
        while scanner.next_character():
            try:
                yield scanner.record()
            except SarcflowError:
                if stream is None or not scanner.is_on_a_cut_line():
                    raise
                log.warning(f"{path}, line {scanner.line} is cut off, and was left out.")
                stream.skipped["cut-off line"] += 1
                return


def paired_tables(rows: Iterable[tuple[Record, Record, int]]) -> Iterator[Chunk]:
    """From each object, the post that a platform's reader made of it, and the object's length."""
    for batch in batched(rows, characters=lambda row: row[2] + len(str(row[1].get("parent")))):
        yield table([own for own, *_ in batch]), table([own | post for own, post, _ in batch])


def table(rows: list[Record]) -> pd.DataFrame:
    """Values keep their JSON types, so that a long id does not pass through a float."""
    if not rows:
        return pd.DataFrame(columns=["text"])
    names = dict.fromkeys(name for row in rows for name in row)
    columns = {name: [row.get(name) for row in rows] for name in names}
    return pd.DataFrame(columns, pd.RangeIndex(len(rows)), dtype=object)


class _Scanner:
    """Parses one object after another, and holds little more of the file than that one."""

    def __init__(self, text: TextIO, path: Path) -> None:
        self.line = 1
        self._text, self._path = text, path
        self._held, self._at = "", 0

    def next_character(self) -> str:
        """After any white space. It holds enough beyond that to match a key against."""
        while True:
            self._pass(_SPACE.match(self._held, self._at))
            if self._at + _LOOK_AHEAD < len(self._held) or not self._read_more():
                return self._held[self._at : self._at + 1]

    def skip(self, pattern: re.Pattern[str]) -> bool:
        self.next_character()
        return self._pass(pattern.match(self._held, self._at))

    def array(self) -> Iterator[Sized]:
        more = self.next_character() != "]"
        while more:
            self.next_character()
            yield self.record()
            more = self.skip(_COMMA)
        if not self.skip(_ARRAY_END):
            raise self._refusal("is not valid JSON (a comma or the closing ] is missing)")

    def is_on_a_long_object(self) -> bool:
        try:
            self._parse()
        except SarcflowError:  # any other fault is met again, and reported, by `record`
            return len(self._held) - self._at >= MAX_ROW_LENGTH
        return False

    def wrapped_arrays(self) -> Iterator[Sized]:
        """A wrapper that is too long to hold, as a wrapper for each of its rows."""
        too_long, has_rows = row_too_long(self._path, self.line), False
        for _ in range(_MOST_WRAPPER_KEYS):
            self.next_character()
            if not (key := _KEY.match(self._held, self._at)):
                break
            self._pass(key)
            if self.skip(_ARRAY_OF_OBJECTS):
                has_rows = True
                yield from (Sized({key[1]: [row]}, size) for row, size in self.array())
            else:
                self._pass_to(self._parse()[1])
        if not (has_rows and self.skip(_OBJECT_END)):
            raise too_long

    def record(self) -> Sized:
        value, end = self._parse()
        source = self._held[self._at : end]
        if not isinstance(value, dict):
            raise SarcflowError(
                f"{self._path}, line {self.line} holds {str(value)[:40]!r}, not an object; "
                'write each post as {"text": "..."}.'
            )
        if source.count("{") + source.count("[") > MAX_NESTING and _too_deep(value):
            raise self._refusal(_TOO_DEEP)
        if "\\ud" in source or "\\uD" in source:  # half a surrogate pair is JSON, but is not text
            value = json.loads(_ESCAPES.sub(self._whole, source))
        self._pass_to(end)
        return Sized(value, len(source))

    def is_on_a_cut_line(self) -> bool:
        rest = self._held[self._at :]
        is_last = "\n" not in rest and not self._text.read(1)
        return self.line > 1 and is_last and not rest.rstrip().endswith("}")

    def _parse(self) -> tuple[Any, int]:
        while True:
            try:
                return _decode(self._held, self._at)
            except RecursionError:
                raise self._refusal(_TOO_DEEP) from None
            except ValueError as error:
                fault = getattr(error, "pos", self._at)
                cause = getattr(error, "msg", str(error))
            # No token spans lines, so more text cannot mend a fault that has a line end after it.
            if self._held.find("\n", fault) >= 0 or not self._read_more():
                later = self._held.count("\n", self._at, fault)
                place = f", seen at line {self.line + later}" if later else ""
                raise self._refusal(f"is not valid JSON ({cause}{place})")

    def _read_more(self) -> bool:
        held = len(self._held) - self._at
        if held >= MAX_ROW_LENGTH:
            raise row_too_long(self._path, self.line)
        more = self._text.read(min(max(_READ_AHEAD, held), MAX_ROW_LENGTH - held))
        if more:
            self._held, self._at = self._held[self._at :] + more, 0
        return bool(more)

    def _pass(self, found: re.Match[str] | None) -> bool:
        if found:
            self._pass_to(found.end())
        return bool(found)

    def _pass_to(self, end: int) -> None:
        self.line += self._held.count("\n", self._at, end)
        self._at = end

    def _whole(self, escape: re.Match[str]) -> str:
        if not escape["half"]:
            return escape[0]
        log.warning(f"{self._path}, line {self.line} holds half an emoji, now U+FFFD.")
        return r"\ufffd"

    def _refusal(self, cause: str) -> SarcflowError:
        return SarcflowError(f"{self._path}, line {self.line} {cause}; mend or remove it.")


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True
