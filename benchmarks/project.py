"""A scratch project, for the benchmarks that go through the workflow."""

import shutil
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from benchmarks.inputs import WORK
from benchmarks.measure import once

RUN = Path("data", "runs", "bench")


def project(name: str, preset: dict[str, Any], **changes: Any) -> Path:
    """A new project whose preset is `bench`. `changes` replace top-level parameters."""
    folder = WORK / name
    shutil.rmtree(folder, ignore_errors=True)
    once("sarcflow", "init", folder)
    params = yaml.safe_load((folder / "params.yaml").read_bytes())
    params |= {"preset": "bench", "presets": {"bench": preset}, **changes}
    (folder / "params.yaml").write_text(yaml.safe_dump(params))
    return folder


def joined(folder: Path, files: list[Path]) -> pd.DataFrame:
    """The tables side by side. A later one replaces an earlier one's columns, as steps do."""
    table = pd.concat([pd.read_parquet(folder / file) for file in files], axis="columns")
    return table.loc[:, ~table.columns.duplicated(keep="last")]
