"""What every step has in common, from cleaning text to a model."""

from collections import ChainMap
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self, cast

import pandas as pd

from sarcflow.settings import Settings

# The steps that one step needs, by name, each with the settings that it chooses for that step.
# A second form takes a label, as in `graphs.stems`, and its columns then end in that label too.
Needs = dict[str, dict[str, Any]]


class Step(Settings):
    """One link in a detector's chain, in scikit-learn's manner.

    Fields are parameters, and what `fit` learns goes in attributes that end in an underscore.
    A step's module imports heavy libraries only when they are used, since planning a run builds
    every step.
    """

    # The rows that `fit` is shown. No step is shown test rows.
    learns_from: ClassVar[tuple[str, ...]] = ("train",)
    # Whether only later steps' `fit` uses it, so that a detector leaves it out.
    training_only: ClassVar[bool] = False

    # Its place in a chain: its own key, and the keys of any needs that go by another name there.
    key = ""
    renamed = cast("Mapping[str, str]", {})

    def needs(self) -> Needs:
        return {}

    def after(self, chain: dict[str, Step]) -> Self:
        """Give this step the fitted steps before it, by name."""
        own = {need: chain[key] for need, key in self.renamed.items() if key in chain}
        self.upstream: Mapping[str, Any] = ChainMap(own, chain)
        return self

    def fit(self, posts: pd.DataFrame) -> Self:
        """Learn from the post table, which also holds the columns of the steps before this one."""
        return self

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        """The columns that this step adds or replaces. No row's values depend on another row."""
        return pd.DataFrame(index=posts.index)

    def save(self, folder: Path) -> None:
        """Write what `fit` learned into an empty folder, in formats that run no code on loading."""

    def load(self, folder: Path) -> Self:
        """Read what `save` wrote."""
        return self

    def resources(self) -> dict[str, int]:
        """What fitting takes: `threads`, `gpu`, and `mem_mb` beyond the table itself.

        `table_growth` may say how many times its Parquet size the table comes to take.
        """
        return {"threads": 1, "mem_mb": 600, "gpu": 0}


def fit_step(step: Step, posts: pd.DataFrame) -> None:
    """Fit on the rows that the step may see. All fitting goes through here."""
    allowed = posts[posts["split"].isin(step.learns_from)].reset_index(drop=True)
    step.fit(_as_seen_by(step, allowed))


def apply_step(step: Step, posts: pd.DataFrame) -> pd.DataFrame:
    """`posts` with the step's columns."""
    return with_columns(posts, columns_of(step, posts), step.key)


def columns_of(step: Step, posts: pd.DataFrame) -> pd.DataFrame:
    return step.transform(_as_seen_by(step, posts))


def with_columns(posts: pd.DataFrame, columns: pd.DataFrame, key: str = "") -> pd.DataFrame:
    """`posts` with the columns that the step of this `key` made."""
    columns = columns.add_suffix(_label(key))
    replaced = posts.columns.intersection(columns.columns)
    return pd.concat([posts.drop(columns=replaced), columns], axis="columns")


def _as_seen_by(step: Step, posts: pd.DataFrame) -> pd.DataFrame:
    """`posts` with the columns of the forms that this step asked for, under the names it knows."""
    for need, key in step.renamed.items():
        theirs = posts.loc[:, posts.columns.str.endswith(_label(key))]
        posts = with_columns(
            posts, theirs.rename(columns=lambda name: name.partition(".")[0]), need
        )
    return posts


def _label(key: str) -> str:
    return "".join(key.partition(".")[1:])
