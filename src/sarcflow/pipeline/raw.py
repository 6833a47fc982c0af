"""Where the workflow reads a run's raw files: always at a place that git or DVC versions."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sarcflow.corpora import downloads
from sarcflow.ingest.source import Source
from sarcflow.params import Params
from sarcflow.step import Step

RAW = Path("data", "raw")
# DVC makes a stage's folder match its record, so users' own files must lie outside these two.
DOWNLOADS, COPIES = RAW / "downloads", RAW / "copies"
_VERSIONED = (RAW, Path("data", "sample"))


class WorkflowParams(Params):
    def vector_file(self, source: str) -> Path:
        """Planning downloads nothing: a named file is the output of a rule."""
        return (
            downloaded(source)[0] if downloads.is_download(source) else super().vector_file(source)
        )


class Raw(NamedTuple):
    path: Path  # the file or folder to read
    files: list[Path]  # what that opens, or the folder that holds it
    originals: list[Path]  # the files outside, of which those are copies

    @classmethod
    def of(cls, source: Source, copy: Path) -> Raw:
        """`copy` is the folder for a copy, if the source lies elsewhere."""
        if downloads.is_download(source.source):
            return cls(DOWNLOADS / source.source, downloaded(source.source, source.unbalanced), [])
        path = Path(source.source).expanduser()
        if is_versioned(path):
            return cls(path, source.files(), [])
        # The copy stands in for an original that is gone, as in a clone or a queued experiment.
        stands_in = not path.exists() and origin_of(copy) == source.source
        return cls(copy / path.name, [copy], [] if stands_in else source.files())


def downloaded(name: str, unbalanced: bool = False) -> list[Path]:
    return [DOWNLOADS / name / remote.name for remote in downloads.remote_files(name, unbalanced)]


def is_versioned(path: Path) -> bool:
    return any(path.resolve().is_relative_to(folder.resolve()) for folder in _VERSIONED)


def may_grow_unseen(source: Source) -> bool:
    """Whether a file could join the source without DVC noticing."""
    return source.may_gain_files() and not is_versioned(Path(source.source).expanduser())


def own_entries(files: Iterable[Path]) -> set[Path]:
    """The files and folders that users put in data/raw/ themselves, and that hold these files."""
    inside = (path.resolve() for path in files if path.resolve().is_relative_to(RAW.resolve()))
    return {RAW / path.relative_to(RAW.resolve()).parts[0] for path in inside} - {DOWNLOADS, COPIES}


def origin_of(copy: Path) -> str | None:
    note = copy / "copied-from"
    return note.read_text(encoding="utf-8") if note.exists() else None


def files_read_by(*steps: Step) -> list[str]:
    """The files that these steps' parameters name, such as a lexicon or a local encoder."""
    files = [
        path for step in steps for name in step.names() for path in _paths(getattr(step, name))
    ]
    names = (getattr(step, key, "") for step in steps for key in ("encoder", "start"))
    folders = filter(Path.is_dir, map(Path, filter(None, names)))
    return sorted({str(path) for path in (*files, *folders)})


def _paths(value: Any) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _paths(item)
