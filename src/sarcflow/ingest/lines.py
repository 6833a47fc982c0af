"""Plain text: one post a line."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from sarcflow.ingest.batching import Chunk, as_they_are, batched
from sarcflow.ingest.options import Options
from sarcflow.ingest.streams import open_text


def batches(path: Path, options: Options) -> Iterator[Chunk]:
    with open_text(path, options.encoding) as lines:
        texts = (line.rstrip("\r\n") for line in lines if not line.isspace())
        yield from as_they_are(pd.DataFrame({"text": rows}, dtype="str") for rows in batched(texts))
