"""Readers of the two tweet corpora, whose files' names tell their splits."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from sarcflow.corpora.catalogue import official
from sarcflow.errors import SarcflowError
from sarcflow.ingest import delimited
from sarcflow.ingest.batching import Chunk, batched
from sarcflow.ingest.options import Options
from sarcflow.ingest.streams import data_name, lines


def ghosh(path: Path, options: Options) -> Iterator[Chunk]:
    """`TrainSen`, a label and a text between tabs, with no header or quoting."""
    for batch in batched(_ghosh_rows(path, options)):
        rows = pd.DataFrame(batch, columns=["label", "text"], dtype="str")
        yield _as_tweets(rows, rows["text"], path)


def isarcasmeval(path: Path, options: Options) -> Iterator[Chunk]:
    """CSV, whose text is `tweet` in training and `text` in test."""
    for rows, _ in delimited.batches(path, options):
        yield _as_tweets(rows, options.text_in(rows, str(path)), path)


def _as_tweets(rows: pd.DataFrame, texts: pd.Series, path: Path) -> Chunk:
    _, split = official(data_name(path))
    return rows, rows.assign(split=split, lang=None, is_retweet=texts.str.startswith("RT @"))


def _ghosh_rows(path: Path, options: Options) -> Iterator[list[str]]:
    for number, line in enumerate(lines(path, options.encoding), 1):
        if line.isspace():
            continue
        cells = line.rstrip("\r\n").split("\t", 2)
        if len(cells) != 3 or cells[0] != "TrainSen":
            raise SarcflowError(
                f"{path}, line {number} is not TrainSen, a label and a text between tabs; "
                "mend it, or fetch the file again."
            )
        yield cells[1:]
