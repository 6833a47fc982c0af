from pathlib import Path
from typing import Any

import pandas as pd

from sarcflow.models.twitter.fusion_cells import Fused, ablation_cells
from sarcflow.models.twitter.two_stage import TENDENCY, TwoStage, with_tendencies
from sarcflow.pipeline.tasks.fold import read_fold, write_cells


def run(
    folder: Path,
    split: str,
    before: list[str],
    fold: dict[str, int],
    model: dict[str, Any],
    fusion: list[str],
) -> None:
    """Score one fold without each feature group, on the stage 1 that its `fusion` job fitted."""
    training, test = read_fold(split, before, fold)
    tendencies = pd.read_parquet(Path(fusion[fold["fold"]], "tendencies.parquet"))[TENDENCY]
    known, new = (with_tendencies(part, tendencies[part.index]) for part in (training, test))
    fused = Fused(known, training["label"], new)
    write_cells(folder, test, ablation_cells(TwoStage.checked(model, "two_stage"), fused))
