"""Writing files so that a reader never meets half of one."""

import errno
import glob
import json
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sarcflow.errors import SarcflowError

_SCRATCH = ".partial-"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Give a path to make a file or folder at, and move it over `target` if all goes well.

    What is replaced keeps its mode, and a new file follows the umask, whoever wrote it.
    """
    from filelock import FileLock

    with _explaining_a_full_disk(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        _clear_abandoned(target)
        # Once the lock is let go, another writer of `target` may be clearing this folder too.
        with tempfile.TemporaryDirectory(
            dir=target.parent, prefix=_SCRATCH, ignore_cleanup_errors=True
        ) as scratch:
            draft = Path(scratch, target.name)
            with FileLock(_lock_of(draft)):
                yield draft
                _set_modes(draft, target)
                if draft.is_dir() and target.is_dir():  # a rename cannot replace a full folder
                    target.rename(Path(tempfile.mkdtemp(dir=scratch), target.name))
                draft.replace(target)


def check_writable(target: Path) -> None:
    """Refuse now a `target` that `atomic` could not write after long work. It leaves nothing."""
    if os.path.ismount(target):
        raise SarcflowError(
            f"{target} is a mount point, so it cannot be replaced; write inside it."
        )
    _clear_abandoned(target)
    try:
        nearest = next(parent for parent in target.parents if parent.exists())
        for folder in [nearest, target] if target.is_dir() else [nearest]:
            with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
                trial.write(b"\0")
    except OSError as error:
        raise SarcflowError(
            f"{target} cannot be written ({error.strerror}); choose another place."
        ) from None


def _clear_abandoned(target: Path) -> None:
    """Remove the drafts of `target` that a killed process left. A live one holds its lock."""
    from filelock import FileLock

    for draft in list(target.parent.glob(f"{_SCRATCH}*/{glob.escape(target.name)}")):
        with suppress(OSError), FileLock(_lock_of(draft), blocking=False):
            shutil.rmtree(draft.parent, ignore_errors=True)


def _lock_of(draft: Path) -> Path:
    return draft.with_name(".lock")


def _set_modes(draft: Path, target: Path) -> None:
    # safetensors and tempfile make their files private. A new file shows what the umask allows.
    (usual := draft.with_name(".mode")).touch()
    for path in [*draft.rglob("*"), draft]:
        if path.is_symlink() or (path.is_file() and path.stat().st_nlink > 1):
            continue  # its mode is another file's too
        old = target / path.relative_to(draft)
        if old.exists() and old.is_dir() == path.is_dir():
            mode = old.stat().st_mode
        else:
            mode = (path if path.is_dir() else usual).stat().st_mode
        with suppress(OSError):  # FAT and some network drives have no modes
            path.chmod(stat.S_IMODE(mode))


@contextmanager
def _explaining_a_full_disk(target: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Libraries written in Rust or C++ raise errors of their own, which quote the system's.
        for reason in map(os.strerror, _NO_ROOM):
            if reason in str(error) and not isinstance(error, SarcflowError):
                raise SarcflowError(
                    f"{target} was not written ({reason}); make room, or choose another place."
                ) from None
        raise


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, indent=2) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
