"""DVC's experiments, cut down to what a sweep changed and how it did on validation."""

import json
import subprocess
import sys
from typing import Any

import pandas as pd

from sarcflow.errors import SarcflowError

_METRICS = "results/validation.json"


def experiments(metric: str) -> pd.DataFrame:
    """A row for each experiment on the current commit, best first. It holds no test figure.

    `validation_METRIC` is the mean over the datasets and the models that the sweep moved.
    """
    runs = {
        run["name"]: run["revs"][0]["data"]
        for commit in _show()
        for run in commit.get("experiments") or []
        if not run["executor"] or run["executor"]["state"] == "success"
    }
    if not runs:
        raise SarcflowError("This commit has no finished experiment; start one with `dvc exp run`.")
    params = _table({name: run["params"]["params.yaml"] for name, run in runs.items()})
    figures = _table({name: run["metrics"].get(_METRICS, {}) for name, run in runs.items()})
    figures = figures.filter(regex=rf"\.validation_{metric}$")
    moved = _differing(figures) if len(_differing(figures).columns) else figures
    table = _differing(params).assign(**{f"validation_{metric}": moved.mean(axis="columns")})
    return table.sort_values(table.columns[-1], ascending=False).rename_axis("experiment")


def _show() -> list[dict[str, Any]]:
    command = [sys.executable, "-m", "dvc", "exp", "show", "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SarcflowError(f"DVC cannot list experiments here. {done.stderr.strip()}")
    return json.loads(done.stdout)


def _table(files: dict[str, dict[str, Any]]) -> pd.DataFrame:
    """A column for each dotted key."""
    return pd.json_normalize([file.get("data", {}) for file in files.values()]).set_axis(
        list(files)
    )


def _differing(table: pd.DataFrame) -> pd.DataFrame:
    return table.loc[:, table.map(repr).nunique() > 1]
