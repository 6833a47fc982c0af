"""Keeping docs/figures/speed.csv, from which docs/performance.md takes its tables."""

import subprocess
from pathlib import Path

import pandas as pd

from benchmarks.measure import Result

FILE = Path(__file__).parents[1] / "docs" / "figures" / "speed.csv"


def record(result: Result) -> None:
    """In the place of the same work at the same size, or else after that work's other rows."""
    commit = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], text=True).strip()
    row = {"work": result.work, "size": result.size, "note": result.note, "commit": commit}
    for side, cost in {"": result.ours, "peer_": result.peer}.items():
        if cost:
            row[f"{side}seconds"] = round(cost.seconds, 2)
            row[f"{side}megabytes"] = round(cost.megabytes)
    table = pd.concat([pd.read_csv(FILE, dtype={"commit": "str"}), pd.DataFrame([row])])
    table["place"], table["size"] = pd.factorize(table["work"])[0], table["size"].astype("Int64")
    table = table.drop_duplicates(["work", "size"], keep="last").sort_values(["place", "size"])
    table.drop(columns="place").to_csv(FILE, index=False, float_format="%g")
