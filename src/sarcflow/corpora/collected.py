"""The corpora that are small enough to read whole, each known by the name of its folder."""

from collections.abc import Iterator
from pathlib import Path

from sarcflow.corpora import labelled, sincere
from sarcflow.corpora.catalogue import COLLECTED
from sarcflow.errors import SarcflowError
from sarcflow.ingest.batching import Chunk, as_they_are
from sarcflow.ingest.options import Options


def files_in(folder: Path) -> list[Path]:
    """The files of the corpus that `folder` is named after, if it holds them all.

    Their own names, such as test.csv, are too common to tell by.
    """
    folder = folder.absolute()  # "." has no name
    files = [folder / remote.name for remote in COLLECTED.get(folder.name, [])]
    return files if all(file.is_file() for file in files) else []


def batches_of_all(files: list[Path], options: Options) -> Iterator[Chunk]:
    folder = files[0].parent
    name = folder.name.replace("-", "_")
    try:
        rows = (getattr(labelled, name, None) or getattr(sincere, name))(files)
    except KeyError, IndexError, TypeError, ValueError:
        raise SarcflowError(
            f"{folder} does not hold the published files of {folder.name}; fetch them again."
        ) from None
    if "label" in rows:
        rows = rows.astype({"label": int})
    return as_they_are([rows.reset_index(drop=True)])
