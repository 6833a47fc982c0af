"""What Snakemake and DVC cost by themselves: with nothing to do, and around one training."""

import shutil
from collections.abc import Iterator

from benchmarks.inputs import WORK
from benchmarks.measure import Result, measure, once
from benchmarks.project import RUN, project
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
        yield Result(f"`{command[0]}` with nothing to do", None, measure(*command, cwd=folder))


def experiment(_: int) -> Iterator[Result]:
    """One value of a sweep, beside the training that it holds."""
    datasets = {"posts": {"source": "data/sample/pol"}}
    tables = {"table3": ["majority", "cbow"]}
    folder = project("experiment", {"datasets": datasets}, tables=tables, seeds=[1])
    record = "dvc repro && git add -A && git commit -m first"
    once("sh", "-c", f"git config user.name b && git config user.email b && {record}", cwd=folder)
    sweep = "dvc exp run train --queue -S models.cbow.lr=0.02,0.03,0.04 && dvc exp run --run-all"
    queued = once("sh", "-c", sweep, cwd=folder)
    yield Result(
        "`dvc exp run train`, through DVC's queue",
        None,
        queued._replace(seconds=queued.seconds / 3),
    )
    direct = once("dvc", "exp", "run", "train", "-S", "models.cbow.lr=0.01", cwd=folder)
    yield Result("`dvc exp run train`, in the workspace", None, direct)
    file = RUN / "models/posts/cbow/seed1/training.json"
    yield Result(
        "That experiment's training job alone",
        None,
        once("snakemake", "-c1", "-f", file, cwd=folder),
    )
