"""Tables 8 to 11 on all cores, from features that both sides are given."""

from collections.abc import Iterator

import pandas as pd

from benchmarks.inputs import posts_csv
from benchmarks.measure import Result, check, once, peer
from benchmarks.project import RUN, joined, project

_FEATURES = ("terms", "cues", "mean_vector")


def cross_validation(size: int) -> Iterator[Result]:
    folder = project("tables", {"tweets": {"ghosh": {"source": str(posts_csv("ghosh", size))}}})
    given = [RUN / "posts" / "ghosh.pooled" / "split.parquet"]
    given += [RUN / "features" / "ghosh.pooled" / f"{name}.parquet" for name in _FEATURES]
    once("snakemake", "--cores=all", *given, cwd=folder)
    joined(folder, given).to_parquet(folder / "features.parquet")

    tables = [f"results/table{number}.csv" for number in (8, 9, 10, 11)]
    ours = once("snakemake", "--cores=all", *tables, cwd=folder)
    theirs = once(*peer("cell_by_cell"), "features.parquet", "peer.csv", cwd=folder)
    cells = pd.concat(pd.read_csv(folder / table) for table in tables).merge(
        pd.read_csv(folder / "peer.csv"), on=["features", "classifier"], suffixes=("", "_peer")
    )
    gaps = (cells["accuracy"] - cells["accuracy_peer"]).abs()
    close = cells["accuracy_peer"].between(cells["accuracy_low"], cells["accuracy_high"])
    check(len(cells) == 20 and close.all(), f"the accuracies differ:\n{cells}")
    note = f"{len(cells)} accuracies, at most {gaps.max():.4f} apart"
    yield Result(
        "Tables 8 to 11, against a `cross_validate` for each cell", size, ours, theirs, note
    )
