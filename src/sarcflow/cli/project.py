"""The commands around a project: `init`, `experiments` and `doctor`."""

import shlex
from pathlib import Path

from sarcflow.cli.options import Commands, add_command
from sarcflow.errors import SarcflowError


def register(commands: Commands) -> None:
    command = add_command(commands, init, "create a Snakemake and DVC project")
    command.add_argument("folder", metavar="DIR", help="where to create it")
    command = add_command(commands, experiments, "rank a project's DVC experiments on validation")
    command.add_argument("--by", choices=["roc_auc", "macro_f1", "accuracy"], default="roc_auc")
    add_command(commands, doctor, "say what is missing, and how to install it")


def init(folder: str) -> None:
    from sarcflow.project.create import create_project

    create_project(Path(folder).expanduser())
    print(f"Created {folder}. To build its tables from the sample:")
    print(f"  cd {shlex.quote(folder)} && snakemake --cores all    # or: dvc repro")


def experiments(by: str) -> None:
    from sarcflow.project import experiments

    print(experiments.experiments(by).reset_index().to_string(index=False))


def doctor() -> None:
    from sarcflow.project.doctor import library_problem, optional_problems

    if problem := library_problem():
        raise SarcflowError(f"Python libraries are missing or of the wrong version: {problem}.")
    print("ok       Python libraries")
    for name, problem in optional_problems().items():
        print(f"missing  {name}. {problem}" if problem else f"ok       {name}")
