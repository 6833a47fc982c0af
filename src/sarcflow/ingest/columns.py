"""Which of a table's columns holds what."""

import re
from collections.abc import Iterable
from functools import cached_property

import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.posts import SCHEMA
from sarcflow.settings import Settings

# These name the post itself, and so win over a `snippet` or a count of `comments` beside them.
_PLAINLY_TEXT = ("tweet", "body", "full_text", "tweet_text", "comment_text")
_KINDS_OF_POST = ("comment", "review", "message", "feedback", "post", "response", "tweet")
# A dot reaches into an object. It also stands for the underscore of a flattened one.
USUAL_NAMES = {
    "id": ("id", "tweet_id", "comment_id", "post_id"),
    "text": (
        *("text", *_PLAINLY_TEXT, "comment", "comments", "review", "reviews", "message"),
        *("feedback", "content", "raw_content", "snippet", "verbatim", "record.text"),
        *(f"{kind}_{part}" for kind in _KINDS_OF_POST for part in ("text", "body", "content")),
        *(f"customer_{kind}" for kind in _KINDS_OF_POST),
    ),
    "label": ("label", "sarcastic", "is_sarcastic"),
    "author": (
        *("author", "user", "username", "user.username", "user.screen_name"),
        *("author.username", "author.handle", "screen_name"),
    ),
    "forum": ("forum", "subreddit"),
    "parent": ("parent", "parent_comment", "parent_text"),
    "thread": ("thread", "thread_id", "conversation_id", "link_id"),
    "pair": ("pair",),
    "split": ("split",),
}

FIGURE = re.compile(r"\s*[-+]?\d[\d\s.,:/+TZ%-]*")  # a number, a date or a time
_MEANINGLESS = re.compile(r" \(\d+\)$|[\s_.-]")  # "(2)" marks a name's second use


class Columns(Settings):
    """Which column holds what. None looks for the usual names, and "" says that none does."""

    id_column: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    author_column: str | None = None
    forum_column: str | None = None
    parent_column: str | None = None
    thread_column: str | None = None
    pair_column: str | None = None
    split_column: str | None = None
    sarcastic_label: str | int | None = None  # every other label is then sincere
    # For scoring, which needs no label or split and must not fail on an odd one.
    ignore_labels: bool = False

    def to_posts(self, table: pd.DataFrame, where: str = "The table") -> pd.DataFrame:
        """`table`'s rows as posts, in order."""
        from sarcflow.ingest.conversion import Conversion

        conversion = Conversion(self, where)
        return conversion.whole([conversion.posts(table)])

    def fields(self, names: Iterable[object]) -> set[str]:
        """The post table's columns that a header with these names would fill."""
        keys = set(map(_key, names))
        return {field for field in SCHEMA if keys.intersection(map(_key, self.wanted(field)))}

    def names_text(self, names: Iterable[object]) -> bool:
        return not self._text_keys.isdisjoint(map(_key, names))

    @cached_property
    def _text_keys(self) -> set[str]:
        return set(map(_key, self.wanted("text")))

    def chosen(self, field: str) -> str | None:
        return getattr(self, f"{field}_column")

    def wanted(self, field: str) -> list[str]:
        """The names that would do for `field`, best first."""
        if self.ignore_labels and field in ("label", "split"):
            return []
        if (chosen := self.chosen(field)) is not None:
            return [chosen] if chosen else []
        taken = {_key(self.chosen(other) or "") for other in SCHEMA}
        return [name for name in USUAL_NAMES[field] if _key(name) not in taken]

    def candidates(self, field: str, table: pd.DataFrame) -> list[pd.Series]:
        """The columns that bear a wanted name, best first. The very name asked for beats all."""
        wanted = list(map(_key, self.wanted(field)))
        found = [column for name, column in table.items() if _key(name) in wanted]
        exact = [column for column in found if column.name == self.chosen(field)]
        return exact or sorted(found, key=lambda column: wanted.index(_key(column.name)))

    def text_in(self, table: pd.DataFrame, where: str) -> pd.Series:
        """The one column that is plainly the text."""
        found = self.candidates("text", table)
        if self.text_column is None:
            alone = [table.iloc[:, 0]] if table.shape[1] == 1 else []
            worded = [column for column in found or alone if not _holds_numbers(column)]
            if _named(worded, _PLAINLY_TEXT):
                worded = _named(worded, [*_PLAINLY_TEXT, "comment"])
            found = _named(found, ["text"]) or worded
        if len(found) > 1:
            raise ambiguous("text", found, where)
        if not found:
            raise self.missing("text", table.columns, where)
        return found[0]

    def missing(self, field: str, names: Iterable[object], where: str) -> SarcflowError:
        chosen = self.chosen(field)
        return SarcflowError(
            f"{where} has no {repr(chosen) if chosen else field} column among {_listed(names)}; "
            f"set {field}_column to the right one. If those are not the columns' names, set "
            "header_row, or add a header."
        )


def ambiguous(field: str, columns: list[pd.Series], where: str) -> SarcflowError:
    return SarcflowError(
        f"{where} has several columns that could hold the {field} "
        f"({_listed(column.name for column in columns)}); set {field}_column to one of them."
    )


def _key(name: object) -> str:
    """A name without the differences that carry no meaning."""
    return _MEANINGLESS.sub("", str(name).casefold())


def _named(columns: list[pd.Series], names: Iterable[str]) -> list[pd.Series]:
    keys = set(map(_key, names))
    return [column for column in columns if _key(column.name) in keys]


def _holds_numbers(column: pd.Series) -> bool:
    filled = list(filter(None, map(str, column.dropna())))
    return bool(filled) and all(map(FIGURE.fullmatch, filled))


def _listed(names: Iterable[object]) -> str:
    return (
        ", ".join([repr(str(name)[:40]) for name in names if name != ""][:30]) or "its empty rows"
    )
