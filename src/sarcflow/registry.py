"""Finds steps and models by the names of their classes, so that adding one edits nothing else."""

import functools
import importlib
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from sarcflow.errors import SarcflowError, suggestion
from sarcflow.step import Step

PROJECT_MODELS = Path("models")

_PACKAGES = ("preprocess", "embed", "features", "models")
_SUBCLASS = re.compile(rb"^class ([A-Z]\w*)\(", re.MULTILINE)
_Classes = list[tuple[str, str]]  # each one's name, and its module's
_own: dict[Path, _Classes] = {}


class UnknownStep(SarcflowError):
    pass


def add_models(place: Path) -> None:
    """Find steps in this file or folder of the user's too. A detector never names such a place."""
    if not place.exists():
        raise SarcflowError(f"{place} does not exist; give the Python file that defines the model.")
    place = place.absolute()
    if place not in _own:
        folder, files = (place, place.glob("*.py")) if place.is_dir() else (place.parent, [place])
        package = ModuleType(f"sarcflow_models_{len(_own)}")  # so that they can import each other
        package.__path__ = [str(folder)]
        sys.modules[package.__name__] = package
        _own[place] = _classes_in(files, folder, package.__name__)
        step_class.cache_clear()


def add_project_models(project: Path = Path()) -> None:
    if (project / PROJECT_MODELS).is_dir():
        add_models(project / PROJECT_MODELS)


@functools.cache
def step_class(name: str) -> type[Step]:
    """The step whose class has this name: `CueCnn` for `cue-cnn` or `cue_cnn`."""
    own = [found for classes in reversed(_own.values()) for found in classes]
    theirs, ours = (_find(name, classes) for classes in (own, _built_in()))
    if theirs and ours:
        raise SarcflowError(
            f"'{name}' is built in; give your class {theirs.__name__} another name."
        )
    if found := theirs or ours:
        return found
    stem = name.replace("-", "_")
    others = sorted({_snake_case(title) for title, _ in (*own, *_built_in())} - {stem})
    raise UnknownStep(
        f"No step or model is named '{name}': that takes a file {PROJECT_MODELS / stem}.py with a "
        f"class {stem.title().replace('_', '')}. {suggestion(name, others)}"
    )


def step_name(step: Step) -> str:
    """The name by which `step_class` finds this step's class."""
    return _snake_case(type(step).__name__)


def _find(name: str, classes: _Classes) -> type[Step] | None:
    wanted = re.sub("[-_]", "", name).lower()
    named = (
        getattr(importlib.import_module(module), title)
        for title, module in classes
        if title.lower() == wanted
    )
    return next((found for found in named if issubclass(found, Step)), None)


@functools.cache
def _built_in() -> _Classes:
    root = Path(__file__).parent
    files = (file for package in _PACKAGES for file in (root / package).rglob("*.py"))
    return _classes_in(files, root, root.name)


def _classes_in(files: Iterable[Path], folder: Path, package: str) -> _Classes:
    """The files are read as text, so that a job imports no step but its own."""
    return [
        (title.decode(), ".".join([package, *file.relative_to(folder).with_suffix("").parts]))
        for file in sorted(files)
        for title in _SUBCLASS.findall(file.read_bytes())
    ]


def _snake_case(title: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", title).lower()
