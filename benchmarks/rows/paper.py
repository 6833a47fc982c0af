"""The `paper` preset's largest dataset at its real size, a job at a time, on generated files."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import sarc_main, vector_file
from benchmarks.measure import Result, once
from benchmarks.project import outputs, project
from sarcflow.params.defaults import params_for

_RULES = ("ingest", "split", "preprocess", "corpora", "doc2vec", "word_vectors", "features")
_FEW_STEPS = Path(__file__).parents[1] / "few_steps.py"


def main_balanced(train_pairs: int) -> Iterator[Result]:
    params = params_for("csdm", {"preset": "paper"})
    dataset = {"source": str(sarc_main()), "train_pairs": train_pairs, "first_seed_only": True}
    vectors = dict.fromkeys(("fasttext", "glove"), str(vector_file()))
    preset = params.inputs.settings() | {"datasets": {"main": dataset}, "tweets": {}} | vectors
    models = params.models | {"csdm": params.models["csdm"] | {"epochs": 1}}
    # The variants' steps are not part of a default run.
    tables = params.tables.settings() | {"variants": [], "ingredients": []}
    folder, size = project("paper", preset, models=models, tables=tables), 2 * train_pairs

    def build(work: str, files: list[Path]) -> Result:
        return Result(work, size, once("snakemake", "--cores=1", *files, cwd=folder))

    for rule in _RULES:  # but for the frozen encodings, which are bert-fcl's few steps
        files = [file for file in outputs(folder, rule, "main") if "encodings" not in file.parts]
        yield build(f"Main: `{rule}`", files)
    for model in params.tables.table3:
        if model in ("majority", "fast", "csdm"):
            work = "`csdm`, one epoch and its scores" if model == "csdm" else f"`{model}`"
            yield build(f"Main: {work}", outputs(folder, "train", f"main/{model}"))
        else:
            cost = once(sys.executable, _FEW_STEPS, model, cwd=folder)
            yield Result(f"Main: `{model}`, a few steps", size, cost, note=cost.output.strip())
