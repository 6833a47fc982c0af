from pathlib import Path
from typing import Any

from sarcflow.chain import rebuild
from sarcflow.evaluation.holdout import hold_out
from sarcflow.models.detector import Detector
from sarcflow.pipeline.tasks.fold import read_fold, write_cells


def run(
    folder: Path,
    split: str,
    before: list[str],
    fold: dict[str, int],
    name: str,
    steps: dict[str, dict[str, Any]],
    validation_share: float,
) -> None:
    """Train any registered model, with all its steps, on one fold, and score that fold."""
    training, test = read_fold(split, before, fold)
    training = hold_out(training, "validation", validation_share, fold["seed"])
    chain = {key: rebuild(step) for key, step in steps.items()}
    detector = Detector.train(name, chain, training, split)
    write_cells(folder, test, {("own", name): detector.score(test)}, detector.threshold)
