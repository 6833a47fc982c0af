"""A chain that runs as several jobs: each step writes its columns, and what it learned."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from sarcflow.chain import Chain, rebuild
from sarcflow.evaluation.folds import with_test_fold
from sarcflow.files import write_json
from sarcflow.pipeline.jobs import Job
from sarcflow.posts import labels, read_posts, thread_of
from sarcflow.registry import add_project_models
from sarcflow.step import Step, columns_of, with_columns

Threshold = float | np.ndarray  # one for all the posts, or one each
_MAJORITY = np.nextafter(0.5, 1)  # a tied vote says sincere, as in scikit-learn


def gather(job: Job) -> tuple[pd.DataFrame, Chain]:
    """The job's chain, fitted as far as earlier jobs took it, and the posts with their columns.

    Its inputs are named after the chain's steps, as in `annotate:columns` and `annotate:fitted`.
    """
    add_project_models()
    posts, chain = read_posts(Path(job.input.posts)), rebuild(job.params.chain)
    for key, step in chain.items():
        made = {
            name.removeprefix(f"{key}:"): Path(file)
            for name, file in job.input.items()
            if name.startswith(f"{key}:")
        }
        if columns := made.pop("columns", None):
            posts = with_columns(posts, pd.read_parquet(columns).drop(columns="id"), key)
        if made:
            step.load(_folder(made))
    return posts, chain


def write_step(job: Job, step: Step, posts: pd.DataFrame) -> None:
    made = {name: Path(file) for name, file in job.output.items()}
    if file := made.pop("columns", None):
        columns = with_columns(posts[["id"]], columns_of(step, posts))
        columns.to_parquet(file, index=False, compression="zstd")
    if folder := made.get("fitted"):
        folder.mkdir()
        write_json(folder / "settings.json", step.settings())  # DVC would not keep it empty
    if made:
        step.save(_folder(made))


def predictions(posts: pd.DataFrame, scores: np.ndarray, threshold: Threshold) -> pd.DataFrame:
    return pd.DataFrame({"id": posts["id"], "label": labels(posts)}).assign(
        thread=thread_of(posts), score=scores, threshold=threshold, predicted=scores >= threshold
    )


def divide(job: Job, posts: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The training and the test posts of the job's fold."""
    posts = with_test_fold(posts, int(job.wildcards.fold) - 1, **job.params.folds)
    return posts[posts["split"] == "train"], posts[posts["split"] == "test"]


def write_cells(
    job: Job,
    test: pd.DataFrame,
    cells: Mapping[tuple[str, str], np.ndarray],
    threshold: Threshold = _MAJORITY,
) -> None:
    parts = [
        predictions(test, scores, threshold).assign(features=features, classifier=kind)
        for (features, kind), scores in cells.items()
    ]
    table = pd.concat(parts).assign(fold=int(job.wildcards.fold))
    table.to_parquet(job.output.predictions, index=False, compression="zstd")


def _folder(made: dict[str, Path]) -> Path:
    """Where a step saves: the rule's `fitted` folder, or beside the files that it names."""
    return made.get("fitted") or next(iter(made.values())).parent
