"""What this installation lacks, and the command that installs it."""

import importlib.metadata
import shutil
from collections.abc import Callable
from typing import NamedTuple

from packaging.requirements import Requirement

from sarcflow.embed.doc2vec import gensim_models
from sarcflow.errors import SarcflowError
from sarcflow.preprocess import spelling, syntax


class Part(NamedTuple):
    name: str
    steps: set[str]  # those that use it
    open: Callable[[], object]

    def problem(self) -> str | None:
        """What is wrong and the command that mends it, or None if the part works."""
        try:
            self.open()
        except (SarcflowError, ImportError) as error:
            return str(error)
        return None


PARTS = (
    Part("gensim", {"doc2vec"}, gensim_models),
    Part("Enchant", {"annotate"}, lambda: spelling.open_dictionary("en_US")),
    Part(
        "spaCy's English model", {"annotate", "graphs"}, lambda: [*syntax.analyse([], parse=False)]
    ),
)


def library_problem() -> str | None:
    """The Python libraries that are absent or of another version than sarcflow requires."""
    required = map(Requirement, importlib.metadata.requires("sarcflow") or [])
    # A requirement with a marker is an extra.
    lacking = [f'"{need}"' for need in required if not need.marker and not _is_installed(need)]
    return f"`pip install {' '.join(lacking)}`" if lacking else None


def optional_problems() -> dict[str, str | None]:
    """By name, what only some models or commands need; None for each that works."""
    no_git = "DVC needs it: `conda install -c conda-forge git` or `apt install git`."
    found = {part.name: part.problem() for part in PARTS}
    return found | {"git": None if shutil.which("git") else no_git}


def _is_installed(need: Requirement) -> bool:
    found = importlib.metadata.distributions(name=need.name)
    return any(need.specifier.contains(each.version, prereleases=True) for each in found)
