"""What was run: its data, parameters and commit. Planning calls this, so it stays light."""

import subprocess
from pathlib import Path
from typing import Any

from sarcflow.params import Params
from sarcflow.project.template import ROOT

_SAMPLE = Path("data", "sample")
_OUTPUTS = ("results", "dvc.lock")  # git tracks these, and the run itself changes them


def describe_data(params: Params) -> dict[str, dict[str, Any]]:
    """Each dataset's source, and whether that is the invented sample."""
    return {
        name: {"source": _portable(dataset.source), "invented": _is_sample(dataset.source)}
        for name, dataset in {**params.inputs.datasets, **params.inputs.tweets}.items()
    }


def describe_parameters(params: Params) -> dict[str, Any]:
    """The parameters that the default results follow, with the models' defaults filled in."""
    inputs, tables = params.inputs, params.tables
    names = [*tables.table3, *tables.table4] if inputs.datasets else []
    names += ["two_stage", *tables.table12] if inputs.tweets else []
    models = {
        name: params.model(name, params.seeds[0]).settings()
        for name in dict.fromkeys(names)
        if params.can_run(name)
    }
    for settings in models.values():
        settings.pop("seed", None)  # each of `seeds` in turn
    values = params.settings()
    run = {key: values[key] for key in ("seeds", "device", "split", "twitter", "report", "steps")}
    return _portable(run | {"inputs": inputs.settings(), "models": models})


def current_commit() -> dict[str, Any] | None:
    """None unless git has a commit of this project. A repository around it need not hold it."""
    try:
        commit, _ = _git("rev-parse", "HEAD", "HEAD:./params.yaml").split()
        others = (f":!{path}" for path in _OUTPUTS)
        changes = _git("status", "--porcelain", "--untracked-files=normal", "--", ".", *others)
    except (OSError, subprocess.CalledProcessError):
        return None
    return {"id": commit[:10], "changed": bool(changes)}


def _git(*arguments: str) -> str:
    command = ["git", "--no-optional-locks", *arguments]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")


def _is_sample(source: str) -> bool:
    path = Path(source).expanduser().resolve()
    return any(path.is_relative_to(sample.resolve()) for sample in (_SAMPLE, ROOT / _SAMPLE))


def _portable(value: Any) -> Any:
    """`value` with each path that leaves the project cut to its last name."""
    if isinstance(value, dict):
        return {key: _portable(item) for key, item in value.items()}
    if isinstance(value, str) and (Path(value).is_absolute() or value.startswith(("~", ".."))):
        return Path(value).name
    return value
