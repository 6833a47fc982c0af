"""Keeping git and DVC informed of what depends on the preset, which dvc.yaml cannot list."""

import importlib.metadata
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from sarcflow.errors import SarcflowError
from sarcflow.pipeline import digests, receipts

WATCHED = Path("data", "watched")
_OUTPUTS = ("results", "dvc.lock")  # git tracks these, and the run itself changes them


def watch(files: Iterable[Path]) -> None:
    """Link to these files from a folder that the stages depend on, so that DVC sees them change.

    Where sarcflow is installed outside the project, its code and libraries are such files too.
    """
    links = {Path("raw", digests.fingerprint(str(path)), path.name): path for path in files}
    if not digests.PACKAGE.is_relative_to(Path.cwd()):
        links |= {Path("sarcflow"): digests.PACKAGE} | _library_records()
    for folder in WATCHED.glob("[!.]*"):
        shutil.rmtree(folder)
    for name, path in links.items():
        for file in path.rglob("[!.]*") if path.is_dir() else [path]:
            if file.is_file() and "__pycache__" not in file.parts:
                link = WATCHED / name / file.relative_to(path)
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(file.absolute())


def look_again() -> None:
    """Make the next `dvc repro` run the first two stages, since no link shows it a new file.

    `download` is recorded with this marker and `prepare`, which deletes it, without. So each finds
    the folder changed, while later stages and dvc.lock stay as they are.
    """
    (WATCHED / "raw" / "look-again").touch()


def add(paths: Iterable[Path]) -> None:
    """Have DVC version those of `paths` that git does not keep."""
    names = [str(path) for path in sorted(paths)]
    try:
        ignored = _git("check-ignore", "--", *names).splitlines() if names else []
    except subprocess.CalledProcessError:  # git keeps them all
        return
    if ignored:
        done = subprocess.run([sys.executable, "-m", "dvc", "add", "--quiet", *ignored])
        if done.returncode:
            raise SarcflowError(f"`dvc add {' '.join(ignored)}` failed.")


def declared_outputs() -> set[Path]:
    stages = yaml.safe_load(Path("dvc.yaml").read_bytes())["stages"].values()
    outs = (out for stage in stages for out in stage["outs"] + stage.get("metrics", []))
    return {Path(path) for out in outs for path in (out if isinstance(out, dict) else [out])}


def withdraw_superseded(folder: Path) -> None:
    """Delete the results that other parameters gave and this run did not replace."""
    for file in [*folder.glob("[!.]*"), *folder.glob("features/*")]:
        if receipts.is_superseded(file):
            for path in (file, receipts.place(file), Path(f"{file}.dvc")):
                path.unlink(missing_ok=True)


def current_commit() -> dict[str, Any] | None:
    """None unless git has a commit of this project. A repository around it need not hold it."""
    try:
        commit, _ = _git("rev-parse", "HEAD", "HEAD:./params.yaml").split()
        others = (f":!{path}" for path in _OUTPUTS)
        changes = _git("status", "--porcelain", "--untracked-files=normal", "--", ".", *others)
    except OSError, subprocess.CalledProcessError:
        return None
    return {"id": commit[:10], "changed": bool(changes)}


def _git(*arguments: str) -> str:
    command = ["git", "--no-optional-locks", *arguments]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")


def _library_records() -> dict[Path, Path]:
    """The file that states each library's version."""
    return {
        Path("libraries", name): Path(str(file.locate()))
        for name, installed_as in digests.LIBRARIES.items()
        for found in importlib.metadata.distributions(name=installed_as)
        for file in found.files or []
        if file.name == "METADATA" and len(file.parts) == 2
    }
