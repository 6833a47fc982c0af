"""The commands that take labelled posts: `train`, `evaluate` and `audit`."""

import json
from collections.abc import Iterable
from typing import Any

import sarcflow
from sarcflow.api import DEFAULT_MODEL
from sarcflow.cli.options import (
    Commands,
    add_command,
    add_data,
    add_detector,
    add_json,
    add_output,
    add_settings,
    parsed_settings,
    table,
)


def register(commands: Commands) -> None:
    command = add_command(commands, train, "train a detector on labelled posts")
    add_data(command)
    add_output(command, "DETECTOR", "the folder to write")
    command.add_argument("--model", metavar="NAME", help=f"the model (default: {DEFAULT_MODEL})")
    command.add_argument("--params", metavar="FILE", help="a params.yaml, for its values")
    add_settings(command)

    command = add_command(commands, evaluate, "measure a detector on labelled posts")
    add_detector(command)
    add_data(command)
    add_json(command)

    command = add_command(commands, audit, "look for label leaks in a dataset")
    add_data(command)
    add_settings(command)
    add_json(command)


def train(data: str, output: str, settings: Iterable[str] = (), **options: Any) -> None:
    detector = sarcflow.train(data, output, settings=parsed_settings(settings), **options).detector
    print(f"Saved {output}. On its validation posts:")
    print(table({"threshold": detector.threshold} | detector.validation))


def evaluate(detector: str, device: str, data: str, as_json: bool = False, **options: Any) -> None:
    found = sarcflow.load(detector, device).evaluate(data, **options)
    print(json.dumps(found, indent=2) if as_json else table(found))


def audit(data: str, settings: Iterable[str] = (), as_json: bool = False, **reading: Any) -> None:
    from sarcflow.api.labelled import Labelled
    from sarcflow.evaluation import audit
    from sarcflow.params.defaults import params_for

    params = params_for(DEFAULT_MODEL, parsed_settings(settings))
    found = audit.audit(Labelled(data, reading, params).every_row(), params.marks)
    if as_json:
        print(found.to_json(orient="records", indent=2))
    else:
        print(found.fillna({"token": ""}).to_string(index=False))
