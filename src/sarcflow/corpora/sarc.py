"""SARC 2.0's own layout: files of `ancestors|responses|labels` ids, and comments.json."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.ingest.batching import Chunk, as_they_are, batched
from sarcflow.ingest.options import Options
from sarcflow.ingest.streams import MAX_ROW_LENGTH, lines, open_text

CHUNK_CHARACTERS = 2**18  # small enough that a chunk's entries stay in the processor's cache

_COLUMNS = ["id", "text", "author", "forum", "label", "parent", "thread", "pair", "split"]
_LINE = re.compile(r"([^|]+)\|([^|]+)\|\s*([01](?:\s+[01])*)\s*")
# The comma between two entries. No string can hold this, as its quotation marks would be escaped.
_BETWEEN_ENTRIES = re.compile(r'\}\s*(,)\s*"[^"\\]+"\s*:\s*\{')


class _Line(NamedTuple):
    number: int
    ancestors: list[str]
    responses: list[str]
    labels: list[str]


class _Comment(NamedTuple):
    text: str
    author: str | None
    forum: str | None


def batches_of_all(files: list[Path], options: Options) -> Iterator[Chunk]:
    comments_path, *splits = files
    # The split files are read twice, which costs less than holding their lines.
    needed = {
        id
        for path in splits
        for line in _lines(path, options)
        for id in (*line.ancestors[-1:], *line.responses)
    }
    comments = _comments(comments_path, needed, options)
    rows = (row for path in splits for row in _rows(path, comments, comments_path, options))
    return as_they_are(
        pd.DataFrame(batch, columns=_COLUMNS, dtype=object) for batch in batched(rows)
    )


def _lines(path: Path, options: Options) -> Iterator[_Line]:
    for number, text in enumerate(lines(path, options.encoding), 1):
        if text.isspace():
            continue
        match = _LINE.fullmatch(text)
        line = match and _Line(number, *map(str.split, match.groups()))
        if not line or not line.ancestors or len(line.responses) != len(line.labels):
            raise SarcflowError(
                f"{path}, line {number} is not 'ancestors|responses|labels' with a 0 or 1 "
                "for each response; mend it, or fetch the file again."
            )
        yield line


def _rows(
    path: Path, comments: dict[str, _Comment], comments_path: Path, options: Options
) -> Iterator[tuple[object, ...]]:
    split = next((name for name in ("train", "test") if path.name.startswith(name)), None)
    for number, ancestors, responses, labels in _lines(path, options):
        pair = f"{split or 'line'}-{number}" if sorted(labels) == ["0", "1"] else None
        try:
            parent = comments[ancestors[-1]].text
            for id, label in zip(responses, labels, strict=True):
                yield id, *comments[id], int(label), parent, ancestors[0], pair, split
        except KeyError as error:
            raise SarcflowError(
                f"{path}, line {number}: the id {error} is absent from {comments_path}; "
                "take both files from the same part of SARC."
            ) from None


def _comments(path: Path, needed: set[str], options: Options) -> dict[str, _Comment]:
    comments = {}
    for entries in _entries(path, options):
        for id in needed.intersection(entries):
            entry = entries[id]
            if not isinstance(entry, dict) or "text" not in entry:
                raise SarcflowError(f"{path}: the entry '{id}' has no text; fetch the file again.")
            comments[id] = _Comment(entry["text"], entry.get("author"), entry.get("subreddit"))
    return comments


def _entries(path: Path, options: Options) -> Iterator[dict[str, Any]]:
    """One huge JSON object as many small ones, which is faster than any event-based parser."""
    with open_text(path, options.encoding) as text:
        pending = ""
        while len(pending) < MAX_ROW_LENGTH and (chunk := text.read(CHUNK_CHARACTERS)):
            if cut := _BETWEEN_ENTRIES.search(chunk):
                yield _object(pending + chunk[: cut.start(1)] + "}", path)
                pending = "{" + chunk[cut.end(1) :]
            else:
                pending += chunk
        yield _object(pending, path)


def _object(text: str, path: Path) -> dict[str, Any]:
    try:
        if isinstance(entries := json.loads(text), dict):
            return entries
    except ValueError, RecursionError:
        pass
    raise SarcflowError(
        f"{path} is truncated, or is not a JSON object from ids to comments; fetch it again."
    )
