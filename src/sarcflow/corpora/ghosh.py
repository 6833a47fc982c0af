"""Ghosh and Veale's tweets: `TrainSen`, label and text between tabs, with no header or quoting."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from sarcflow.corpora.tweet_corpus import with_split
from sarcflow.errors import SarcflowError
from sarcflow.ingest.batching import Chunk, batched
from sarcflow.ingest.options import Options
from sarcflow.ingest.streams import lines


def batches(path: Path, options: Options) -> Iterator[Chunk]:
    for rows in batched(_rows(path, options)):
        yield with_split(pd.DataFrame(rows, columns=["label", "text"], dtype="str"), "text", path)


def _rows(path: Path, options: Options) -> Iterator[list[str]]:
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
