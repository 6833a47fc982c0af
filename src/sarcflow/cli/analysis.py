"""The commands that take scored posts: `sample` and `summary`."""

import argparse
from typing import Any

import sarcflow
from sarcflow.api import DEFAULT_SAMPLE_SIZE
from sarcflow.cli.options import Commands, add_command, add_output, add_reading
from sarcflow.cli.pipes import as_file
from sarcflow.output import FORMATS


def register(commands: Commands) -> None:
    command = add_command(commands, sample, "draw scored posts to label")
    command.add_argument("-n", type=int, help=f"how many (default: {DEFAULT_SAMPLE_SIZE})")
    command.add_argument("--seed", type=int, help="another number draws other posts (default: 0)")
    add_output(command, "FILE", "the file to fill in, such as to-label.xlsx")
    _add_scored(command)

    command = add_command(commands, summary, "say how much is sarcastic, and where")
    command.add_argument("--labels", metavar="FILE", help="a filled-in sample, for the true share")
    command.add_argument(
        "--by",
        action="append",
        metavar="COLUMN[:PERIOD]",
        help="group by a column, or by its dates' day, week, month, quarter or year",
    )
    command.add_argument(
        "--date-order", choices=("day-first", "month-first"), help="of a date such as 03/04/2024"
    )
    add_output(command, "FILE", "a table, or an .html page (default: stdout)", required=False)
    command.add_argument("--to", choices=FORMATS, help="a table's format (default: by its suffix)")
    _add_scored(command)


def _add_scored(command: argparse.ArgumentParser) -> None:
    command.add_argument("data", metavar="SCORED", help="a file that `sarcflow predict` wrote")
    command.add_argument("--prefix", help="the one that `predict` was given")
    add_reading(command)


def sample(data: str, **options: Any) -> None:
    with as_file(data) as file:
        sarcflow.sample(file, **options)


def summary(data: str, output: str = "-", **options: Any) -> None:
    with as_file(data) as file:
        sarcflow.summary(file, output, **options)
