"""What the published corpora of labelled tweets have in common."""

from pathlib import Path

import pandas as pd

from sarcflow.corpora.catalogue import official
from sarcflow.ingest.batching import Chunk
from sarcflow.ingest.streams import data_name


def with_split(rows: pd.DataFrame, text_column: str, path: Path) -> Chunk:
    """The rows of one of a corpus's files, whose name tells their split."""
    retweets = rows[text_column].str.startswith("RT @")
    _, split = official(data_name(path))
    return rows, rows.assign(split=split, lang=None, is_retweet=retweets)
