"""`sarcflow init`: a copy of the workflow, less what this installation cannot run."""

import logging
import re
import shutil
import subprocess
from pathlib import Path

from ruamel.yaml import YAML

from sarcflow.errors import SarcflowError
from sarcflow.params import Params
from sarcflow.project.doctor import PARTS, Part
from sarcflow.project.template import ENTRIES, ROOT
from sarcflow.registry import step_name

log = logging.getLogger(__name__)


def create_project(folder: Path) -> None:
    if clashes := [entry for entry in ENTRIES if (folder / entry).exists()]:
        raise SarcflowError(f"{folder} already has {clashes[0]}; choose a new or empty folder.")
    for entry in ENTRIES:
        (folder / entry).parent.mkdir(parents=True, exist_ok=True)
        copy = shutil.copytree if (ROOT / entry).is_dir() else shutil.copyfile
        copy(ROOT / entry, folder / entry)
    # The package and its environment are not in such a project. DVC sees them in data/watched.
    stages = folder / "dvc.yaml"
    stages.write_text(re.sub(r" *- (src/.*|scripts/.*|environment.yml)\n", "", stages.read_text()))
    for part in PARTS:
        if problem := part.problem():
            _leave_out(part, problem, folder / "params.yaml")
    if shutil.which("git"):
        subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    else:
        log.warning("git is missing. Snakemake works without it; for DVC, run `git init` there.")


def _leave_out(part: Part, problem: str, params_file: Path) -> None:
    yaml = YAML()  # keeps the comments
    yaml.width = 100
    values = yaml.load(params_file)
    params = Params.read(values)
    left_out = []
    for table, rows in values["tables"].items():
        if needy := [row for row in rows if _needs(params, row, part)]:
            values["tables"][table] = type(rows)(row for row in rows if row not in needy)
            left_out.append(f"{', '.join(needy)} from {table}")
    if params.inputs.tweets and _needs(params, "two_stage", part):  # all their tables build on it
        for preset in values["presets"].values():
            preset.pop("tweets", None)
        left_out.append("the tweet datasets, and so Tables 8 to 12")
    yaml.dump(values, params_file)
    if left_out:
        log.warning(
            f"{part.name} is missing, so params.yaml leaves out {'; '.join(left_out)}.\n"
            f"  {problem} Then run init again, in a new folder."
        )


def _needs(params: Params, model: str, part: Part) -> bool:
    return not part.steps.isdisjoint(map(step_name, params.chain(model, params.seeds[0]).values()))
