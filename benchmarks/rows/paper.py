"""The `paper` preset's largest dataset at its real size, a job at a time, on generated files."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import sarc_main, vector_file
from benchmarks.measure import Result, once, posts_a_second
from benchmarks.project import RUN, project
from sarcflow.params.defaults import params_for

_FORMS = ("tokens-fasttext", "tokens-glove")
# Each in turn. The frozen encodings are left to bert-fcl's few steps.
_TARGETS = {
    "ingest and split": ["posts/main/split.parquet"],
    "cleaning, tokens and corpora": ["corpora/main/users.parquet"],
    "Doc2Vec": ["embeddings/main/users.parquet"],
    "word vectors": [f"embeddings/main/{form}/words.parquet" for form in _FORMS],
    "ids and parses": [
        f"features/main/{step}.parquet"
        for step in ("context_ids", "graphs.tokens", *(f"word_ids.{form}" for form in _FORMS))
    ],
}
_FEW_STEPS = Path(__file__).parents[1] / "few_steps.py"


def main_balanced(train_pairs: int) -> Iterator[Result]:
    params = params_for("csdm", {"preset": "paper"})
    dataset = {"source": str(sarc_main()), "train_pairs": train_pairs, "first_seed_only": True}
    vectors = dict.fromkeys(("fasttext", "glove"), str(vector_file()))
    preset = params.inputs.settings() | {"datasets": {"main": dataset}, "tweets": {}} | vectors
    models = params.models | {"csdm": params.models["csdm"] | {"epochs": 1}}
    folder, size = project("paper", preset, models=models), 2 * train_pairs

    def build(work: str, files: list[str]) -> Result:
        return Result(
            work, size, once("snakemake", "--cores=1", *(RUN / file for file in files), cwd=folder)
        )

    for work, files in _TARGETS.items():
        yield build(f"Main: {work}", files)
    for model in params.tables.table3:
        if model in ("majority", "fast", "csdm"):
            work = "`csdm`, one epoch and its scores" if model == "csdm" else f"`{model}`"
            yield build(f"Main: {work}", [f"models/main/{model}/seed1/predictions.parquet"])
        else:
            cost = once(sys.executable, _FEW_STEPS, model, cwd=folder)
            note = cost.output.splitlines()[-1]
            speed = posts_a_second(note)
            epoch = cost._replace(seconds=size * (1 - params.split.validation_share) / speed)
            yield Result(
                f"Main: `{model}`, an epoch scaled up from a few steps", size, epoch, note=note
            )
