"""Drawing posts to label, and reading the answers back."""

import logging
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from sarcflow.api import DEFAULT_SAMPLE_SIZE
from sarcflow.api.data import Data, name_of, source_of
from sarcflow.api.scored import Scored, batches_of, fingerprints
from sarcflow.errors import SarcflowError
from sarcflow.evaluation.shares import draw, relative_chances
from sarcflow.output.destination import Destination

# Which post a row is, how many posts it stands for, and how many it was drawn from.
KEY, WEIGHT, POPULATION = "sample_key", "sample_weight", "sample_of"
ANSWER = "sarcastic"
MAX_SIZE = 100_000

# Else a file that was made or shuffled with NumPy and the same seed would be drawn from unevenly.
_OWN_STREAM = 0x5A3C
_CONTEXT = ["author", "forum", "thread"]  # for `evaluate` and `train`, not for the reader

log = logging.getLogger(__name__)


def sample(
    data: Data,
    output: str | os.PathLike[str] | None = None,
    *,
    n: int = DEFAULT_SAMPLE_SIZE,
    seed: int = 0,
    prefix: str = "",
    **reading: Any,
) -> pd.DataFrame:
    """Draw `n` posts to label from those that `predict` scored, and save them in `output`.

    They come in random order, with an empty column `sarcastic` for the answers. `prefix` is the
    one that `predict` was given, and `reading` says how to read the data.
    """
    if not 1 <= n <= MAX_SIZE:
        raise SarcflowError(f"A sample holds from 1 to {MAX_SIZE:,} posts, not {n:,}.")
    if seed < 0:
        raise SarcflowError(f"The seed {seed} is negative; give one from 0 up.")
    scored = Scored(data, prefix, reading)
    destination = None if output is None else Destination(output)
    if destination:
        destination.protect(scored.files())
        _protect_answers(destination)
    table = _drawn(scored, n, np.random.default_rng([seed, _OWN_STREAM]))
    if destination:
        _write(table, destination)
    log.info(
        f"Drew {len(table):,} of {table[POPULATION].iloc[0]:,} scored posts. Answer yes or no in "
        f"the column '{ANSWER}', from the top down; you can stop at any row."
    )
    return table


def _drawn(scored: Scored, size: int, random: np.random.Generator) -> pd.DataFrame:
    kept, population = pd.DataFrame(), 0
    for _, posts in scored.batches():
        posts = posts.dropna(subset="score")
        population += len(posts)
        chances = relative_chances(posts["evidence"].to_numpy())
        posts = posts.assign(chance=chances, priority=random.random(len(posts)) / chances)
        kept = pd.concat([kept, posts.nsmallest(size + 1, "priority")])
        kept = kept.nsmallest(size + 1, "priority")
    if not population:
        raise SarcflowError(f"{scored.name} has no scored posts to draw from.")
    chosen, weights = draw(kept["priority"].to_numpy(), kept["chance"].to_numpy(), size)
    posts = kept.iloc[chosen]
    # What a reader does not see lies between the text and the answer, so no sort leaves it behind.
    table = posts[["id", "parent", "text", *_CONTEXT]].dropna(axis="columns", how="all")
    design = {KEY: [f"k{key:016x}" for key in fingerprints(posts)], WEIGHT: weights}
    table = table.assign(**design, **{POPULATION: population, ANSWER: None})
    return table.sample(frac=1, random_state=random, ignore_index=True)


def _write(table: pd.DataFrame, destination: Destination) -> None:
    if destination.format != "xlsx":
        destination.write([table])
        return
    from sarcflow.output.labelling import write_form

    with destination.open() as stream:
        write_form(table, [*_CONTEXT, KEY, WEIGHT, POPULATION], stream)


def _protect_answers(destination: Destination) -> None:
    """Running the command again must not cost someone an afternoon's labelling."""
    path = destination.path
    if not (path and path.exists() and path.stat().st_size):
        return
    try:
        drawn = _read(path, {}, quiet=True)
        untouched = drawn is not None and drawn["label"].isna().all()
    except SarcflowError:
        untouched = False
    if not untouched:
        raise SarcflowError(f"{path} exists, and may hold answers; choose another name to write.")


def answers(data: Data) -> pd.DataFrame:
    """The posts of a sample that have a label, each with its `key`, `weight` and `population`."""
    drawn = _read(data, {}, quiet=False)
    if drawn is None:
        raise SarcflowError(
            f"{name_of(data)} has no column '{WEIGHT}', so the chance that each post had of being "
            "labelled is unknown. Label a file that `sarcflow sample` wrote, and keep its hidden "
            "columns."
        )
    return _answered(drawn, name_of(data))


def weights_of(data: Data, reading: Mapping[str, Any]) -> pd.Series | None:
    """How many posts each labelled row stands for, by its position; None unless it is a sample."""
    drawn = _read(data, reading, quiet=True)
    return None if drawn is None else _answered(drawn, name_of(data))["weight"]


def _read(data: Data, reading: Mapping[str, Any], quiet: bool) -> pd.DataFrame | None:
    parts = []
    for rows, posts in batches_of(data, source_of(data, reading), quiet):
        if not {KEY, WEIGHT, POPULATION} <= set(rows.columns):
            return None
        rows = rows.reset_index(drop=True)
        parts.append(posts.assign(key=rows[KEY], weight=rows[WEIGHT], population=rows[POPULATION]))
    return pd.concat(parts, ignore_index=True)


def _answered(drawn: pd.DataFrame, name: str) -> pd.DataFrame:
    posts = drawn.dropna(subset="label")
    if posts.empty:
        raise SarcflowError(f"{name} has no answers yet; write yes or no in the column '{ANSWER}'.")
    if len(posts) < len(drawn) and posts["label"].all():
        raise SarcflowError(
            f"{name} has yes or nothing in every row. A blank counts as unread, so write no for "
            "the posts that you read and found sincere."
        )
    weights, population = (
        pd.to_numeric(posts[column].astype("str").str.replace(",", "."), errors="coerce")
        for column in ("weight", "population")
    )
    keys = posts["key"].astype("str")
    whole = weights.between(1, population) & keys.str.fullmatch("k[0-9a-f]{16}")
    for row in posts.index[~whole]:
        raise SarcflowError(
            f"{name}, row {row + 1}: {KEY}, {WEIGHT} or {POPULATION} is not as `sarcflow sample` "
            "wrote it. A post that was added by hand has no known chance; remove it."
        )
    numbers = np.array([int(key[1:], 16) for key in keys], np.uint64)
    return posts.assign(key=numbers, weight=weights.astype(float), population=population)
