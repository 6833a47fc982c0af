"""Keeping users' text from acting as a spreadsheet's formula or a terminal's command."""

import re
from typing import Any

# Only a text that opens with one of these can need defusing. Arrow reads this pattern too.
SUSPECT = "^[\x00-\x20\x85\xa0\u2000-\u200b\u3000\ufeff]*[-=+@#\uff1d\uff0b\uff0d\uff20]"

_OPENING = re.compile(SUSPECT)
_HARMLESS = re.compile(
    r"""[-+](\d[\d.,]*(e[-+]?\d+)?%?|\.\d+)?\s*\Z  # a number, or a lone sign
    | \#(?!(n/a|div/0!|name\?|null!|num!|ref!|value!)\s*\Z)  # a hashtag, not an error's name
    | @\w[\w.@'\u2019-]*+[,:;!?\u2026]*+(?!\S)  # a mention,
      (?!\s*\(|.*?(\w\(|\|\s*'))  # with no call of a function or a program after it
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def defused(cell: Any) -> Any:
    """The cell, with an apostrophe before a text that a spreadsheet would run."""
    return f"'{cell}" if isinstance(cell, str) and _would_run(cell) else cell


def restored(cell: Any) -> Any:
    """The cell without the apostrophe that `defused` gave it."""
    return cell[1:] if isinstance(cell, str) and cell[:1] == "'" and _would_run(cell[1:]) else cell


def printable(text: str) -> str:
    """`text` with its control characters spelled out, but for tabs and line feeds."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def _would_run(text: str) -> bool:
    opening = _OPENING.match(text)
    return bool(opening and not _HARMLESS.match(text, opening.end() - 1))
