"""What every script of the workflow ends with: `run(snakemake, its_function)`."""

import logging
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from sarcflow.errors import SarcflowError
from sarcflow.lazy import collect_garbage_rarely
from sarcflow.pipeline import digests, receipts

Job = Any  # the `snakemake` object of a script, with its `input`, `output` and `params`
POOLED = ".pooled"  # after a dataset's name: all its tweets, with none held out

log = logging.getLogger("sarcflow")

collect_garbage_rarely()
digests.watch_data_files()


def run(job: Job, *functions: Callable[[Job], None], receipt: bool = True) -> None:
    """Call the one function, or the one that is named after the rule, and write the receipt."""
    (work,) = [f for f in functions if len(functions) == 1 or f.__name__ == job.rule]
    job.config = {}  # it sees only its `params`, so its receipt cannot miss one
    logging.basicConfig(filename=job.log[0], filemode="w", format="%(asctime)s %(message)s")
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)
    log.info("%s for %s", job.rule, ", ".join(job.output))
    try:
        inputs = digests.of_files(job.input) if receipt else {}
        work(job)
        if receipt:
            receipts.write(_recipe(job), inputs, list(job.output))
    except SarcflowError as error:
        log.error("Error: %s", error)
        sys.exit(f"Error: {error}")
    except Exception:
        log.exception("Unexpected error")
        raise
    log.info("done")


def checkpoint_of(job: Job) -> Path:
    """Where a long job keeps its progress, which no other code or input may resume from."""
    made_from = [_recipe(job), digests.of_files(job.input), digests.of_code_used()]
    return digests.SCRATCH / "checkpoints" / f"{digests.fingerprint(made_from)}.pt"


def _recipe(job: Job) -> dict[str, Any]:
    script = str(sys.modules["__main__"].__file__)
    return receipts.recipe(job.rule, script, job.input, job.output, job.params)


def by_dataset(files: Iterable[str]) -> dict[str, list[Path]]:
    """Files of the form data/runs/PRESET/KIND/DATASET/..., by their dataset."""
    grouped: dict[str, list[Path]] = {}
    for path in map(Path, files):
        grouped.setdefault(path.parts[4].removesuffix(POOLED), []).append(path)
    return grouped


def one_each(files: Iterable[str]) -> dict[str, Path]:
    return {dataset: path for dataset, (path,) in by_dataset(files).items()}
