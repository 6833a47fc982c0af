"""One pass over a scored file, which keeps only what a summary needs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sarcflow.api.scored import Scored, fingerprints
from sarcflow.errors import SarcflowError, suggestion
from sarcflow.evaluation.shares import LEVELS, levels_of
from sarcflow.ingest.dates import PERIODS, DateOrder, Periods
from sarcflow.posts import KEY

MAX_GROUPS = 100_000
_HIGHEST_POSTS = 20
_UNSCORED, _FLAGGED = len(LEVELS), len(LEVELS) + 1  # the columns after a group's counts by level


class Grouping:
    """One way to divide the posts: by a column's values, or as `column:week` by its dates."""

    def __init__(self, name: str, scored: Scored, date_order: DateOrder | None) -> None:
        self.name, self._scored, self._date_order = name, scored, date_order
        self._periods: Periods | None = None
        self._column = name
        self.dated = self.undated = 0
        self.example = ""  # of a value that is no date

    @property
    def is_time(self) -> bool:
        return self._periods is not None

    def values(self, rows: pd.DataFrame) -> pd.Series:
        if ":" in self._column and not self.is_time and self._column not in rows:
            self._read_as_dates()
        written = self._scored.column(rows, self._column)
        if not self._periods:
            return written
        periods = self._periods(written)
        unread = written[periods.isna()].dropna()
        self.dated += periods.count()
        self.undated += len(unread)
        self.example = self.example or next(iter(unread), "")[:40]
        if self.undated > self.dated:
            raise SarcflowError(
                f"{self._scored.name} cannot be grouped by {self.name}: most values of "
                f"'{self._column}' are not dates that exact, such as {self.example!r}."
            )
        return periods

    def _read_as_dates(self) -> None:
        self._column, _, period = self.name.rpartition(":")
        if period not in PERIODS:
            raise SarcflowError(f"'{period}' is not a period. {suggestion(period, PERIODS)}")
        scored, column = self._scored, self._column
        self._periods = Periods(
            period,
            f"{scored.name}, column '{column}',",
            self._date_order,
            lambda: (scored.column(rows, column) for rows, _ in scored.batches(quiet=True)),
        )


class Census:
    """Counts for each combination of the groupings' values, the highest scorers, and the labelled.

    `groups` has a row for each combination, and its position is the number that `levels`,
    `flagged`, `unscored` and the column `group` of `highest` and `labelled` go by.
    """

    def __init__(self, scored: Scored, by: Sequence[Grouping], answers: pd.DataFrame | None):
        numbers: dict[tuple[str, ...], int] = {}
        counts = np.zeros((MAX_GROUPS, _FLAGGED + 1), int)
        self.highest = pd.DataFrame()
        search = None if answers is None else _Search(answers)
        for rows, posts in scored.batches():
            group = _group_numbers([grouping.values(rows) for grouping in by], len(rows), numbers)
            if len(numbers) > MAX_GROUPS:
                raise SarcflowError(
                    f"{scored.name} has over {MAX_GROUPS:,} groups by "
                    f"{' and '.join(grouping.name for grouping in by)}; choose a column with fewer "
                    "values, or a longer period, as in created_at:week."
                )
            level = np.where(posts["score"].isna(), _UNSCORED, levels_of(posts["evidence"]))
            np.add.at(counts, (group, level), 1)
            np.add.at(counts, (group[posts["flagged"]], _FLAGGED), 1)
            posts = posts.assign(group=group, level=level).dropna(subset="score")
            self.highest = _highest(pd.concat([self.highest, _highest(posts)]))
            if search:
                search.look_in(posts)
        counts = counts[: len(numbers)]
        self.levels = counts[:, :_UNSCORED]
        self.unscored, self.flagged = counts[:, _UNSCORED], counts[:, _FLAGGED]
        names = [grouping.name for grouping in by]
        self.groups = pd.DataFrame(list(numbers), columns=names, dtype="str").replace("", None)
        self.labelled = search.found() if search else None


def _group_numbers(
    columns: list[pd.Series], size: int, numbers: dict[tuple[str, ...], int]
) -> np.ndarray:
    """Each row's group. `numbers` gains those that are new."""
    if not (columns and size):
        numbers.update({} if columns else {(): 0})
        return np.zeros(size, int)
    codes, groups = pd.MultiIndex.from_arrays([column.fillna("") for column in columns]).factorize()
    return np.array([numbers.setdefault(group, len(numbers)) for group in groups])[codes]


def _highest(posts: pd.DataFrame) -> pd.DataFrame:
    ranked = posts.sort_values("score", ascending=False, kind="stable")
    return ranked.drop_duplicates("text")[:_HIGHEST_POSTS]


class _Search:
    """Finds the labelled posts by their fingerprints, so the file may have been sorted since.

    Of a post's copies it takes those with the ids that were drawn, or failing that any at random.
    """

    def __init__(self, answers: pd.DataFrame) -> None:
        keys = np.array([int(key.removeprefix("k"), 16) for key in answers[KEY]], np.uint64)
        self._answers = answers.assign(key=keys)
        self._copies = self._answers["key"].value_counts()
        self._found = pd.DataFrame()
        self._random = np.random.default_rng(0)

    def look_in(self, posts: pd.DataFrame) -> None:
        posts = posts[["id", "group", "level"]].assign(key=fingerprints(posts))
        posts = posts[posts["key"].isin(self._copies.index)]
        order = self._random.random(len(posts)) - posts["id"].isin(self._answers["id"])
        found = pd.concat([self._found, posts.assign(order=order)]).sort_values("order")
        self._found = found[found.groupby("key").cumcount() < found["key"].map(self._copies)]

    def found(self) -> pd.DataFrame:
        """The answers, each with its post's `group` and `level`; missing if it was not there."""
        answers, found = (
            table.assign(copy=table.sort_values("id").groupby("key").cumcount())
            for table in (self._answers, self._found)
        )
        return answers.join(found.set_index(["key", "copy"])[["group", "level"]], ["key", "copy"])
