"""The post table, which every reader yields and everything else reads."""

from pathlib import Path

import numpy as np
import pandas as pd

from sarcflow.errors import SarcflowError

SCHEMA = {
    "id": "str",
    "text": "str",
    "label": "Int8",  # 1 is sarcastic
    "author": "str",
    "forum": "str",
    "parent": "str",  # the text replied to
    "thread": "str",
    "pair": "str",  # shared by SARC's sarcastic and sincere reply to one thread
    "split": "str",
}
SPLITS = ("train", "validation", "test")
# What a row of a sample adds: which post it is, how many it stands for, and of how many in all.
SAMPLE_COLUMNS = KEY, WEIGHT, POPULATION = "sample_key", "sample_weight", "sample_of"


def as_posts(table: pd.DataFrame) -> pd.DataFrame:
    """`table` with the schema's columns and types, followed by any columns of its own.

    Only `text` is required; rows with no `id` column are numbered from 1.
    """
    if "text" not in table:
        raise SarcflowError(f"There is no 'text' column among {list(table.columns)}.")
    posts = table.reset_index(drop=True)
    if "id" not in posts:
        posts = posts.assign(id=posts.index + 1)
    posts = posts.reindex(columns=[*SCHEMA, *(name for name in table if name not in SCHEMA)])
    _check_values(posts["label"], (0, 1))
    _check_values(posts["split"], SPLITS)
    posts = posts.astype(SCHEMA)
    return posts.assign(
        text=posts["text"].fillna(""),
        author=posts["author"].mask(posts["author"].isin(["[deleted]", ""])),
    )


def _check_values(column: pd.Series, allowed: tuple[object, ...]) -> None:
    known = column.dropna()
    if len(wrong := known[~known.isin(allowed)]):
        raise SarcflowError(
            f"Row {wrong.index[0] + 1} has the {column.name} '{wrong.iloc[0]}'; "
            f"it must be one of {', '.join(map(str, allowed))}, or empty."
        )


def labels(posts: pd.DataFrame) -> pd.Series[int]:
    """The labels as plain integers, for rows that all have one."""
    return posts["label"].astype("int64")


def weights_of(posts: pd.DataFrame) -> np.ndarray:
    return posts[WEIGHT].to_numpy(float) if WEIGHT in posts else np.ones(len(posts))


def thread_of(posts: pd.DataFrame) -> pd.Series[str]:
    """What must stay together in a holdout or a resample. A post with no thread is its own."""
    return ("thread " + posts["thread"]).fillna("post " + posts["id"])


def write_posts(posts: pd.DataFrame, path: Path) -> None:
    posts.to_parquet(path, index=False, compression="zstd")


def read_posts(path: Path) -> pd.DataFrame:
    return as_posts(pd.read_parquet(path))
