"""The parameters of training outside the workflow: the built-in ones, with the user's changes."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sarcflow.errors import SarcflowError, suggestion
from sarcflow.params import Params, read_yaml, with_defaults
from sarcflow.params.presets import Preset
from sarcflow.registry import add_project_models

_PROJECT = Path("params.yaml")


def params_for(
    model: str, changes: Mapping[str, Any], file: str | os.PathLike[str] | None = None
) -> Params:
    """`changes` has params.yaml's dotted keys, or bare ones for the model or its preset.

    A `file` goes over the built-in parameters, and brings the models/ folder beside it. So does
    the current folder's params.yaml, for a model that is not built in.
    """
    values = with_defaults({})
    if file is None and model not in values["models"] and _PROJECT.is_file():
        file = _PROJECT
    if file is not None:
        file = Path(file).expanduser()
        values = with_defaults(read_yaml(file))
        add_project_models(file.parent)
    if model not in values["models"]:
        raise SarcflowError(f"There is no model '{model}'. {suggestion(model, values['models'])}")
    values["split"]["test_share"] = 0  # nothing would score those rows, so training gets them
    for entry in [*values["models"].values(), *values["steps"].values()]:
        if entry.get("threads") == "half":  # no other job shares the machine
            entry["threads"] = "all"
    for key, value in changes.items():
        preset = f"presets.{changes.get('preset', values['preset'])}"
        if key == "seed":
            key, value = "seeds", [value]
        elif key in Preset.names():
            if key == "encoder":  # the one that the user names serves every model
                _assign(values, f"{preset}.best_encoder", None)
                _assign(values, f"{preset}.best_start", None)
                for entry in values["models"].values():
                    entry.pop("encoder", None)
            key = f"{preset}.{key}"
        elif "." not in key and key not in Params.names():
            key = f"models.{model}.{key}"
        _assign(values, key, value)
    params = Params.checked(values, "")
    params.check_steps()
    return params


def _assign(values: dict[str, Any], key: str, value: Any) -> None:
    *sections, last = key.split(".")
    for section in sections:
        if not isinstance(values.get(section), dict):
            others = [name for name, found in values.items() if isinstance(found, dict)]
            raise SarcflowError(
                f"{key}: there is no section '{section}'. {suggestion(section, others)}"
            )
        values = values[section]
    values[last] = value
