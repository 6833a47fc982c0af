"""What was run: its data, models and parameters, as the reports describe them."""

import json
import sys
from pathlib import Path
from typing import Any

from sarcflow.params import Params
from sarcflow.project.template import ROOT

_SAMPLE = Path("data", "sample")
_NOT_THE_MODEL = ("like", "first_seed_only")


def describe_data(params: Params) -> dict[str, dict[str, Any]]:
    """Each dataset's source, and whether that is the invented sample."""
    return {
        name: {"source": _portable(dataset.source), "invented": _is_sample(dataset.source)}
        for name, dataset in {**params.inputs.datasets, **params.inputs.tweets}.items()
    }


def describe_models(params: Params, names: list[str]) -> dict[str, str]:
    """The first line of each model's file; for a variant, also what it changes."""
    return {name: _description(params, name) for name in names}


def _description(params: Params, name: str) -> str:
    module = sys.modules[type(params.link(name, params.seeds[0]).step).__module__]
    line = (module.__doc__ or "Its file has no docstring.").partition("\n")[0].replace("`", "")
    line = line.removeprefix(f"{name}: ")
    entry = _portable(params.models[name])
    if "like" not in entry:
        return line[:1].upper() + line[1:]
    changes = [f"{key}: {json.dumps(entry[key])}" for key in entry if key not in _NOT_THE_MODEL]
    variant = f"Like {entry['like']}" + f", but with {', '.join(changes)}" * bool(changes)
    return f"{variant}." if entry["like"] in params.tables.table3 else f"{variant}. {line}"


def describe_parameters(params: Params, names: list[str]) -> dict[str, Any]:
    """The parameters that the default results follow, with these models' defaults filled in."""
    inputs = params.inputs
    models = {name: params.link(name, params.seeds[0]).step.settings() for name in names}
    for settings in models.values():
        settings.pop("seed", None)  # each of `seeds` in turn
    values = params.settings()
    run = {key: values[key] for key in ("seeds", "device", "split", "twitter", "report", "steps")}
    return _portable(run | {"inputs": inputs.settings() | {"score": None}, "models": models})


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
