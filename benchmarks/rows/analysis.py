"""The analyst's loop: what each command costs, and how right its answers are."""

import functools
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.inputs import WORK, grown, split_csv
from benchmarks.measure import Result, check, measure, once

# None of these posts is among those that the starter learned from.
_LEFT_OUT = {
    "coverage": ("isarcasmeval", "wallace", "ghosh"),
    "tailoring": ("wallace", "mustard", "isarcasmeval", "ghosh"),
}

_SECONDS_A_YEAR = 365 * 86_400


def commands(size: int) -> Iterator[Result]:
    scored, form, page = _scored(size), WORK / "to-label.xlsx", WORK / "summary.html"
    form.unlink(missing_ok=True)
    yield Result("`sample`", size, measure("sarcflow", "sample", scored, "-o", form))

    truth, drawn = pd.read_csv(scored, usecols=["label"])["label"], pd.read_excel(form)
    drawn.assign(sarcastic=truth[drawn["id"] - 1].to_numpy()).to_excel(form, index=False)
    by = "--by", "product", "--by", "created_at:week"
    cost = measure("sarcflow", "summary", scored, "--labels", form, *by, "-o", page)
    check("By 200 labels" in cost.output, "the summary did not use every label")
    yield Result("`summary`, with 200 labels, by product and week", size, cost)

    cost = measure("sarcflow", "train", form, "--from", "starter", "-o", WORK / "tailored")
    yield Result("`train --from starter`", len(drawn), cost)


def _scored(size: int) -> Path:
    """Tweets with random products and dates, as `fast` scores them."""
    file, posts, detector = WORK / f"scored-{size}.csv", WORK / "dated.csv", WORK / "fast"
    if not file.exists():
        random = np.random.default_rng(0)
        for number, chunk in enumerate(grown("ghosh", size)):
            times = np.datetime64("2024-01-01") + random.integers(
                _SECONDS_A_YEAR, size=len(chunk)
            ).astype("timedelta64[s]")
            chunk[["text", "label"]].assign(
                product=random.choice(list("ABCDEFGHIJKL"), len(chunk)),
                created_at=np.datetime_as_string(times, timezone="UTC"),
            ).to_csv(posts, mode="a" if number else "w", header=not number, index=False)
        once("sarcflow", "train", split_csv("sarc-pol", "train"), "-o", detector)
        once("sarcflow", "predict", detector, posts, "-o", file)
        posts.unlink()
    return file


def _simulated(name: str, labels: int) -> Iterator[Result]:
    for corpus in _LEFT_OUT[name]:
        cost = once(sys.executable, "-m", "benchmarks.simulations", name, corpus, labels)
        yield Result(f"Simulated {name}, {corpus}", labels, cost, note=cost.output.splitlines()[-1])


coverage, tailoring = (functools.partial(_simulated, name) for name in _LEFT_OUT)
