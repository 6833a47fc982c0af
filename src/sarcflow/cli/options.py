"""What the commands share: their options, and how they print figures."""

import argparse
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from sarcflow.errors import SarcflowError

Commands = Any  # what `add_subparsers` returns, whose class is private

CONTEXT = {"author": "who wrote it", "forum": "where it was posted", "parent": "what it replies to"}
READING = {
    "text_column": "the column that holds the posts",
    "label_column": "the column that says which are sarcastic",
    **{f"{name}_column": f"the column for {meaning}" for name, meaning in CONTEXT.items()},
    "id_column": "the column that names each post",
    "thread_column": "the column for what stays together in a split",
    "pair_column": "the column that pairs a sarcastic and a sincere reply",
    "split_column": "the column that says train, validation or test",
    "sarcastic_label": "the label that means sarcastic; every other then means sincere",
    "header_row": "the number of the row that names the columns",
    "skip_rows": "how many rows under the header are not posts",
    "sheet": "the worksheet",
    "format": "the input's format, such as delimited, json_lines, lines, parquet or workbook",
    "encoding": "the input's encoding, such as cp1251",
    "delimiter": "the character between fields",
    "quoted": "false if quotation marks are all part of the texts; true to trust them",
}
LABELLING = {
    "label_by_keyword": "take the labels from hashtags such as #sarcasm and #notsarcasm",
    "untagged_sincere": "with that, count a post with no such hashtag as sincere",
}
_DATA = "a file, a folder, or a named download such as sarc-pol"


def flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def add_command(
    commands: Commands, run: Callable[..., None], purpose: str
) -> argparse.ArgumentParser:
    """A command that is named after its function. An option that is not given is not passed on."""
    command = commands.add_parser(
        run.__name__,
        help=purpose,
        description=f"{purpose[0].upper()}{purpose[1:]}.",
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    command.set_defaults(run=run)
    return command


def add_json(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", dest="as_json", action="store_true", help="print JSON")


def add_detector(command: argparse.ArgumentParser) -> None:
    command.add_argument("detector", metavar="DETECTOR", help="a folder, starter or starter-large")
    command.add_argument("--threshold", type=float, help="flag from this score, not its own")
    command.add_argument("--device", default="auto", help="auto (the default), cpu, cuda or mps")
    command.add_argument(
        "--model-file", metavar="FILE", help="the Python file of a model that is not built in"
    )


def add_data(command: argparse.ArgumentParser, labelled: bool = True) -> None:
    command.add_argument("data", metavar="DATA", help=_DATA)
    for setting, meaning in LABELLING.items() if labelled else ():
        command.add_argument(flag(setting), action="store_true", help=meaning)
    add_reading(command)


def add_output(
    command: argparse.ArgumentParser, name: str, purpose: str, required: bool = True
) -> None:
    command.add_argument("-o", "--output", metavar=name, help=purpose, required=required)


def add_verbatim(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--verbatim",
        action="store_true",
        help="write exact texts in CSV and TSV, even those that a spreadsheet would run",
    )


def add_settings(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--set",
        dest="settings",
        action="append",
        metavar="KEY=VALUE",
        help="change a key of params.yaml (split.test_share=0.2) or of the model (epochs=5)",
    )


def add_context(command: argparse.ArgumentParser) -> None:
    for name, meaning in CONTEXT.items():
        command.add_argument(flag(name), type=text_argument, help=f"for --text: {meaning}")


def add_reading(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("reading DATA, where its names and content do not settle it")
    for setting, meaning in READING.items():
        group.add_argument(flag(setting), metavar=setting.split("_")[-1].upper(), help=meaning)
    group.add_argument("--unbalanced", action="store_true", help="read SARC's unbalanced files")


def text_argument(argument: str) -> str:
    """The argument, which argparse refuses if the terminal's bytes were not UTF-8."""
    return os.fsencode(argument).decode()


def parsed_settings(settings: Iterable[str]) -> dict[str, Any]:
    import yaml

    parsed = {}
    for setting in settings:
        try:
            key, value = setting.split("=", 1)
            parsed[key] = yaml.safe_load(value)
        except ValueError, yaml.YAMLError:
            raise SarcflowError(
                f"--set {setting} is not KEY=VALUE with a YAML value; write it like epochs=5."
            ) from None
    return parsed


def table(values: Mapping[str, Any]) -> str:
    width = max(map(len, values), default=0)
    return "\n".join(f"{name:{width}}  {_value(value)}" for name, value in values.items())


def _value(value: object) -> str:
    return f"{value:.4f}" if isinstance(value, float) else str(value)
