"""What was run: its data, models and parameters, as the reports describe them."""

import json
import re
import sys
from pathlib import Path
from typing import Any

from sarcflow.params import Params
from sarcflow.project.template import ROOT

_SAMPLE = Path("data", "sample")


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
    changes = {key: value for key, value in params.models[name].items() if key != "first_seed_only"}
    module = sys.modules[type(params.link(name, params.seeds[0]).step).__module__]
    line = (module.__doc__ or "Its file has no docstring to describe it.").partition("\n")[0]
    line = re.sub(rf"^`{re.escape(name)}`: (.)", lambda start: start[1].upper(), line).replace(
        "`", ""
    )
    if like := changes.pop("like", None):
        listed = ", ".join(
            f"{key}: {json.dumps(_portable(value))}" for key, value in changes.items()
        )
        return f"Like {like}{f', but with {listed}' if listed else ''}." + (
            "" if like in params.tables.table3 else f" {line}"
        )
    return line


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
