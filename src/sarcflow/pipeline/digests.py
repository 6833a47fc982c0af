"""What a receipt records of a file, a piece of code, a library or an encoder."""

import ast
import functools
import hashlib
import importlib.metadata
import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from sarcflow.errors import SarcflowError
from sarcflow.files import atomic

SCRATCH = Path(".snakemake", "sarcflow")
PACKAGE = Path(__file__).parents[1]
# The libraries whose version can shape a result, as imported and as installed.
LIBRARIES = {
    name: name
    for name in (
        *("numpy", "scipy", "pandas", "pyarrow", "torch", "transformers", "tokenizers"),
        *("onnxruntime", "gensim", "nltk", "spacy", "en_core_web_sm", "vaderSentiment"),
        *("py3langid", "pycld2", "chardet", "openpyxl", "python_calamine", "matplotlib", "jinja2"),
    )
} | {"sklearn": "scikit-learn", "enchant": "pyenchant", "fasttext": "fasttext-community"}

_SMALL = 1 << 20
_CLOCK_TICK_NS = 2 * 10**9  # the coarsest that file systems keep times
_STARTED = time.time_ns() - time.process_time_ns()
_opened: set[Path] = set()


def of_file(name: str | Path) -> str | None:
    """The hash of a file's content, or of a folder's names and content; None if it is missing."""
    path = Path(name)
    if path.is_dir():  # by its files alone, since DVC keeps no empty folder
        files = {
            file.relative_to(path).as_posix(): file for file in path.rglob("*") if file.is_file()
        }
        shown = sorted(name for name in files if "/." not in f"/{name}")
        return fingerprint({name: of_file(files[name]) for name in shown})
    if not path.is_file():
        return None
    stat = path.stat()
    # Any write moves the change time, which no program can set back. A write within the same tick
    # of the clock would not, so a file that has only just changed is not remembered yet.
    if stat.st_size < _SMALL or time.time_ns() - stat.st_ctime_ns < _CLOCK_TICK_NS:
        return _hash(path)
    identity = [str(path.resolve()), stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]
    return _remembered(identity, lambda: _hash(path))


def of_files(names: Iterable[str]) -> dict[str, str | None]:
    return {name: of_file(name) for name in names}


def of_code(name: str) -> str | None:
    """For a file of the package or the project. Python counts without its comments and messages."""
    path = _code_path(name)
    content = of_file(path)
    if content is None or path.suffix != ".py":
        return content
    return _remembered(["code", content], lambda: fingerprint(_meaning(path.read_bytes())))


def watch_data_files() -> None:
    """From now on, note the word lists, templates and other data that lie among the code."""
    folders = str(PACKAGE), str(Path("models").absolute())

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and str(arguments[0]).startswith(folders):
            _opened.add(Path(arguments[0]))

    sys.addaudithook(note)


def of_code_used() -> dict[str, str | None]:
    """The files of the package and the project that this process has imported or read."""
    files = {*_imported("sarcflow"), *_imported("__main__")}
    files |= {file for file in _opened if file.suffix != ".py" and "__pycache__" not in file.parts}
    files = set(filter(Path.is_file, files))
    for file in files:
        if file.stat().st_ctime_ns > _STARTED:
            raise SarcflowError(f"{file} changed during the run. Start it again.")
    names = (
        file.relative_to(PACKAGE.parent) if file.is_relative_to(PACKAGE) else os.path.relpath(file)
        for file in files
    )
    return {name: of_code(name) for name in sorted(map(str, names))}


@functools.cache
def of_library(name: str) -> str | None:
    for installed_as in (LIBRARIES.get(name, name), name):
        for found in importlib.metadata.distributions(name=installed_as):
            return found.version
    return None


def of_libraries_used() -> dict[str, str | None]:
    """Those of `LIBRARIES` that this process imported, and any that the project's models name."""
    own = " ".join(file.read_text(errors="replace") for file in _imported("sarcflow_models"))
    names = {*LIBRARIES, *re.findall(r"(?:import|from) (\w+)", own)} & sys.modules.keys()
    return {name: of_library(name) for name in sorted(names - sys.stdlib_module_names)}


@functools.cache
def of_encoder(name: str) -> str | None:
    """The revision that this machine has of a Hugging Face model. A folder is an input instead."""
    from huggingface_hub.constants import HF_HUB_CACHE

    main = Path(HF_HUB_CACHE, "--".join(["models", *name.split("/")]), "refs", "main")
    return main.read_text() if main.is_file() else None


def fingerprint(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def _imported(prefix: str) -> list[Path]:
    modules = [module for name, module in [*sys.modules.items()] if name.startswith(prefix)]
    return [Path(file) for module in modules if (file := getattr(module, "__file__", None))]


def _code_path(name: str) -> Path:
    return PACKAGE.parent / name if name.startswith(f"{PACKAGE.name}/") else Path(name)


def _meaning(source: bytes) -> str:
    try:
        tree = ast.parse(source)
    except SyntaxError:  # the job that imports it will say where
        return repr(source)
    for node in ast.walk(tree):
        match node:
            case ast.Raise(exc=ast.Call() as error):
                error.args = []
            case ast.Module() | ast.ClassDef() | ast.FunctionDef() if ast.get_docstring(node):
                node.body = node.body[1:]
    return ast.unparse(tree)


def _remembered(identity: Any, compute: Callable[[], str]) -> str:
    """What `compute` gave when it was last called under the same `identity`."""
    memo = SCRATCH / "digests" / fingerprint(identity)
    if not memo.exists():
        with atomic(memo) as draft:
            draft.write_text(compute())
    return memo.read_text()


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
