"""Writing a table that people open in a spreadsheet."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from sarcflow.output.escaping import defused, restored

DIGITS = 4


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """Write CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = _with_texts(table, defused)
    safe.to_csv(path, index=False, float_format=f"%.{DIGITS}f", lineterminator="\n")


def read_table(path: Path) -> pd.DataFrame:
    """Open what `write_table` wrote. A dataset, model or token may be named 2024, or NA."""
    names = dict.fromkeys(
        ["dataset", "model", "reference", "rival", "token", "outside_data"], "str"
    )
    try:
        table = pd.read_csv(path, dtype=names, keep_default_na=False, na_values=[""])
    except pd.errors.EmptyDataError:  # a table with no rows may have no columns either
        return _no_table()
    return _with_texts(table, restored)


def read_tables(files: Iterable[str]) -> dict[str, pd.DataFrame]:
    """By name, such as `table3`. One that the run does not have is empty."""
    return defaultdict(_no_table, {Path(file).stem: read_table(Path(file)) for file in files})


def _no_table() -> pd.DataFrame:
    return pd.DataFrame(columns=["dataset", "model"], dtype="str")


def _with_texts(table: pd.DataFrame, change: Callable[[object], object]) -> pd.DataFrame:
    texts = table.select_dtypes(["object", "str", "string"])
    return table.assign(**{name: texts[name].map(change) for name in texts})
