"""iSarcasmEval's English files: CSV, whose text is `tweet` in training and `text` in test."""

from collections.abc import Iterator
from pathlib import Path

from sarcflow.corpora.tweet_corpus import with_split
from sarcflow.ingest import delimited
from sarcflow.ingest.batching import Chunk
from sarcflow.ingest.options import Options


def batches(path: Path, options: Options) -> Iterator[Chunk]:
    for rows, _ in delimited.batches(path, options):
        text_column = next(name for name in rows.columns if "text" in options.fields([name]))
        yield with_split(rows, text_column, path)
