"""`python -m benchmarks [ROW[=SIZE,...] ...]` prints a Markdown table, a line at a time.

A row that runs at its own sizes is also recorded for the docs.
"""

import sys

from benchmarks.inputs import WORK
from benchmarks.measure import Cost, Result
from benchmarks.record import record
from benchmarks.rows import adapters, analysis, annotate, csdm, idle, ingest, paper, predict, tables

# Each with its sizes: a small one, and ten times the usual one where that takes only minutes.
ROWS = {
    "csdm": (csdm.epoch, [1_000, 136_680]),
    "csdm-32": (csdm.full_precision_epoch, [13_668]),
    "adapters": (adapters.epoch, [500]),
    "annotate": (annotate.tweets, [1_000, 41_780, 417_800]),
    "tables": (tables.cross_validation, [500, 41_780]),
    "fast": (predict.fast, [2_000, 417_800]),
    "best": (predict.best, [100, 1_000]),
    "best-small": (predict.best_small, [100, 3_406]),
    "starter": (predict.starter, [100, 3_000]),
    "starter-large": (predict.starter_large, [1_000]),
    "starter-text": (predict.starter_text, [1]),
    "ingest": (ingest.sarc, [127_000, 12_700_000]),
    "stream": (predict.stream, [500_000, 5_000_000]),
    "text": (predict.one_text, [1]),
    "analysis": (analysis.commands, [1_000, 5_000_000]),
    "coverage": (analysis.coverage, [200]),
    "tailoring": (analysis.tailoring, [200]),
    "idle": (idle.sample, [0]),
    "experiment": (idle.experiment, [0]),
    "paper": (paper.main_balanced, [77_351]),
}
_SIMULATIONS = ("coverage", "tailoring")  # whose times are of no interest


def line(result: Result) -> str:
    ratio = f"{result.peer.seconds / result.ours.seconds:.1f}x" if result.peer else ""
    size = f"{result.size:,}" if result.size else ""
    cells = [result.work, size, shown(result.ours), shown(result.peer), ratio, result.note]
    return f"| {' | '.join(cells)} |"


def shown(cost: Cost | None) -> str:
    return f"{cost.seconds:,.1f} s, {cost.megabytes:,.0f} MB" if cost else ""


def main(requests: list[str]) -> None:
    if unknown := {request.partition("=")[0] for request in requests} - ROWS.keys():
        sys.exit(f"There is no row {', '.join(unknown)}. Choose from {', '.join(ROWS)}.")
    WORK.mkdir(parents=True, exist_ok=True)
    print("| Work | Size | sarcflow | Peer | Faster by | Notes |")
    print("| --- | --: | --: | --: | --: | --- |")
    for name, _, chosen in (request.partition("=") for request in requests or ROWS):
        row, sizes = ROWS[name]
        for size in map(int, chosen.split(",")) if chosen else sizes:
            for result in row(size):
                print(line(result), flush=True)
                if size in sizes and name not in _SIMULATIONS:
                    record(result)


main(sys.argv[1:])
