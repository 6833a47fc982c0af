"""A chain: a model and the steps before it, by name, in the order in which they run."""

from __future__ import annotations

import copy
import functools
import importlib
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sarcflow.errors import SarcflowError, suggestion
from sarcflow.step import Needs, Step

Chain = dict[str, Step]

_PACKAGES = ("preprocess", "embed", "features", "models")
_SUBCLASS = re.compile(r"^class ([A-Z]\w*)\(", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Link:
    """A step in the form in which it was asked for, and the steps that it asks for in turn."""

    step: Step
    form: str  # what was chosen for it, such as `stems`; empty if nothing was
    needs: dict[str, Link]

    @classmethod
    def resolve(
        cls, step: Step, make: Callable[[str, Mapping[str, Any]], tuple[Step, str]], given: Needs
    ) -> Link:
        """`make` builds a step from its name and what was chosen for it, and names that form.

        A need with nothing chosen takes what is `given`, which is what the asker chose for it.
        """
        wanted = {asked: chosen or given.get(asked, {}) for asked, chosen in step.needs().items()}
        needs = {}
        for asked, chosen in wanted.items():
            name, label = _parts(asked)
            siblings = {_parts(key)[0]: wanted[key] for key in wanted if _parts(key)[1] == label}
            needed, form = make(name, chosen)
            link = cls.resolve(needed, make, siblings)
            needs[asked] = replace(link, form=form or link.form)
        borrowed = (needs[asked].form for asked, chosen in step.needs().items() if not chosen)
        return cls(step, "-".join(filter(None, borrowed)), needs)

    @property
    def name(self) -> str:
        """Such as `clean` or `graphs.stems`. Two links of one name are the same work."""
        return ".".join(filter(None, [step_name(self.step), self.form]))

    def flatten(self) -> dict[str, Link]:
        """This link after all that it needs, each with a fresh step, by its key in a chain.

        The key is the name under which it was asked for, unless another form has that one.
        """
        holders = {asked: link.name for asked, link in self.needs.items()}
        links: dict[str, Link] = {}

        def add(asked: str, link: Link) -> str:
            key = asked if holders.setdefault(asked, link.name) == link.name else link.name
            if key not in links:
                step, keys = copy.copy(link.step), {n: add(n, link.needs[n]) for n in link.needs}
                step.renamed = {need: held for need, held in keys.items() if need != held}
                links[key] = replace(link, step=step)
            return key

        add(step_name(self.step), self)
        return links

    def chain(self) -> Chain:
        return _joined({key: link.step for key, link in self.flatten().items()})


def describe(chain: Chain) -> list[dict[str, Any]]:
    """The JSON from which `rebuild` makes the same steps, not yet fitted."""
    return [
        {"step": step_name(step), "settings": step.settings()}
        | ({"key": key} if key != step_name(step) else {})
        | ({"renamed": step.renamed} if step.renamed else {})
        for key, step in chain.items()
    ]


def rebuild(descriptions: Iterable[Mapping[str, Any]], **changes: Any) -> Chain:
    """The described steps, each with those of `changes` that are among its settings."""
    chain = {}
    for description in descriptions:
        name = description["step"]
        cls = step_class(name)
        changed = {key: value for key, value in changes.items() if key in cls.names()}
        step = cls.checked(description["settings"] | changed, name)
        step.renamed = description.get("renamed", {})
        chain[description.get("key", name)] = step
    return _joined(chain)


@functools.cache
def step_class(name: str) -> type[Step]:
    """The step whose class has this name: `CueCnn` for `cue-cnn` or `cue_cnn`."""
    wanted = re.sub("[-_]", "", name).lower()
    for title, module in _classes():
        if title.lower() == wanted:
            found = getattr(importlib.import_module(module), title)
            if issubclass(found, Step):
                return found
    stem = name.replace("-", "_")
    others = sorted({_snake_case(title) for title, _ in _classes()} - {stem})
    raise SarcflowError(
        f"No step or model is named '{name}': that takes a file {stem}.py with a class "
        f"{stem.title().replace('_', '')}. {suggestion(name, others)}"
    )


def step_name(step: Step) -> str:
    """The name by which `step_class` finds this step's class."""
    return _snake_case(type(step).__name__)


@functools.cache
def _classes() -> list[tuple[str, str]]:
    """Each class that may be a step, and its module: read as text, to import no other step."""
    root = Path(__file__).parent
    return [
        (title, ".".join(file.relative_to(root.parent).with_suffix("").parts))
        for package in _PACKAGES
        for file in sorted((root / package).rglob("*.py"))
        for title in _SUBCLASS.findall(file.read_text(encoding="utf-8"))
    ]


def _snake_case(title: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", title).lower()


def _parts(key: str) -> tuple[str, str]:
    name, _, label = key.partition(".")
    return name, label


def _joined(chain: Chain) -> Chain:
    for key, step in chain.items():
        step.key = key
        step.after(chain)
    return chain
