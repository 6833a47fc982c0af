"""The commands that take labelled posts: `train`, `evaluate` and `audit`."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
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
    command.add_argument(
        "--from",
        dest="start",
        metavar="DETECTOR",
        help="tailor this detector, such as starter, to the labels, which can then be few",
    )
    command.add_argument("--model-file", metavar="FILE", help="for --from, as `predict` takes it")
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


def train(
    data: str,
    output: str,
    settings: Iterable[str] = (),
    model_file: str | None = None,
    **options: Any,
) -> None:
    if model_file:
        from sarcflow.registry import add_models

        add_models(Path(model_file).expanduser())
    detector = sarcflow.train(data, output, settings=parsed_settings(settings), **options).detector
    found = detector.cross_validated or detector.validation
    rows = (
        "each fifth of its posts, held out in turn"
        if detector.cross_validated
        else "its validation posts"
    )
    print(f"Saved {output}. On {rows}, with 95% intervals:")
    print(_figures({"threshold": detector.threshold} | found))
    if detector.text_only:
        print("By their text alone, as for a post whose author and forum it does not know:")
        print(_figures(detector.text_only))
    print(_verdict(found, detector.text_only))
    if "roc_auc_gain" in found:
        print(_whether_it_helped(found))


def evaluate(
    detector: str,
    device: str,
    data: str,
    model_file: str | None = None,
    as_json: bool = False,
    **options: Any,
) -> None:
    found = sarcflow.load(detector, device, model_file).evaluate(data, **options)
    print(json.dumps(found, indent=2) if as_json else f"{_figures(found)}\n{_verdict(found)}")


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


def _figures(found: Mapping[str, Any]) -> str:
    """A table in which each interval stands beside its figure."""
    return table(
        {
            name: f"{value:.4f}  ({found[f'{name}_low']:.2f} to {found[f'{name}_high']:.2f})"
            if f"{name}_low" in found
            else value
            for name, value in found.items()
            if not name.endswith(("_low", "_high"))
        }
    )


def _verdict(found: Mapping[str, float], text_only: Mapping[str, float] | None = None) -> str:
    from sarcflow.evaluation.figures import beats_chance

    if not beats_chance(found):
        return (
            "On these posts the detector cannot be told from chance. Check the labels, and label "
            "more posts, above all of the rarer kind."
        )
    if text_only and not beats_chance(text_only):
        return (
            "The detector beats chance only by knowing authors or forums. By the text alone it "
            "cannot be told from chance."
        )
    return "The detector does better than chance on these posts."


def _whether_it_helped(found: Mapping[str, float]) -> str:
    change = f"ROC AUC went from {found['roc_auc_before']:.3f} to {found['roc_auc']:.3f}"
    if found["roc_auc_gain_low"] > 0:
        return f"The labels helped: {change}."
    if found["roc_auc_gain_high"] < 0:
        return f"The labels hurt: {change}. Check them, or keep the detector that you started from."
    return (
        f"{change}, a change that so few labels cannot tell from chance. The scores and the "
        "threshold are now set for your posts."
    )
