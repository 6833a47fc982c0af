"""Dates as exports spell them, and the periods that they fall in."""

import functools
import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from typing import Literal

import numpy as np
import pandas as pd
from dateutil import parser

from sarcflow.errors import SarcflowError

DateOrder = Literal["day-first", "month-first"]

# How each period is named. The names sort in the order of time.
PERIODS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: (day - timedelta(day.weekday())).isoformat(),
    "month": lambda day: f"{day:%Y-%m}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "year": lambda day: f"{day.year}",
}

_TIME = (
    r"(?:T|\b)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?"  # 14:05:09.123
    r"(?:\W?[AaPp]\.?[Mm]\b\.?)?"  # PM
    r"(?: ?(?:Z|UTC|[A-Z]{1,3}T)\b)?(?: ?[+-]\d\d?:?(?:\d\d)?)?"  # GMT+01:00
)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d\d|\d{4})\b\W*")
_NUMBER = r"\d+(?:\.\d+)?(?:[eE]\+?\d+)?"
_SECONDS_A_DAY = 86_400
_UNITS = (1, 1e3, 1e6, 1e9)  # of Unix time, in a second
_EXCEL_1970 = 25_569  # a spreadsheet counts days from 1900
_YEARS = range(1970, 2100)
# dateutil fills in what a date leaves out. Filling in two ways shows whether that matters.
_FILLERS = datetime(2001, 1, 1), datetime(2002, 12, 28)


class Periods:
    """Names the period of each date in a column, a batch at a time.

    A date counts on the day that is written, whatever its time zone, and Unix time counts in UTC.
    `whole_column` gives all the batches again. It is read only if a date such as 03/04/2024 turns
    up, and only as far as the first date that shows which number is the day.
    """

    def __init__(
        self,
        period: str,
        where: str,
        order: DateOrder | None,
        whole_column: Callable[[], Iterable[pd.Series]],
    ) -> None:
        self._name_of, self._where, self._whole_column = PERIODS[period], where, whole_column
        self._order = order
        self._period = functools.lru_cache(maxsize=100_000)(self._period_of)

    def __call__(self, values: pd.Series) -> pd.Series:
        """Missing where a value is no date, or too vague for the period."""
        days = _without_times(values)
        return days.map({day: self._period(day) for day in days.dropna().unique()}).astype("str")

    def _period_of(self, written: str) -> str | None:
        orders = _possible_orders(written)
        if orders and self._settled(written) not in orders:
            raise SarcflowError(
                f"{self._where} has the date {written!r}, which is not {self._order} as the "
                "others were taken to be; write them all one way."
            )
        if _YEAR_LAST.fullmatch(written) and not orders:
            return None
        day_first = bool(orders) and self._order == "day-first"
        try:
            days = [parser.parse(written, default=day, dayfirst=day_first) for day in _FILLERS]
        except ValueError, OverflowError:
            return None
        first, second = (self._name_of(day.date()) for day in days)
        return first if first == second and days[0].year in _YEARS else None

    def _settled(self, example: str) -> DateOrder:
        if not self._order:
            batches = (_without_times(values).dropna().unique() for values in self._whole_column())
            possible = (_possible_orders(written) for batch in batches for written in batch)
            self._order = next((orders[0] for orders in possible if len(orders) == 1), None)
        if not self._order:
            raise SarcflowError(
                f"{self._where} has dates such as {example!r}, and none shows whether the day or "
                "the month comes first; set date_order to day-first or month-first."
            )
        return self._order


def start_of(period: str) -> pd.Timestamp:
    """When the period of this name begins."""
    return pd.Period(period).start_time


def _possible_orders(written: str) -> list[DateOrder]:
    """Empty unless the date is all numbers, with its year last."""
    if not (found := _YEAR_LAST.fullmatch(written)):
        return []
    months: dict[DateOrder, str] = {"day-first": found[2], "month-first": found[1]}
    return [order for order, month in months.items() if 1 <= int(month) <= 12]


def _without_times(values: pd.Series) -> pd.Series:
    """Each value's day, still as written. A million posts have few days, so each is parsed once."""
    days = values.str.replace(_TIME, " ", regex=True).str.strip()
    numbers = days[days.str.fullmatch(_NUMBER)].astype(float)
    since_1970 = np.select(
        [numbers.between(_EXCEL_1970, 1e5), *(numbers.between(3e8 * n, 4e9 * n) for n in _UNITS)],
        [numbers - _EXCEL_1970, *(numbers / n / _SECONDS_A_DAY for n in _UNITS)],
        np.nan,
    )
    counted = pd.Series(since_1970, numbers.index).dropna().astype(int)
    days[counted.index] = counted.to_numpy().astype("datetime64[D]").astype(str)
    return days
