"""A column's cells as the post table's strings, labels and splits."""

import re
from collections.abc import Mapping

import pandas as pd

from sarcflow.errors import SarcflowError

MAX_POST_LENGTH = 100_000  # characters that a model reads; Reddit allows 40,000
GONE = ("[deleted]", "[removed]")  # what Reddit leaves of a post

_HALF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")  # Python can hold one, but Parquet cannot
_SARCASTIC = ("sarcastic", "sarcasm", "sarc", "ironic", "irony")
YES = ("1", "+1", "true", "yes", "y", *_SARCASTIC)
_NO = (
    *("0", "-1", "false", "no", "n", "sincere", "literal"),
    *(negation + word for negation in ("not", "non", "no") for word in _SARCASTIC),
)
_LABELS = dict.fromkeys(YES, 1) | dict.fromkeys(_NO, 0)
_NOT_GIVEN = ("", "na", "n/a", "nan", "null")  # as a label or a split, never as a text
SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def strings(column: pd.Series) -> pd.Series:
    """With a gap for an empty cell, a list or an object."""
    if not isinstance(column.dtype, pd.StringDtype):
        values = column.astype(object).where(column.notna(), None)
        column = pd.Series(map(_string, values), column.index, dtype=object, name=column.name)
    column = column.astype("str")
    return column.mask(column == "")


def labels(column: pd.Series, sarcastic_label: object, where: str) -> pd.Series:
    meanings = _LABELS
    if sarcastic_label is not None:
        others = spellings(column).difference(_NOT_GIVEN)
        meanings = dict.fromkeys(others, 0) | {spelling(sarcastic_label): 1}
    hint = "write 1 or 0, or yes or no, or set sarcastic_label to the value that means sarcastic"
    return _spelled(column, "label", meanings, where, hint).astype("Int8")


def splits(column: pd.Series, where: str) -> pd.Series:
    return _spelled(column, "split", SPLITS, where, "write train, validation or test")


def spellings(column: pd.Series) -> set[str]:
    return set(map(spelling, strings(column).dropna().unique()))


def spelling(value: object) -> str:
    """A label without the differences that carry no meaning, such as a spreadsheet's 1.0."""
    return re.sub(
        r"(?<=[a-z])[\s_-]+|([.,]0{1,2}|(\.0+)?e\+?0+)$", "", str(value).strip().casefold()
    )


def _string(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, str):
        return value if value.isascii() else _HALF_A_CHARACTER.sub("\ufffd", value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, float) and value.is_integer():  # integers, in a column with gaps
        return str(int(value))
    return None if pd.api.types.is_list_like(value) else str(value)


def _spelled(
    column: pd.Series, field: str, meanings: Mapping[str, object], where: str, hint: str
) -> pd.Series:
    known, column = {}, strings(column)
    for row, value in column.dropna().drop_duplicates().items():
        if (key := spelling(value)) not in meanings and key not in _NOT_GIVEN:
            raise SarcflowError(
                f"{where}, row {row}: the {field} {value[:40]!r} is unknown; {hint}. If "
                f"{column.name!r} does not hold the {field}, set {field}_column."
            )
        known[value] = meanings.get(key)
    return column.map(known)
