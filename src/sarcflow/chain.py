"""A chain: a model and the steps before it, by name, in the order in which they run."""

import copy
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from sarcflow.errors import SarcflowError
from sarcflow.registry import UnknownStep, step_class, step_name
from sarcflow.step import Needs, Step

Chain = dict[str, Step]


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
        try:
            cls = step_class(name)
        except UnknownStep:
            raise SarcflowError(
                f"This detector needs '{name}', which is not built in. Give the Python file that "
                f"defines it, as in --model-file models/{name}.py (in Python, model_file=)."
            ) from None
        changed = {key: value for key, value in changes.items() if key in cls.names()}
        step = cls.checked(description["settings"] | changed, name)
        step.renamed = description.get("renamed", {})
        chain[description.get("key", name)] = step
    return _joined(chain)


def _parts(key: str) -> tuple[str, str]:
    name, _, label = key.partition(".")
    return name, label


def _joined(chain: Chain) -> Chain:
    for key, step in chain.items():
        step.key = key
        step.after(chain)
    return chain
