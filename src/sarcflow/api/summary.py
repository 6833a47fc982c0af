"""How much of a scored file is sarcastic, where, and how sure that is."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd

from sarcflow.api import sampling
from sarcflow.api.census import Census, Grouping
from sarcflow.api.data import Data, name_of
from sarcflow.api.scored import Scored
from sarcflow.errors import SarcflowError, suggestion
from sarcflow.evaluation import shares
from sarcflow.files import atomic
from sarcflow.ingest.dates import DateOrder
from sarcflow.output.destination import Destination
from sarcflow.posts import POPULATION, weights_of

_COUNTS = ["posts", "unscored", "flagged", "flagged_share"]
_ESTIMATES = ["labelled", "sarcastic_share", "share_low", "share_high"]

log = logging.getLogger(__name__)


def summary(
    data: Data,
    output: str | os.PathLike[str] | None = None,
    *,
    labels: Data | None = None,
    by: str | Sequence[str] = (),
    date_order: DateOrder | None = None,
    to: str | None = None,
    prefix: str = "",
    **reading: Any,
) -> pd.DataFrame:
    """A row for each group of the posts that `predict` scored, with the share that it flagged.

    `labels`, a filled-in `sample` of the same posts, adds the estimated true share and its 95%
    interval. `by` names columns, or periods such as `"created_at:week"`. `output` gets the table,
    or a page if it ends in .html.
    """
    if date_order not in (None, *get_args(DateOrder)):
        hint = suggestion(date_order, get_args(DateOrder))
        raise SarcflowError(f"'{date_order}' is not an order of day and month. {hint}")
    names = list(dict.fromkeys([by] if isinstance(by, str) else by))
    for name in set(names).intersection(_COUNTS + _ESTIMATES):
        raise SarcflowError(f"The summary has a column '{name}' of its own; rename yours.")
    scored = Scored(data, prefix, reading)
    is_page = not to and str(output).lower().endswith((".html", ".htm"))
    destination = None if output is None else Destination(output, "csv" if is_page else to)
    answers = None if labels is None else sampling.answers(labels)
    if destination:
        labels_file = [Path(labels).expanduser()] if isinstance(labels, str | os.PathLike) else []
        destination.protect(scored.files() + labels_file)

    groupings = [Grouping(name, scored, date_order) for name in names]
    census = Census(scored, groupings, answers)
    if not census.levels.any():
        raise SarcflowError(f"{scored.name} has no scored posts to summarise.")
    if labels is not None:
        _check_drawn_from(census, name_of(labels), scored.name)
    table, whole = _table(census, names), _table(census, []).iloc[0]
    if destination and destination.path and is_page:
        from sarcflow.report.page.shares import write_shares

        alone = {name: _table(census, [name]) for name in names}
        times = [grouping.name for grouping in groupings if grouping.is_time]
        highest = census.highest.join(census.groups.add_prefix("by "), "group")
        with atomic(destination.path.resolve()) as draft:
            write_shares(draft, Path(scored.name).name, whole, alone, table, times, highest)
    elif destination:
        destination.write([table])
    _report(whole, groupings)
    return table


def _check_drawn_from(census: Census, labels: str, scored: str) -> None:
    """Labels say nothing sure about posts that had no chance of being drawn.

    Nor do they about new scores, since the detector may have learned from these very labels.
    """
    assert census.labelled is not None
    remedy = "Give the scored file that the sample was drawn from, or draw a new sample."
    size, population = census.levels.sum(), census.labelled[POPULATION]
    for drawn_from in population[population != size]:
        raise SarcflowError(
            f"{labels} was drawn from {drawn_from:,.0f} scored posts, and {scored} has {size:,}. "
            + remedy
        )
    for row in census.labelled.index[census.labelled["group"].isna()]:
        raise SarcflowError(
            f"{labels}, row {row + 1}, repeats another row, or {scored} no longer has that post "
            f"with the same text and score. {remedy}"
        )


def _table(census: Census, by: list[str]) -> pd.DataFrame:
    """The census's groups, merged where they agree on the groupings `by`."""
    merged = np.zeros(len(census.groups), int)
    if by:
        merged = census.groups.groupby(by, dropna=False).ngroup().to_numpy()
    levels, unscored, flagged = (
        pd.DataFrame(counts).groupby(merged).sum().to_numpy()
        for counts in (census.levels, census.unscored, census.flagged)
    )
    table = census.groups[by].iloc[np.unique(merged, return_index=True)[1]].reset_index(drop=True)
    table = table.assign(posts=levels.sum(1), unscored=unscored[:, 0], flagged=flagged[:, 0])
    table["flagged_share"] = table["flagged"] / table["posts"]
    if (posts := census.labelled) is not None:
        level, label, group = (posts[name].to_numpy(int) for name in ("level", "label", "group"))
        labels, group = shares.Labels(level, label, weights_of(posts)), merged[group]
        curve = shares.curve(labels)
        table["labelled"] = np.bincount(group, minlength=len(table))
        table[_ESTIMATES[1:]] = [
            shares.share(counts, labels.of(group == number), curve)
            for number, counts in enumerate(levels)
        ]
    return table.round(6)


def _report(whole: pd.Series, groupings: list[Grouping]) -> None:
    for grouping in groupings:
        if grouping.undated:
            log.warning(
                f"Rows with no readable date for {grouping.name}, such as {grouping.example!r}: "
                f"{grouping.undated:,}. They are in the group with no value."
            )
    if whole["unscored"]:
        log.warning(f"Rows with no score, which no share counts: {whole['unscored']:,.0f}.")
    flagged = f"Flagged {whole['flagged_share']:.1%} of {whole['posts']:,.0f} posts."
    if "labelled" in whole:
        log.info(
            f"{flagged} By {whole['labelled']:,.0f} labels, {whole['sarcastic_share']:.1%} are "
            f"sarcastic (95% interval {whole['share_low']:.1%} to {whole['share_high']:.1%})."
        )
    else:
        log.info(
            f"{flagged} The true share of sarcasm may be far from that. To estimate it, label "
            "the posts that `sarcflow sample` draws, and give them as --labels."
        )
