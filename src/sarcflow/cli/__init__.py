"""The `sarcflow` command. Until the arguments are parsed, it imports nothing heavy."""

import argparse
import logging
import os
import re
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import sarcflow
from sarcflow.cli import analysis, project, scoring, training
from sarcflow.cli.options import LABELLING, READING, flag
from sarcflow.errors import SarcflowError
from sarcflow.lazy import collect_garbage_rarely
from sarcflow.output.escaping import printable

# The library's messages name a setting as Python and params.yaml spell it.
_OTHERS = ("prefix", "verbatim", "date_order")
_SETTING = re.compile(rf"\b(set|turn) ({'|'.join([*READING, *LABELLING, *_OTHERS])})\b")


def run() -> None:
    collect_garbage_rarely()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are removed
    sys.exit(main())


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(parser().parse_args(arguments))
    command = options.pop("run")
    try:
        with _messages_on_stderr():
            command(**options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # `| head` has what it wanted. Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (SarcflowError, OSError) as error:
        print(f"Error: {_for_terminal(str(error))}", file=sys.stderr)
        return 1
    return 0


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="sarcflow", description="Detect sarcasm in posts.")
    top.add_argument(
        "--version", action=_Version, nargs=0, default=argparse.SUPPRESS, help="print the version"
    )
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    for group in (scoring, analysis, training, project):
        group.register(commands)
    return top


class _Version(argparse.Action):
    """Looks the version up only when asked, which saves every other command the time."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(parser.prog, sarcflow.__version__)
        parser.exit()


def _for_terminal(message: str) -> str:
    """Messages quote users' file names and cells, which may hold a terminal's codes."""
    return printable(_SETTING.sub(lambda found: f"{found[1]} {flag(found[2])}", message))


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _for_terminal(record.getMessage())


@contextmanager
def _messages_on_stderr() -> Iterator[None]:
    log, handler = logging.getLogger("sarcflow"), logging.StreamHandler()
    handler.setFormatter(_Formatter())
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
