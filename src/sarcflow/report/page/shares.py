"""The page of `sarcflow summary`: shares by group and over time, and the highest scorers."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from sarcflow.ingest.dates import start_of
from sarcflow.report.page.charts import Axis, axis
from sarcflow.report.page.render import write_page

_MOST_ROWS = 300  # of a table
_MOST_PANELS = 6
_WIDE, _NARROW = (900, 260), (280, 150)  # a chart's width and height
_TICK_WIDTH = 110


class Timeline(NamedTuple):
    title: str
    x: Axis
    y: Axis
    periods: list[dict[str, float]]  # rows of the table, each with its `name` and its `day`


def write_shares(
    file: Path,
    source: str,
    whole: pd.Series,
    alone: dict[str, pd.DataFrame],
    combined: pd.DataFrame,
    times: list[str],
    highest: pd.DataFrame,
) -> None:
    """`alone` has a table for each grouping, and `combined` one for all of them at once.

    `times` are the groupings that are periods. `highest` names a post's groups in `by NAME`.
    """
    tables: dict[tuple[str, ...], pd.DataFrame] = {
        (name,): table if name in times else table.sort_values("posts", ascending=False)
        for name, table in alone.items()
    }
    if len(alone) > 1:
        tables[tuple(alone)] = combined
    write_page(
        file,
        "shares.html",
        source=source,
        whole=whole,
        labelled="labelled" in whole,
        groupings=list(alone),
        tables=[(by, len(table), _records(_largest(table))) for by, table in tables.items()],
        timelines={(time,): _timelines({"": alone[time]}, time, _WIDE) for time in times},
        panels=_panels(alone, combined, times),
        highest=_records(highest),
    )


def _records(table: pd.DataFrame) -> list[dict[str, float]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _largest(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["posts"].rank(method="first", ascending=False) <= _MOST_ROWS]


def _panels(
    alone: dict[str, pd.DataFrame], combined: pd.DataFrame, times: list[str]
) -> list[Timeline]:
    """Given one column and one period, the flagged share over time of the largest groups."""
    if (len(alone), len(times)) != (2, 1):
        return []
    (column,) = alone.keys() - times
    largest = alone[column].dropna(subset=column).nlargest(_MOST_PANELS, "posts")[column]
    flagged = combined[[*alone, "posts", "flagged_share"]]
    tables = {value: flagged[flagged[column] == value] for value in largest}
    return _timelines(tables, times[0], _NARROW)


def _timelines(tables: dict[str, pd.DataFrame], time: str, size: tuple[int, int]) -> list[Timeline]:
    """A chart for each table, by its title, all on the same axes."""
    dated = {title: _with_days(table, time) for title, table in tables.items()}
    if not any(map(len, dated.values())):
        return []
    every = pd.concat(dated.values())
    shares = every.filter(items=["flagged_share", "sarcastic_share", "share_high"]).to_numpy()
    x = _time_axis(every, size[0])
    y = axis("Percent of posts", [0, 1, 100 * np.nanmax(shares)], -size[1])
    return [Timeline(title, x, y, _records(table)) for title, table in dated.items() if len(table)]


def _with_days(table: pd.DataFrame, time: str) -> pd.DataFrame:
    table = table.dropna(subset=[time, "flagged_share"])
    return table.assign(name=table[time], day=[start_of(name).toordinal() for name in table[time]])


def _time_axis(periods: pd.DataFrame, pixels: int) -> Axis:
    """Ticks at periods far enough apart to read, and unnamed ends that leave a margin."""
    names = periods.groupby("day")["name"].first()
    first, last = names.index[[0, -1]]
    margin = (last - first) / 30 or 1
    ticks: dict[float, str] = {first - margin: "", last + margin: ""}
    free_from = first
    for day, name in names.items():
        if day >= free_from:
            ticks[day], free_from = name, day + (last - first) * _TICK_WIDTH / pixels
    return Axis("", ticks, pixels)
