"""Parquet, a saved post table included."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from sarcflow.errors import SarcflowError
from sarcflow.ingest.batching import BATCH_ROWS, Account, Batches, batched
from sarcflow.ingest.options import Options
from sarcflow.ingest.streams import open_bytes

_PART_ROWS = 250  # few, since nothing tells how long rows are until they are read


def batches(path: Path, options: Options) -> Batches:
    with open_bytes(path) as stream:
        try:
            file = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            parts = file.iter_batches(_PART_ROWS, use_threads=False)
            for batch in batched(parts, BATCH_ROWS // _PART_ROWS, lambda part: part.nbytes):
                # Arrow's types, since NumPy's turn a column of long ids with a gap into floats.
                rows = pa.Table.from_batches(batch, file.schema_arrow).to_pandas(
                    types_mapper=pd.ArrowDtype, ignore_metadata=True
                )
                yield rows, rows
        except pa.ArrowException, OSError:
            raise SarcflowError(
                f"{path} is truncated, corrupt or not Parquet; save or download it again."
            ) from None
    return Account()
