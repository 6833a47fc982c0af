"""A source of posts: a file, a folder or a named download, and how to read it."""

import importlib
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from sarcflow.corpora import catalogue, downloads
from sarcflow.errors import SarcflowError
from sarcflow.ingest import formats
from sarcflow.ingest.batching import Chunk
from sarcflow.ingest.options import Format, Options


class Source(Options):
    source: str
    unbalanced: bool = False  # SARC's *-unbalanced files, in place of the balanced ones

    def files(self) -> list[Path]:
        """The files that reading opens, downloaded first if they are a named dataset's."""
        return self._recognised()[1]

    def reader(self) -> str:
        """The module that reads them. It is loaded by name, so no job depends on another reader."""
        format = self._recognised()[0]
        return f"sarcflow.{'corpora' if format in formats.CORPORA else 'ingest'}.{format}"

    def batches(self) -> Iterator[Chunk]:
        """Every row in order, a batch at a time: with its own columns, and as a post table.

        Ids are the file's own here, and may repeat.
        """
        done = 0
        for rows, named in self._read_files():
            yield rows, self.to_posts(named, self.source, start=done)
            done += len(rows)

    def read(self) -> pd.DataFrame:
        """The whole post table, in which no two rows have the same id."""
        posts = pd.concat([posts for _, posts in self.batches()], ignore_index=True)
        return posts.assign(id=_unique(posts["id"]))

    def _recognised(self) -> tuple[Format, list[Path]]:
        if self.source in catalogue.VECTORS:
            raise SarcflowError(
                f"{self.source} holds word vectors, not posts; "
                f"give a file, a folder, or one of {', '.join(catalogue.DATASETS)}."
            )
        path = downloads.locate(self.source, self.unbalanced)
        return formats.recognise(path, self, self.unbalanced)

    def _read_files(self) -> Iterator[Chunk]:
        format, files = self._recognised()
        reader = importlib.import_module(self.reader())
        if format in ("sarc", "collected"):  # their files mean nothing apart
            yield from reader.batches_of_all(files, self)
        else:
            for path in files:
                yield from reader.batches(path, self)


def _unique(ids: pd.Series) -> pd.Series:
    """The second row with the id `a` gets `a#2`, and so on."""
    while (repeated := ids.duplicated()).any():  # again, if the file had an `a#2` of its own
        copy = ids.groupby(ids).cumcount() + 1
        ids = ids.mask(repeated, ids + "#" + copy.astype("str"))
    return ids
