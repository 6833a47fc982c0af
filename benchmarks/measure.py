"""Timing a command, and watching its memory."""

import re
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, STDOUT
from typing import NamedTuple

import psutil

_SAMPLE_SECONDS = 0.05
_BRIEF_SECONDS = 10  # a command that is quicker than this runs three times


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak, summed over the command's processes
    output: str


class Result(NamedTuple):
    work: str
    size: int | None
    ours: Cost
    peer: Cost | None = None
    note: str = ""


def check(holds: bool, failure: str) -> None:
    """A time means nothing unless both sides did the same work."""
    if not holds:
        raise SystemExit(f"Error: {failure}")


def measure(*command: object, cwd: Path | None = None) -> Cost:
    """The median cost of a command that can be repeated."""
    costs = [once(*command, cwd=cwd)]
    if costs[0].seconds < _BRIEF_SECONDS:
        costs += [once(*command, cwd=cwd) for _ in range(2)]
    return sorted(costs)[len(costs) // 2]


def once(*command: object, cwd: Path | None = None) -> Cost:
    words, memory, done = list(map(str, command)), [0], threading.Event()
    started = time.perf_counter()
    process = psutil.Popen(words, cwd=cwd, stdout=PIPE, stderr=STDOUT, text=True)

    def watch() -> None:
        while not done.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error):  # a process may end while it is looked at
                family = [process, *process.children(recursive=True)]
                memory.append(sum(member.memory_info().rss for member in family))

    threading.Thread(target=watch, daemon=True).start()
    output, _ = process.communicate()
    seconds = time.perf_counter() - started
    done.set()
    if process.returncode:
        raise SystemExit(f"{' '.join(words)} failed:\n{output[-4000:]}")
    return Cost(seconds, max(memory) / 1e6, output)


def posts_a_second(printed: str) -> float:
    """The first training speed that a command printed."""
    return float(re.findall(r"([\d,.]+) posts a second", printed)[0].replace(",", ""))


def peer(name: str) -> list[object]:
    """The command that runs one of the programs in peers/."""
    return [sys.executable, Path(__file__).with_name("peers") / f"{name}.py"]
