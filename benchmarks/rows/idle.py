"""A run with nothing to do, in a scratch project that has built the sample."""

import shutil
from collections.abc import Iterator

from benchmarks.inputs import WORK
from benchmarks.measure import Result, measure, once
from sarcflow.project.template import ENTRIES, ROOT


def sample(_: int) -> Iterator[Result]:
    folder = WORK / "sample"
    if not folder.exists():
        once("sarcflow", "init", folder)
    for entry in set(ENTRIES) - {"dvc.yaml"}:  # today's workflow, but the jobs built before
        if (ROOT / entry).is_dir():
            shutil.copytree(ROOT / entry, folder / entry, dirs_exist_ok=True)
        else:
            shutil.copy(ROOT / entry, folder / entry)
    once("dvc", "repro", cwd=folder)
    for command in (["snakemake", "--cores", "8"], ["dvc", "repro"]):
        yield Result(f"Nothing to do: `{command[0]}`", None, measure(*command, cwd=folder))
