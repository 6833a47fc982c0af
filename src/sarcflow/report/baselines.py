"""Table 12: each approach with its best classifier."""

from pathlib import Path

import pandas as pd

from sarcflow.evaluation.metrics import weighted_f1
from sarcflow.report.cross_validated import (
    Cell,
    confusion,
    measure,
    printed,
    read_cells,
    write_scores,
)

_APPROACHES = {  # and the feature sets that each may use
    "bl1": ["lexical"],
    "bl2": ["bl2"],
    "bl3": ["bl3"],
    "bl4": ["bl4"],
    "bl4_stacked": ["bl4_stacked"],
    "two_stage": ["fused", "pearson", "information_gain"],
}


def run(
    folder: Path, file: str, preset: str, folds: dict[str, list[str]], vectors: str, resamples: int
) -> None:
    rows = []
    for dataset, folders in folds.items():
        cells = read_cells(folders)
        chosen = _best(cells)
        # A registered model has features of its own, and its name in the classifier's place.
        for cell in (cell for cell in cells if cell[0] == "own"):
            chosen[f"{cell[1]}_detector" if cell[1] in chosen else cell[1]] = cell
        measured = measure(cells, list(chosen.values()), chosen["bl1"], resamples)
        rows += [
            {"dataset": dataset, "model": model} | row | printed(model, "best")
            for model, row in zip(chosen, measured, strict=True)
        ]
    write_scores(rows, ["model", "features", "classifier"], preset, vectors, folder / file)


def _best(cells: dict[Cell, pd.DataFrame]) -> dict[str, Cell]:
    """By F-measure. On unequal classes, precision would reward flagging next to nothing."""
    return {
        approach: max(tried, key=lambda cell: float(weighted_f1(confusion(cells[cell]))))
        for approach, feature_sets in _APPROACHES.items()
        if (tried := [cell for cell in cells if cell[0] in feature_sets])
    }
