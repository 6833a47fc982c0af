"""What a user calls DATA."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from sarcflow.ingest.batching import Chunk
from sarcflow.ingest.source import Source

# A table, or the name of a file, a folder or a download.
type Data = pd.DataFrame | str | os.PathLike[str]


def name_of(data: Data) -> str:
    return "a DataFrame" if isinstance(data, pd.DataFrame) else os.fspath(data)


def source_of(data: Data, reading: Mapping[str, Any]) -> Source:
    return Source.checked({"source": name_of(data), **reading}, "")


def files_of(data: Data, source: Source) -> list[Path]:
    return [] if isinstance(data, pd.DataFrame) else source.files()


def posts_of(data: Data, source: Source) -> pd.DataFrame:
    return source.to_posts(data) if isinstance(data, pd.DataFrame) else source.read()


def batches_of(data: Data, source: Source, quiet: bool = False) -> Iterable[Chunk]:
    if isinstance(data, pd.DataFrame):
        return [(data, source.to_posts(data))]
    return source.batches(quiet)
