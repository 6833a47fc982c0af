"""Imports go one way."""

import ast
from pathlib import Path

import sarcflow

PACKAGE = Path(sarcflow.__file__).parent
# A module imports only from its own layer and those before it. The longest name that fits decides.
LAYERS = [
    "",  # what all packages share
    *("ingest", "output", "corpora"),
    *("ingest.formats", "ingest.source"),  # which choose among all the readers
    *("preprocess", "evaluation", "embed", "features", "models", "params", "report"),
    *("project.template", "pipeline", "project", "api", "cli"),
]
DOORS = {"__init__", "__main__"}  # of the root: they offer the last layers


def layer(module):
    fitting = [name for name in LAYERS if not name or f"{module}.".startswith(f"{name}.")]
    return LAYERS.index(max(fitting, key=len))


def imports(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (start + alias.name for alias in node.names)


def modules():
    files = (
        file for file in PACKAGE.rglob("*.py") if "files" not in file.relative_to(PACKAGE).parts
    )
    return {".".join(file.relative_to(PACKAGE).with_suffix("").parts): file for file in files}


def test_no_module_imports_from_a_later_layer():
    backwards = [
        (module, imported)
        for module, file in modules().items()
        for imported in imports(file)
        if module not in DOORS
        and imported.startswith("sarcflow.")
        and layer(imported.removeprefix("sarcflow.")) > layer(module)
    ]
    assert backwards == []


def test_every_package_has_its_layer():
    assert {module.split(".")[0] for module in modules() if "." in module} <= set(LAYERS)


def test_what_users_call_never_imports_the_workflow():
    users = [file for module, file in modules().items() if not module.startswith("pipeline")]
    assert not [name for file in users for name in imports(file) if "sarcflow.pipeline" in name]
