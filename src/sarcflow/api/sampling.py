"""Drawing posts to label, and reading the answers back."""

import logging
import os
from typing import Any

import numpy as np
import pandas as pd

from sarcflow.api import DEFAULT_SAMPLE_SIZE
from sarcflow.api.data import Data, name_of, posts_of, source_of
from sarcflow.api.scored import Scored, fingerprints, numbers
from sarcflow.errors import SarcflowError
from sarcflow.evaluation.shares import draw, relative_chances
from sarcflow.output.destination import Destination
from sarcflow.posts import KEY, POPULATION, SAMPLE_COLUMNS, WEIGHT

ANSWER = "sarcastic"
MAX_SIZE = 100_000

# Else a file that was made or shuffled with NumPy and the same seed would be drawn from unevenly.
_OWN_STREAM = 0x5A3C
_CONTEXT = ["author", "forum", "thread"]  # for `evaluate` and `train`, not for the reader
_FROM_THE_POST = ["id", "parent", "text", *_CONTEXT]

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
    table = posts[_FROM_THE_POST].dropna(axis="columns", how="all")
    design = {KEY: [f"k{key:016x}" for key in fingerprints(posts)], WEIGHT: weights}
    table = table.assign(**design, **{POPULATION: population, ANSWER: None})
    return table.sample(frac=1, random_state=random, ignore_index=True)


def _write(table: pd.DataFrame, destination: Destination) -> None:
    if destination.format != "xlsx":
        destination.write([table])
        return
    from sarcflow.output.labelling import write_form

    with destination.open() as stream:
        write_form(table, [*_CONTEXT, *SAMPLE_COLUMNS], stream)


def _protect_answers(destination: Destination) -> None:
    """Running the command again must not cost someone an afternoon's labelling."""
    path = destination.path
    if not (path and path.exists() and path.stat().st_size):
        return
    try:
        rows, _ = zip(*source_of(path, {}).batches(quiet=True), strict=True)
        added = pd.concat(rows).drop(columns=_FROM_THE_POST, errors="ignore")
        filled = added.replace("", None).dropna(axis="columns", how="all")
        untouched = set(filled) == set(SAMPLE_COLUMNS)
    except SarcflowError:
        untouched = False
    if not untouched:
        raise SarcflowError(f"{path} exists, and may hold answers; choose another name to write.")


def answers(data: Data) -> pd.DataFrame:
    """The posts of a sample that have a label."""
    drawn = posts_of(data, source_of(data, {}))
    if WEIGHT not in drawn:
        raise SarcflowError(
            f"{name_of(data)} lacks the columns {', '.join(SAMPLE_COLUMNS)}, so the chance that "
            "each post had of being labelled is unknown. Label a file that `sarcflow sample` "
            "wrote, and keep its hidden columns."
        )
    return checked_sample(drawn, name_of(data)).dropna(subset="label")


def checked_sample(drawn: pd.DataFrame, name: str) -> pd.DataFrame:
    """A sample as it was read, with numbers for its weights, if its answers can be relied on."""
    labels = drawn["label"].dropna()
    if labels.empty:
        raise SarcflowError(f"{name} has no answers yet; write yes or no in the column '{ANSWER}'.")
    if len(labels) < len(drawn) and labels.all():
        raise SarcflowError(
            f"{name} has yes or nothing in every row. A blank counts as unread, so write no for "
            "the posts that you read and found sincere."
        )
    drawn = drawn.assign(**{column: numbers(drawn[column]) for column in (WEIGHT, POPULATION)})
    whole = drawn[WEIGHT].between(1, np.inf, "left") & drawn[KEY].str.fullmatch("k[0-9a-f]{16}")
    for row in labels.index[~whole[labels.index]]:
        raise SarcflowError(
            f"{name}, row {row + 1}: {KEY} or {WEIGHT} is not as `sarcflow sample` wrote it. A "
            "post that was added by hand has no known chance; remove it."
        )
    return drawn
