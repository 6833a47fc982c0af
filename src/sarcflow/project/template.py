"""The repository's workflow, parameters and sample, which the wheel carries."""

from pathlib import Path

ENTRIES = (
    ".dvc/.gitignore",
    ".dvc/config",
    ".dvcignore",
    ".gitignore",
    "Snakefile",
    "data/sample",
    "data/watched/.gitignore",
    "dvc.yaml",
    "models/README.md",
    "params.yaml",
    "profiles",
    "workflow",
)

_IN_THE_WHEEL = Path(__file__).with_name("files")
# An editable install runs from the repository itself.
ROOT = _IN_THE_WHEEL if _IN_THE_WHEEL.is_dir() else Path(__file__).parents[3]
