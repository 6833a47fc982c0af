"""A detector's folder: its manifest, the check of its files, and when it may be replaced."""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sarcflow.errors import SarcflowError
from sarcflow.files import atomic, check_writable, read_json, write_json

FORMAT = 2
MANIFEST = "manifest.json"

_FIELDS = {"format", "model", "threshold", "trained_on", "validation", "steps", "files"}
# What format 1 did, for each step that has since gained a setting.
_FORMAT_1: dict[str, dict[str, Any]] = {
    "clean": {"normalise": False},
    "cues": {"addresses": [r"(?i)(?:https?://|\bwww\.)\S+", r"(?<!\w)@\w+"]},
}
_LEFT_BY_FILE_MANAGERS = (".DS_Store", "._*", "Thumbs.db", "desktop.ini", ".directory")
_AGAIN = "copy the whole folder again, or train anew"


@contextmanager
def writing(folder: Path, manifest: dict[str, Any]) -> Iterator[Path]:
    """Give an empty folder to fill, which then gets its manifest and takes `folder`'s place."""
    check_replaceable(folder)
    was_format_1 = (folder / MANIFEST).exists() and read_manifest(folder)["format"] == 1
    with atomic(folder.resolve()) as draft:
        draft.mkdir()
        yield draft
        files = _files(draft)
        listed = {
            "files": {name: path.stat().st_size for name, path in files.items()},
            "crc32": {name: _crc32(path) for name, path in files.items()},
        }
        write_json(draft / MANIFEST, {"format": FORMAT} | manifest | listed)
    if was_format_1:  # its weights had mode 0600 by no one's choice, so that is not kept
        for weights in folder.rglob("*.safetensors"):
            shutil.copymode(folder / MANIFEST, weights)


@contextmanager
def reading(folder: Path) -> Iterator[dict[str, Any]]:
    """Give the manifest, once every file is as it says, to open the files by."""
    manifest = read_manifest(folder)
    for name, size in manifest["files"].items():
        _check_file(folder / name, size, manifest.get("crc32", {}).get(name))
    try:
        yield manifest
    except SarcflowError, ImportError, MemoryError:
        raise
    except Exception as error:
        if "crc32" in manifest:
            raise
        # With no checksums, damage first shows as whatever the file's own library raises.
        raise SarcflowError(f"The detector {folder} is damaged ({error}): {_AGAIN}.") from error


def read_manifest(folder: Path) -> dict[str, Any]:
    """The manifest, with its steps' settings as the current format has them."""
    try:
        manifest = read_json(folder / MANIFEST)
        if manifest["format"] > FORMAT:
            raise SarcflowError(
                f"{folder} has detector format {manifest['format']}, and this sarcflow reads up to "
                f"{FORMAT}: upgrade sarcflow."
            )
        if missing := _FIELDS - manifest.keys():
            raise KeyError(missing)
        for step in manifest["steps"] if manifest["format"] == 1 else ():
            step["settings"] |= _FORMAT_1.get(step["step"], {})
    except PermissionError:
        raise _forbidden(folder / MANIFEST) from None
    except OSError, ValueError, KeyError, TypeError:
        raise SarcflowError(
            f"{folder} is not a detector: it has no readable {MANIFEST}; give the folder that "
            "training wrote."
        ) from None
    return manifest


def check_replaceable(folder: Path) -> None:
    """Refuse a place that cannot be written, or that holds anything but a detector."""
    if folder.exists() and not _is_replaceable(folder):
        raise SarcflowError(
            f"{folder} exists and is not a detector, or holds other files too; choose another name."
        )
    check_writable(folder.resolve())


def _is_replaceable(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    files = _files(folder)
    present = {name for name in files if not any(map(files[name].match, _LEFT_BY_FILE_MANAGERS))}
    try:
        return not present or present <= {MANIFEST, *read_manifest(folder)["files"]}
    except SarcflowError:
        return False


def _files(folder: Path) -> dict[str, Path]:
    found = sorted(path for path in folder.rglob("*") if not path.is_dir())
    return {path.relative_to(folder).as_posix(): path for path in found}


def _check_file(file: Path, size: int, crc32: int | None) -> None:
    try:
        with file.open("rb"):  # safetensors would say of a forbidden file that it does not exist
            whole = file.stat().st_size == size and (crc32 is None or _crc32(file) == crc32)
    except PermissionError:
        raise _forbidden(file) from None
    except OSError:
        whole = False
    if not whole:
        raise SarcflowError(f"The detector's file {file} is missing or damaged: {_AGAIN}.")


def _forbidden(file: Path) -> SarcflowError:
    return SarcflowError(f"You have no permission to read {file}: ask its owner to `chmod` it.")


def _crc32(file: Path) -> int:
    """It is for accidents, not forgeries, and is the quickest checksum that Python has."""
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
