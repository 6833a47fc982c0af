"""Snakemake goes by timestamps, which git and DVC scramble. Receipts set them right.

A job that succeeds leaves a receipt beside its outputs: its rule's inputs and parameters, and the
digests of all that it read and wrote. Before Snakemake plans, `settle` makes an output whose
receipt holds as new as its inputs, and any other older than all of them.
"""

import atexit
import functools
import json
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from sarcflow.errors import SarcflowError
from sarcflow.files import read_json, write_json
from sarcflow.pipeline import digests

_SECOND = 10**9
_CURRENT = 2 * _SECOND  # into 1970. Outdated files are dated the second before.
# An input of every rule, dated _CURRENT. Without it, Snakemake would accept an outdated file whose
# other inputs are missing, or as old as it.
CLOCK = digests.SCRATCH / "receipts-were-checked"
_FOLDER = ".receipts"
_FOLDER_TIME = ".snakemake_timestamp"  # Snakemake reads a folder's time from this, if it is there


def recipe(rule: str, script: str, input: Any, output: Any, params: Any) -> dict[str, Any]:
    """What a rule says for one job. Its docstring, log and resources shape no result."""
    named = {"input": input, "output": output, "params": params}
    said = {"rule": rule, "script": Path(script).name} | {
        k: dict(v.items()) for k, v in named.items()
    }
    return json.loads(json.dumps(said, default=list))


def write(recipe: dict[str, Any], inputs: dict[str, Any], outputs: list[str]) -> None:
    """`inputs` are the digests from before the job."""
    if changed := [name for name, was in inputs.items() if digests.of_file(name) != was]:
        raise SarcflowError(f"{changed[0]} changed during the run. Start it again.")
    receipt = {
        "recipe": recipe,
        "files": inputs | digests.of_files(outputs),
        "code": digests.of_code_used(),
        "libraries": digests.of_libraries_used(),
        "encoders": {name: digests.of_encoder(name) for name in _encoders(recipe)},
    }
    for output in outputs:
        place(output).parent.mkdir(parents=True, exist_ok=True)
        write_json(place(output), receipt)


def place(output: str | Path) -> Path:
    """Where the output's receipt lies: in a folder that DVC versions, so they travel together."""
    path = Path(output)
    top = Path("results") if path.parts[0] == "results" else path.parent
    return top / _FOLDER / f"{path.relative_to(top)}.json"


def lock() -> bool:
    """Take the folder until this process ends. False if a run is making files in it."""
    from filelock import FileLock, Timeout

    held = FileLock(digests.SCRATCH / "lock")
    try:
        held.acquire(blocking=False)
    except Timeout:
        return False
    atexit.register(held.release)
    return True


def settle(rules: Iterable[Any], folders: Iterable[str]) -> None:
    """Set the time of each file in `folders` that one of Snakemake's `rules` makes."""
    rules = list(rules)
    makers = dict(found for folder in folders for found in _made(folder, rules))
    of_file, of_code = functools.cache(digests.of_file), functools.cache(digests.of_code)

    def holds(receipt: dict[str, Any], output: str) -> bool:
        return (
            receipt["recipe"] == _recipe_now(makers[output], output)
            and all(of_code(name) == was for name, was in receipt["code"].items())
            and all(digests.of_library(name) == was for name, was in receipt["libraries"].items())
            and all(of_file(name) == was for name, was in receipt["files"].items())
            # A clone that has pulled its results need never have fetched the encoder.
            and all(digests.of_encoder(n) in (None, was) for n, was in receipt["encoders"].items())
        )

    @functools.cache
    def time_of(name: str) -> int:
        stamp = Path(name, _FOLDER_TIME) if Path(name, _FOLDER_TIME).exists() else Path(name)
        now = due = stamp.stat().st_mtime_ns if stamp.exists() else 0
        if name in makers:
            # DVC knows a file by its time, so neither branch gives two contents the same one.
            receipt, due = _read(name), _SECOND + now % _SECOND
            if receipt and holds(receipt, name):
                inputs = receipt["files"].keys() - _flat(receipt["recipe"]["output"].values())
                newest = max(map(time_of, inputs))
                due = now if now >= newest else max(newest, time.time_ns())
        if due != now:
            os.utime(stamp, ns=(due, due))
        return due

    CLOCK.write_text("Not empty, or Snakemake would excuse it by its checksum.\n")
    os.utime(CLOCK, ns=(_CURRENT, _CURRENT))
    for output in makers:
        time_of(output)


def is_superseded(output: Path) -> bool:
    """Whether `settle` found this file outdated, though it is just as its job left it."""
    receipt = _read(output)
    unchanged = receipt and receipt["files"].get(str(output)) == digests.of_file(output)
    return bool(unchanged) and output.stat().st_mtime_ns < _CURRENT


def _made(folder: str, rules: list[Any]) -> Iterator[tuple[str, Any]]:
    for path in Path(folder).glob("[!.]*"):
        if rule := next((rule for rule in rules if rule.is_producer(str(path))), None):
            yield str(path), rule
        elif path.is_dir():
            yield from _made(str(path), rules)


def _recipe_now(rule: Any, output: str) -> dict[str, Any] | None:
    """None if params.yaml no longer describes that job, as after a model was removed."""
    from snakemake.exceptions import InputFunctionException

    wildcards = rule.get_wildcards(output)
    try:
        input, outputs = rule.expand_input(wildcards)[0], rule.expand_output(wildcards)[0]
        params = rule.expand_params(wildcards, input, outputs, None)[0]
    except InputFunctionException:
        return None
    return recipe(rule.name, rule.script, input, outputs, params)


def _read(output: str | Path) -> dict[str, Any] | None:
    try:
        return read_json(place(output))
    except OSError, ValueError:  # missing, or cut short by a kill
        return None


def _flat(values: Iterable[str | list[str]]) -> set[str]:
    return {name for value in values for name in ([value] if isinstance(value, str) else value)}


def _encoders(recipe: dict[str, Any]) -> list[str]:
    settings = (step["settings"] for step in recipe["params"].get("chain", []))
    return sorted({found["encoder"] for found in settings if found.get("encoder")})
