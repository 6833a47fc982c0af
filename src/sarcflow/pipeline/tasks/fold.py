"""What the jobs that score one fold have in common."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from sarcflow.evaluation.folds import with_test_fold
from sarcflow.pipeline.tasks.step import gather
from sarcflow.posts import labels, thread_of


def read_fold(
    split: str, before: list[str], fold: dict[str, int]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The fold's training and test posts, with the columns that earlier jobs wrote."""
    posts = with_test_fold(gather(split, before)[0], **fold)
    return posts[posts["split"] == "train"], posts[posts["split"] == "test"]


def write_cells(
    folder: Path,
    test: pd.DataFrame,
    cells: Mapping[tuple[str, str], np.ndarray],
    threshold: float = np.nextafter(0.5, 1),  # a tied vote says sincere, as in scikit-learn
) -> None:
    posts = pd.DataFrame({"id": test["id"], "thread": thread_of(test), "label": labels(test)})
    parts = [
        posts.assign(features=features, classifier=kind, score=score, predicted=score >= threshold)
        for (features, kind), score in cells.items()
    ]
    pd.concat(parts).to_parquet(folder / "predictions.parquet", index=False, compression="zstd")
