"""From a table with its owner's column names and spellings to the post table."""

import dataclasses
import hashlib
import logging
from collections.abc import Iterable

import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.ingest import values
from sarcflow.ingest.columns import Columns, ambiguous
from sarcflow.posts import SAMPLE_COLUMNS, SCHEMA, as_posts

_TWEET_COLUMNS = ("lang", "is_retweet")
_FEWEST_THREADS = 5  # a fifth of them are held out

log = logging.getLogger(__name__)


class Conversion:
    """Converts the batches of one source in order, and remembers what it took from them."""

    def __init__(self, columns: Columns, where: str) -> None:
        self.columns, self.where = columns, where
        self.rows = 0
        self.used: dict[str, str] = {}  # the name of each field's column
        self.filled: set[str] = set()  # the fields that any row has
        self.damaged_texts = 0
        self._label_spellings: set[str] = set()

    def posts(self, table: pd.DataFrame) -> pd.DataFrame:
        """The next batch. An id that the table lacks is a gap, for `numbered` to give."""
        table = table.set_axis(pd.RangeIndex(self.rows + 1, self.rows + 1 + len(table)))
        self.rows += len(table)
        table = self._with_nested(table)
        found = {field: one for field in SCHEMA if (one := self._column(field, table)) is not None}
        self.used |= {field: str(column.name) for field, column in found.items()}
        posts = pd.DataFrame({field: self._values(field, found[field]) for field in found})
        self.filled.update(posts.columns[posts.notna().any()])
        if "parent" in posts and "thread" not in posts:
            posts["thread"] = _threads(posts["parent"])
        if _has_each_once(table, SAMPLE_COLUMNS):
            posts = posts.assign(**{name: values.strings(table[name]) for name in SAMPLE_COLUMNS})
        if _has_each_once(table, _TWEET_COLUMNS):
            posts["lang"] = values.strings(table["lang"])
            posts["is_retweet"] = values.strings(table["is_retweet"]).str.lower().isin(values.YES)
        return as_posts(posts if "id" in posts else posts.assign(id=None))

    def numbered(self, posts: pd.DataFrame) -> pd.DataFrame:
        """The latest rows, with the row's number for each missing id."""
        numbers = pd.Series(range(self.rows - len(posts) + 1, self.rows + 1), posts.index)
        return posts.assign(id=posts["id"].fillna(numbers.astype("str")))

    def whole(self, batches: Iterable[pd.DataFrame]) -> pd.DataFrame:
        """Every batch in one table, with the checks that need all the rows."""
        posts = pd.concat(batches, ignore_index=True)
        given_first = posts["id"].isna().sort_values(kind="stable").index
        posts["id"] = _unique(self.numbered(posts)["id"][given_first])
        if posts["label"].notna().any():
            self._check_sarcastic_label()
            self._check_threads(posts)
            posts["pair"] = self._pairs(posts)
        return posts

    def _with_nested(self, table: pd.DataFrame) -> pd.DataFrame:
        """`table` with a column for each wanted name, such as `record.text`, inside an object."""
        for name in (name for field in SCHEMA for name in self.columns.wanted(field)):
            outer, *keys = name.split(".")
            if keys and name not in table and _has_each_once(table, [outer]):
                cells = table[outer].tolist()
                for key in keys:
                    cells = [cell.get(key) if isinstance(cell, dict) else None for cell in cells]
                if any(cell is not None for cell in cells):
                    table = table.assign(**{name: pd.Series(cells, table.index, dtype=object)})
        return table

    def _column(self, field: str, table: pd.DataFrame) -> pd.Series | None:
        if field == "text":
            return self._text(table)
        found = self.columns.candidates(field, table)
        is_asked_for = self.columns.chosen(field) and self.columns.wanted(field)
        if is_asked_for and not found and field not in self.used:  # later JSON may lack a key
            raise self.columns.missing(field, table.columns, self.where)
        if field == "label" and len(found) > 1:
            self._check_agreement(found)
        return next((column for column in found if not _holds_objects(column)), None)

    def _text(self, table: pd.DataFrame) -> pd.Series:
        """A later batch keeps the first one's choice, whatever its own cells suggest."""
        columns = self.columns
        if (earlier := self.used.get("text")) in table:
            columns = dataclasses.replace(columns, text_column=earlier)
        elif earlier and not columns.candidates("text", table):
            return pd.Series(None, table.index, dtype="str", name=earlier)
        return columns.text_in(table, self.where)

    def _values(self, field: str, column: pd.Series) -> pd.Series:
        if field == "label":
            return self._labels(column)
        if field == "split":
            return values.splits(column, self.where)
        strings = values.strings(column)
        if field == "text":
            self.damaged_texts += int(strings.str.contains("\ufffd", regex=False).sum())
            for row, value in column[strings.isna()].items():
                if pd.api.types.is_list_like(value):
                    raise SarcflowError(
                        f"{self.where}, row {row}: {column.name!r} holds a list or an object, not "
                        f"a text; set text_column to a column of texts, or to {column.name}.KEY."
                    )
        return strings

    def _labels(self, column: pd.Series) -> pd.Series:
        labels = values.labels(column, self.columns.sarcastic_label, self.where)
        self._label_spellings |= values.spellings(column)
        if self.columns.sarcastic_label is None and {"-1", "0"} <= self._label_spellings:
            raise SarcflowError(
                f"{self.where}: {column.name!r} holds both -1 and 0, and only one can mean "
                "sincere; empty the cells that mean no label, or set sarcastic_label if both do."
            )
        return labels

    def _check_agreement(self, columns: list[pd.Series]) -> None:
        try:
            first, *others = (self._labels(column) for column in columns)
        except SarcflowError:
            raise ambiguous("label", columns, self.where) from None
        if not all(map(first.equals, others)):
            raise ambiguous("label", columns, self.where)

    def _check_sarcastic_label(self) -> None:
        named = self.columns.sarcastic_label
        if named is not None and values.spelling(named) not in self._label_spellings:
            raise SarcflowError(
                f"{self.where} has no label {named!r}; set sarcastic_label to one of "
                f"{', '.join(map(repr, sorted(self._label_spellings)[:10]))}."
            )

    def _check_threads(self, posts: pd.DataFrame) -> None:
        threads = posts["thread"].nunique() + int(posts["thread"].isna().sum())
        if "thread" in self.used and threads < min(_FEWEST_THREADS, len(posts) / 10):
            log.warning(
                f"The column {self.used['thread']!r} puts all {len(posts):,} posts in {threads} "
                f"thread{'s' * (threads != 1)}, too few to split by; if it does not name "
                'conversations, set thread_column to "".'
            )

    def _pairs(self, posts: pd.DataFrame) -> pd.Series:
        """A pair may have lost a row to a filter, but never has two of one label."""
        paired = posts[["pair", "label"]].dropna()
        if not (repeated := paired.duplicated()).any():
            return posts["pair"]
        cause = (
            f"{self.where}: the column {self.used['pair']!r} does not hold pairs, which are two "
            f"rows, one of each label: {paired['pair'][repeated].iloc[0][:40]!r} is not"
        )
        if self.columns.pair_column:
            raise SarcflowError(f'{cause}; set pair_column to another, or to "".')
        log.warning(f"{cause}. It was not used.")
        del self.used["pair"]
        return pd.Series(None, posts.index, dtype="str")


def _has_each_once(table: pd.DataFrame, names: Iterable[str]) -> bool:
    return all(list(table.columns).count(name) == 1 for name in names)


def _holds_objects(column: pd.Series) -> bool:
    filled = column.dropna()
    return len(filled) > 0 and all(map(pd.api.types.is_list_like, filled))


def _threads(parents: pd.Series) -> pd.Series:
    """Replies to the same text share a thread, named alike in every batch and file."""
    return parents.mask(parents.isin(values.GONE)).map(
        lambda text: hashlib.blake2b(text.encode(), digest_size=8).hexdigest(), na_action="ignore"
    )


def _unique(ids: pd.Series) -> pd.Series:
    """The second row with the id `a` gets `a#2`, and so on."""
    while (repeated := ids.duplicated()).any():  # again, if the file had an `a#2` of its own
        copy = ids.groupby(ids).cumcount() + 1
        ids = ids.mask(repeated, ids + "#" + copy.astype("str"))
    return ids
