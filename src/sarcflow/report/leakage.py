"""The leakage audit of every dataset, as it was read and as the models meet it."""

from pathlib import Path
from typing import Any

import pandas as pd

from sarcflow.evaluation.audit import audit
from sarcflow.evaluation.tweets import TweetSplit
from sarcflow.posts import read_posts
from sarcflow.preprocess.marks import Marks
from sarcflow.report.tables import write_table


def run(
    folder: Path,
    file: str,
    preset: str,
    datasets: dict[str, dict[str, str]],
    labelling: dict[str, dict[str, Any]],
    marks: dict[str, Any],
) -> None:
    tags = Marks.checked(marks, "marks")
    parts = {}
    for name, folders in datasets.items():
        read, used = (
            read_posts(Path(folders[key], "posts.parquet")) for key in ("ingest", "split")
        )
        if name in labelling:
            read = TweetSplit.checked(labelling[name], "split").labelled(read, name)
        parts[name, preset, "as_read"] = audit(read, tags)
        parts[name, preset, "as_used"] = audit(
            used.assign(text=used["text"].map(tags.remove)), tags
        )
    table = pd.concat(parts, names=["dataset", "preset", "stage", None])
    write_table(table.reset_index(["dataset", "preset", "stage"]), folder / file)
