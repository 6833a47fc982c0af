from datetime import UTC, date, datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sarcflow.errors import SarcflowError
from sarcflow.ingest.dates import Periods, start_of

SPELLINGS = [
    "%Y-%m-%d",
    "%Y-%m-%dT%H:%M:%S.000Z",
    "%Y-%m-%d %H:%M:%S-08:00",
    "%Y-%m-%d %H:%M:%S UTC",
    "%Y/%m/%d %I:%M:%S %p GMT+1",
    "%Y%m%d",
    "%a %b %d %H:%M:%S +0000 %Y",
    "%a, %d %b %Y %H:%M:%S GMT",
    "%B %d, %Y at %I:%M %p",
    "%b %d, %Y, %I:%M\N{NARROW NO-BREAK SPACE}%p",
    "%d-%b-%y",
    "%d %B %Y",
]
MOMENTS = st.datetimes(datetime(2001, 1, 1), datetime(2040, 1, 1))


def periods(*batches, period="day", order=None):
    batches = [pd.Series(batch, dtype="str") for batch in batches]
    read = Periods(period, "posts.csv", order, lambda: batches)
    return [None if pd.isna(name) else name for batch in batches for name in read(batch)]


@settings(max_examples=30)
@given(MOMENTS)
def test_every_spelling_gives_the_day_that_is_written(moment):
    seconds = int(moment.replace(tzinfo=UTC).timestamp())
    serial = (moment.date() - date(1899, 12, 30)).days + 0.75
    numbers = [seconds, f"{seconds}.0", seconds * 1000, serial]
    written = [*map(moment.strftime, SPELLINGS), *map(str, numbers)]
    assert periods(written) == [moment.date().isoformat()] * len(written)


@settings(max_examples=30)
@given(MOMENTS, st.sampled_from(["{}/{}/%Y", "{}.{}.%Y %H:%M", "{}-{}-%y, %I:%M %p"]))
def test_one_later_date_settles_which_number_is_the_day(moment, layout):
    for spelling in (layout.format("%d", "%m"), layout.format("%m", "%d")):
        batches = [moment.strftime(spelling)], [datetime(2024, 3, 25).strftime(spelling)]
        assert periods(*batches) == [moment.date().isoformat(), "2024-03-25"]


def test_a_column_that_settles_nothing_or_contradicts_itself_is_refused():
    with pytest.raises(SarcflowError, match="date_order"):
        periods(["3/4/2024"], ["2024-03-25", "12/12/2024"])
    with pytest.raises(SarcflowError, match="'3/25/2024', which is not day-first"):
        periods(["25/3/2024"], ["3/25/2024"])
    with pytest.raises(SarcflowError, match="not month-first"):
        periods(["25/3/2024"], order="month-first")
    assert periods(["3/4/2024", "2024-03-04"], order="day-first") == ["2024-04-03", "2024-03-04"]


def test_what_is_no_date_or_too_vague_has_no_period():
    vague = [
        "soon",
        None,
        "12",
        "14:05",
        "31/02/2024",
        "45/45/2024",
        "March 4",
        "2024-03",
        "9" * 400,
    ]
    assert periods(vague, period="week") == [None] * len(vague)
    assert periods(["2024-03", "March 2024"], period="month") == ["2024-03"] * 2


@pytest.mark.parametrize(
    ("period", "name", "start"),
    [
        ("week", "2024-12-30", "2024-12-30"),
        ("month", "2025-01", "2025-01-01"),
        ("quarter", "2025-Q1", "2025-01-01"),
        ("year", "2025", "2025-01-01"),
    ],
)
def test_the_periods_of_a_sunday_in_january(period, name, start):
    assert periods(["2025-01-05"], period=period) == [name]
    assert start_of(name) == pd.Timestamp(start)
