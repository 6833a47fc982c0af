"""A Twitter archive: which of its files hold tweets, and where it keeps the long ones."""

import html
import re
from pathlib import Path
from typing import Any

import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.ingest.options import Options
from sarcflow.ingest.records import records

FILE_NAME = re.compile(r"(?P<kind>tweets?|note-tweet)(-part(?P<part>\d+))?\.js")

_ADDRESSEES = re.compile(r"(@\w+ )*")
_NOT_WORDING = re.compile(r"https?://\S*|@\w+|\W")
_OPENING_LETTERS = 20


def files_in(folder: Any) -> list[Any]:
    """Its files of tweets in order, given its folder on disk or in a zip."""
    # An archive that was unpacked and zipped again lies one folder deeper.
    inside = [entry / "data" for entry in folder.iterdir() if entry.is_dir()]
    for data in (folder, folder / "data", *inside):
        entries = data.iterdir() if data.is_dir() else ()
        found = {file: name for file in entries if (name := FILE_NAME.fullmatch(file.name))}
        if found:
            return sorted(found, key=lambda f: (found[f]["kind"], int(found[f]["part"] or 0)))
    return []


def holds_notes(file: Path) -> bool:
    return file.name.startswith("note-tweet")


class Notes:
    """An archive's long tweets. They bear ids of their own, so only their wording links them."""

    def __init__(self, files: list[Path], options: Options) -> None:
        self._by_opening: dict[str, list[tuple[str, Any]]] = {}
        for file in files:
            for record, _ in records(file, options.encoding):
                try:
                    note = record["noteTweet"]
                    text, time = note["core"]["text"], note.get("createdAt")
                    opening = _wording(text)[:_OPENING_LETTERS]
                except KeyError, TypeError:
                    raise SarcflowError(
                        f"{file} does not hold long tweets as Twitter writes them; remove it."
                    ) from None
                self._by_opening.setdefault(opening, []).append((text, time))

    def whole(self, text: str, time: str | None) -> str | None:
        """The whole of a tweet that was cut short, if a note holds it."""
        if not self._by_opening or "\u2026" not in text:
            return None
        start = _wording(text)
        alike = self._by_opening.get(start[:_OPENING_LETTERS], [])
        found = [note for note in alike if _wording(note[0]).startswith(start)]
        if not found:
            return None
        whole, _ = min(found, key=lambda note: _seconds_between(note[1], time))
        addressees = _ADDRESSEES.match(text)  # which a reply's note leaves out
        return addressees[0] + whole if addressees and not whole.startswith("@") else whole


def _wording(text: str) -> str:
    return _NOT_WORDING.sub("", html.unescape(text))


def _seconds_between(*times: str | None) -> float:
    first, second = (pd.to_datetime(time, utc=True, errors="coerce") for time in times)
    return 0 if pd.isna(first) or pd.isna(second) else abs((first - second).total_seconds())
