"""A scratch project, for the benchmarks that go through the workflow."""

import shutil
from contextlib import chdir
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from sarcflow.pipeline.results import plan_run

from benchmarks.inputs import WORK
from benchmarks.measure import once


def project(name: str, preset: dict[str, Any], **changes: Any) -> Path:
    """A new project whose preset is `bench`. `changes` replace top-level parameters."""
    folder = WORK / name
    shutil.rmtree(folder, ignore_errors=True)
    once("sarcflow", "init", folder)
    params = yaml.safe_load((folder / "params.yaml").read_bytes())
    params |= {"preset": "bench", "presets": {"bench": preset}, **changes}
    (folder / "params.yaml").write_text(yaml.safe_dump(params))
    return folder


def outputs(folder: Path, rule: str, place: str) -> list[Path]:
    """What the rule's jobs would write under `place`, such as a dataset's name."""
    with chdir(folder):
        plan = plan_run(yaml.safe_load(Path("params.yaml").read_bytes())).plan
    return [path for path in plan.jobs if path.is_relative_to(plan.place(rule) / place)]


def joined(folder: Path, files: list[Path]) -> pd.DataFrame:
    """The tables side by side. A later one replaces an earlier one's columns, as steps do."""
    table = pd.concat([pd.read_parquet(folder / file) for file in files], axis="columns")
    return table.loc[:, ~table.columns.duplicated(keep="last")]
