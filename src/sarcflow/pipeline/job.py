"""A job, and the key in its path: a hash of its task, arguments, code and inputs.

A job's output that exists is therefore right, whatever its timestamp says.
"""

import functools
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from sarcflow.chain import step_name
from sarcflow.files import atomic, write_json
from sarcflow.pipeline.code import PACKAGE, code_of
from sarcflow.pipeline.digests import SCRATCH, digest, fingerprint
from sarcflow.settings import Settings
from sarcflow.step import Step

RUNNER = "sarcflow.pipeline.run"
LIGHT = {"threads": 1, "mem_mb": 500, "gpu": 0}

_digest_once = functools.cache(digest)


class Job:
    """A call of `run(folder, **arguments)` in the module `task`.

    Among the arguments, at any depth, another job stands for its folder and is an input, a path
    is an input file, and a step brings its own code. `files` and `modules` add to those.
    """

    def __init__(
        self,
        place: Path,
        output: str,
        task: str,
        arguments: Mapping[str, Any],
        *,
        files: Iterable[Path] = (),
        modules: Iterable[str] = (),
        resources: Mapping[str, int] = LIGHT,
    ) -> None:
        self.task, self.arguments, self.resources = task, arguments, resources
        self.inputs: dict[Path, Job] = {}
        self.files: list[Path] = []
        self.steps: list[Step] = []
        self._modules = {RUNNER, task, *modules}
        recipe = json.dumps([task, arguments, list(files)], default=self._identify)
        self.code = code_of(frozenset(self._modules))
        sources = dict(map(_source_once, self.code.files))
        self.key = fingerprint([recipe, sources, self.code.libraries])
        self.folder = place / self.key
        self.output = self.folder / output

    def _identify(self, value: Any) -> Any:
        """What stands for `value` in the key. It is noted as an input on the way."""
        if isinstance(value, Job):
            self.inputs[value.output] = value
            return value.key
        if isinstance(value, Path):
            self.files.append(value)
            return _digest_once(value)
        if isinstance(value, Step):
            self.steps.append(value)
            self._modules.add(type(value).__module__)
        return _plain(value)

    def write_order(self) -> Path:
        """Write down all that the runner needs, and return where."""
        order = {
            "task": self.task,
            "folder": str(self.folder),
            "arguments": json.loads(json.dumps(self.arguments, default=_plain)),
            "digests": {str(path): _digest_once(path) for path in [*self.files, *self.code.files]},
        }
        path = SCRATCH / "orders" / f"{fingerprint(order)}.json"
        if not path.exists():
            with atomic(path) as draft:
                write_json(draft, order)
        return path


@functools.cache
def _source_once(path: Path) -> tuple[str, str]:
    """A source file's name in the package, and its digest. Hundreds of jobs share each file."""
    return path.relative_to(PACKAGE).as_posix(), _digest_once(path)


def _plain(value: Job | Path | Settings) -> Any:
    if isinstance(value, Job):
        return str(value.folder)
    if isinstance(value, Path):
        return str(value)
    fields = {name: getattr(value, name) for name in value.names()}
    return {"step": step_name(value), "settings": fields} if isinstance(value, Step) else fields
