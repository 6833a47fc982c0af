"""Parquet, a saved post table included."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from sarcflow.errors import SarcflowError
from sarcflow.ingest.batching import BATCH_ROWS, Chunk, as_they_are
from sarcflow.ingest.options import Options
from sarcflow.ingest.streams import open_bytes


def batches(path: Path, options: Options) -> Iterator[Chunk]:
    with open_bytes(path) as stream:
        try:
            file = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            parts = file.iter_batches(BATCH_ROWS) if file.metadata.num_rows else [file.read()]
            # Arrow's types, since NumPy's turn a column of long ids with a gap into floats.
            yield from as_they_are(
                part.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True) for part in parts
            )
        except (pa.ArrowException, OSError):
            raise SarcflowError(
                f"{path} is truncated, corrupt or not Parquet; save or download it again."
            ) from None
