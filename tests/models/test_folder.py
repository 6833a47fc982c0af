"""A detector's folder, and the writing of files that it rests on."""

import os
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sarcflow.errors import SarcflowError
from sarcflow.files import atomic
from sarcflow.models.detector import Detector


@pytest.fixture
def folder(trained, tmp_path):
    trained("fast").save(tmp_path / "detector")
    return tmp_path / "detector"


def modes(folder):
    return {path.name: path.stat().st_mode & 0o777 for path in folder.rglob("*") if path.is_file()}


def test_damage_that_keeps_a_files_size_is_found(folder):
    for file in set(folder.rglob("*.*")) - {folder / "manifest.json"}:
        whole = file.read_bytes()
        file.write_bytes(whole[:-2] + bytes([whole[-2] ^ 1, whole[-1]]))
        with pytest.raises(SarcflowError, match=f"{file.name} is missing or damaged"):
            Detector.load(folder)
        file.write_bytes(whole)
    assert Detector.load(folder).name == "fast"


@pytest.mark.parametrize(("umask", "mode"), [(0o002, 0o664), (0o077, 0o600)])
def test_every_file_follows_the_umask(trained, tmp_path, umask, mode):
    before = os.umask(umask)
    try:
        trained("fast").save(tmp_path / "new")
    finally:
        os.umask(before)
    assert set(modes(tmp_path / "new").values()) == {mode}
    assert (tmp_path / "new").stat().st_mode & 0o777 == 0o777 & ~umask


def test_what_is_replaced_keeps_its_mode(folder, trained):
    folder.chmod(0o750)
    (folder / "fast" / "authors.parquet").chmod(0o640)
    before = modes(folder)
    trained("fast").save(folder)
    assert (modes(folder), folder.stat().st_mode & 0o777) == (before, 0o750)


def test_a_file_managers_litter_does_not_block_retraining(folder, trained):
    for name in (".DS_Store", "fast/._stack.json", "Thumbs.db"):
        (folder / name).touch()
    trained("majority").save(folder)
    assert Detector.load(folder).name == "majority"


def test_a_full_disk_gets_a_message_and_the_old_detector_stays(folder, trained):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(SarcflowError, match=r"was not written.*make room"):
            trained("fast").save(folder)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert Detector.load(folder).name == "fast"
    assert list(folder.parent.iterdir()) == [folder]


def test_a_killed_runs_draft_is_cleared_and_a_live_one_is_not(tmp_path):
    target = tmp_path / "out [1].csv"
    killed = (
        "import os, pathlib, sys; from sarcflow.files import atomic\n"
        "with atomic(pathlib.Path(sys.argv[1])) as draft: draft.touch(); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", killed, target]).returncode == -signal.SIGKILL
    assert len(list(tmp_path.iterdir())) == 1
    with atomic(target) as slower:
        slower.write_text("slower")
        with atomic(target) as quicker:
            quicker.write_text("quicker")
    assert {path: path.read_text() for path in tmp_path.iterdir()} == {target: "slower"}


def test_many_writers_of_one_file_all_succeed_and_leave_nothing_else(tmp_path):
    def write(number):
        with atomic(tmp_path / "memo") as draft:
            draft.write_text(f"{number:04}")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(2000)))
    assert [len(path.read_text()) for path in tmp_path.iterdir()] == [4]


def test_a_forbidden_file_is_not_called_missing(folder, monkeypatch):
    opened = Path.open

    def forbidding(path, *arguments, **options):  # a mode would not stop root, as in CI
        if path.suffix == ".safetensors":
            raise PermissionError
        return opened(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", forbidding)
    with pytest.raises(SarcflowError, match=r"no permission to read .*safetensors"):
        Detector.load(folder)
