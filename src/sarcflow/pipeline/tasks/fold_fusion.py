from pathlib import Path
from typing import Any

import pandas as pd

from sarcflow.models.twitter.fusion_cells import fusion_cells
from sarcflow.models.twitter.two_stage import TENDENCY, TwoStage
from sarcflow.pipeline.tasks.fold import read_fold, write_cells


def run(
    folder: Path, split: str, before: list[str], fold: dict[str, int], model: dict[str, Any]
) -> None:
    """Score one fold for Tables 8 to 11, and write its features' ranks and stage 1's scores."""
    training, test = read_fold(split, before, fold)
    cells, ranking, fused = fusion_cells(TwoStage.checked(model, "two_stage"), training, test)
    write_cells(folder, test, cells)
    ranking.to_parquet(folder / "ranking.parquet")
    tendencies = pd.concat([fused.training[[TENDENCY]], fused.test[[TENDENCY]]])
    tendencies.to_parquet(folder / "tendencies.parquet", index=True)
