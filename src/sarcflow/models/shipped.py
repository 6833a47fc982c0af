"""The detectors that come with the package."""

import os
from pathlib import Path

NAMES = ("starter", "starter-large")
_HOME = Path(__file__).parents[1] / "starters"


def folder_of(detector: str | os.PathLike[str]) -> Path:
    """A detector's folder. The user's own `starter` wins over the packaged one."""
    folder = Path(detector).expanduser()
    return _HOME / folder if detector in NAMES and not folder.is_dir() else folder
