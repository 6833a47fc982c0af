"""JSON Lines, or a JSON array: one object a post."""

from collections.abc import Iterator
from pathlib import Path

from sarcflow.ingest.batching import Chunk, as_they_are, batched
from sarcflow.ingest.options import Options
from sarcflow.ingest.records import records, table


def batches(path: Path, options: Options) -> Iterator[Chunk]:
    return as_they_are(map(table, batched(records(path, options.encoding))))
