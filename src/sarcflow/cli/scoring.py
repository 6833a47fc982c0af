"""The commands that take any posts: `predict`, `explain` and `ingest`."""

import json
import logging
from collections.abc import Mapping
from typing import Any

import sarcflow
from sarcflow.cli.options import (
    CONTEXT,
    Commands,
    add_command,
    add_context,
    add_data,
    add_detector,
    add_json,
    add_output,
    add_reading,
    add_verbatim,
    table,
    text_argument,
)
from sarcflow.cli.pipes import STANDARD_INPUT, as_file
from sarcflow.errors import SarcflowError
from sarcflow.output import FORMATS
from sarcflow.output.escaping import printable

_MOST_REASONS = 15
_HEADINGS = {
    "model": "What the model weighed (+ is towards sarcasm):",
    "leave_out": "What each part adds to the score, against leaving it out:",
}

log = logging.getLogger(__name__)


def register(commands: Commands) -> None:
    command = add_command(commands, predict, "score posts")
    add_detector(command)
    command.add_argument("data", nargs="?", metavar="DATA", help="the posts (default: stdin)")
    command.add_argument(
        "--text",
        dest="texts",
        metavar="TEXT",
        action="append",
        type=text_argument,
        help="a post to score",
    )
    add_context(command)
    add_output(command, "FILE", "the file to write (default: stdout)", required=False)
    command.add_argument("--to", choices=FORMATS, help="its format (default: its suffix, or csv)")
    command.add_argument("--prefix", help="put this before the names of the added columns")
    add_verbatim(command)
    add_reading(command)

    command = add_command(commands, explain, "show the words and features behind a score")
    add_detector(command)
    command.add_argument("--text", required=True, type=text_argument, help="the post")
    add_context(command)
    add_json(command)

    command = add_command(commands, ingest, "save any supported input as the post table")
    add_data(command, labelled=False)
    add_output(command, "FILE", "the file to write, such as posts.parquet")
    add_verbatim(command)


def predict(
    detector: str,
    device: str,
    model_file: str | None = None,
    data: str | None = None,
    texts: list[str] | None = None,
    **options: Any,
) -> None:
    import pandas as pd

    from sarcflow.output.destination import Destination

    context = {name: options.pop(name) for name in CONTEXT if name in options}
    if texts and data:
        raise SarcflowError(f"Both {data} and --text give posts to score; choose one.")
    if context and not texts:
        name = next(iter(context))
        raise SarcflowError(f"--{name} goes with --text; for a file, set {name}_column.")
    predictor = sarcflow.load(detector, device, model_file)
    if texts:
        predictor.predict_file(pd.DataFrame({"text": texts} | context), **options)
        return
    if data in (None, "-") and STANDARD_INPUT.exists():  # as in `< posts.csv -o posts.csv`
        Destination(options.get("output"), options.get("to")).protect([STANDARD_INPUT])
    with as_file(data or "-") as file:
        predictor.predict_file(file, **options)


def explain(
    detector: str, device: str, model_file: str | None = None, as_json: bool = False, **options: Any
) -> None:
    found = sarcflow.load(detector, device, model_file).explain(**options)
    print(json.dumps(found, indent=2) if as_json else printable(_explanation(found)))


def ingest(data: str, output: str, verbatim: bool = False, **reading: Any) -> None:
    from sarcflow.api.data import source_of
    from sarcflow.output.destination import Destination

    source, destination = source_of(data, reading), Destination(output, verbatim=verbatim)
    destination.protect(source.files())
    posts = source.read()
    destination.write([posts])
    log.info(f"Wrote {len(posts):,} posts, {posts['label'].count():,} with a label, to {output}.")


def _explanation(found: Mapping[str, Any]) -> str:
    verdict = {name: value for name, value in found.items() if isinstance(value, bool | float)}
    lines = [table(verdict), ""]
    if "passage" in found:
        lines += ["The passage that raised the score:", f"  {found['passage']}", ""]
    lines += [_HEADINGS[found["method"]]]
    lines += [f"  {share:+.4f}  {name}" for name, share in found["contributions"][:_MOST_REASONS]]
    if "attention" in found:
        heaviest = sorted(found["attention"], key=lambda pair: -pair[1])[:_MOST_REASONS]
        lines += ["", "Attention:", *(f"  {weight:7.4f}  {word}" for word, weight in heaviest)]
    return "\n".join(lines)
