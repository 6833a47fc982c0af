from pathlib import Path
from typing import Any

from sarcflow.models.twitter.baselines import Baselines
from sarcflow.models.twitter.classifiers import Classifiers
from sarcflow.pipeline.tasks.fold import read_fold, write_cells


def run(
    folder: Path,
    split: str,
    before: list[str],
    fold: dict[str, int],
    baselines: dict[str, Any],
    classifiers: dict[str, Any],
    seed: int,
) -> None:
    """Score one fold for Table 12's baselines."""
    training, test = read_fold(split, before, fold)
    chosen = Classifiers.checked(classifiers, "classifiers")
    cells = Baselines.checked(baselines, "baselines").cells(training, test, chosen, seed)
    write_cells(folder, test, cells)
