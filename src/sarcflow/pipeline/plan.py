"""Every job of a run, and the files that it publishes in results/."""

import functools
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from sarcflow.chain import Chain, steps_before
from sarcflow.params import Params
from sarcflow.params.presets import Dataset
from sarcflow.pipeline.job import Job
from sarcflow.step import Step

TASKS = "sarcflow.pipeline.tasks"
POOLED = ".pooled"  # no dataset's own name has a dot

# The folder that each rule writes in. DVC versions these one by one.
FOLDERS = {
    "ingest": "posts",
    "split": "posts",
    "preprocess": "features",
    "annotate": "features",
    "corpora": "features",
    "doc2vec": "features",
    "word_vectors": "features",
    "features": "features",
    "train": "models",
    "cross_validate": "models",
    "transfer": "models",
    "report": "reports",
}


class Plan:
    """Makes jobs on request. A job that several others need is made once."""

    def __init__(self, params: Params) -> None:
        self.params = params
        self.datasets = params.inputs.datasets
        self.tweets = params.inputs.tweets
        self.sources: dict[str, Dataset] = {**self.datasets, **self.tweets}
        self.root = Path("data", "runs", params.preset)
        self.jobs: dict[Path, Job] = {}  # by output, each after its inputs
        self.outputs: dict[str, set[Path]] = {rule: set() for rule in FOLDERS}
        self.ingest = functools.cache(self._ingest)
        self.split = functools.cache(self._split)
        self.train = functools.cache(self._train)

    def place(self, rule: str) -> Path:
        return self.root / FOLDERS[rule] / rule

    def add(
        self,
        rule: str,
        name: str,
        output: str,
        task: str,
        arguments: Mapping[str, Any],
        **more: Any,
    ) -> Job:
        job = Job(self.place(rule) / name, output, task, arguments, **more)
        self.outputs[rule].add(job.output)
        return self.jobs.setdefault(job.output, job)

    def _ingest(self, name: str) -> Job:
        dataset = self.sources[name]
        return self.add(
            "ingest",
            name,
            "posts.parquet",
            f"{TASKS}.ingest",
            {"source": dataset.reading()},
            files=dataset.files(),
            modules=[dataset.reader()],
            resources={"threads": 1, "mem_mb": 2000, "gpu": 0},
        )

    def _split(self, rows: str) -> Job:
        """`rows` is a dataset's name, followed by POOLED for all its tweets with none held out."""
        name = rows.removesuffix(POOLED)
        dataset = self.sources[name]
        split = self.params.split_for(dataset).settings()
        if rows != name:
            split["pooled"] = True
        arguments = {"ingested": self.ingest(name), "split": split, "source": dataset.source}
        task = "split_tweets" if name in self.tweets else "split"
        return self.add("split", rows, "posts.parquet", f"{TASKS}.{task}", arguments)

    def steps(self, dataset: str, chain: Chain) -> dict[str, Job]:
        """A job for each step of `chain`, which holds no model."""
        jobs: dict[str, Job] = {}
        for name, step in chain.items():
            before = [jobs[needed] for needed in steps_before(step, chain)]
            jobs[name] = self._fit(dataset, name, "columns.parquet", "step", step, before)
        return jobs

    def _train(self, dataset: str, name: str, seed: int) -> Job:
        chain = self.params.chain(name, seed)
        _, model = chain.popitem()
        before = list(self.steps(dataset, chain).values())
        described = {"name": name, "source": self.sources[dataset].source}
        place = f"{name}/seed{seed}"
        return self._fit(dataset, place, "predictions.parquet", "train", model, before, **described)

    def _fit(
        self,
        dataset: str,
        name: str,
        output: str,
        task: str,
        step: Step,
        before: list[Job],
        /,
        **more: str,
    ) -> Job:
        return self.add(
            step.stage,
            f"{dataset}/{name}",
            output,
            f"{TASKS}.{task}",
            {"split": self.split(dataset), "before": before, "step": step, **more},
            files=encoder_folders([step]),
            resources=step.resources(),
        )

    def runs(self, models: list[str], *, tweets: bool = False) -> list[dict[str, Any]]:
        """The training jobs of these models for every seed, on `datasets` and perhaps `tweets`."""
        return [
            {"model": model, "dataset": name, "seed": seed, "folder": self.train(name, model, seed)}
            for model in dict.fromkeys(models)
            if self.params.can_run(model)
            for name, dataset in (self.sources if tweets else self.datasets).items()
            for seed in self.params.seeds_for(model, dataset)
        ]

    def transfer(self, run: Mapping[str, Any]) -> Job:
        """The job that scores every dataset's test rows with the detector of one of `runs`."""
        arguments = {
            "trained": run["folder"],
            "splits": {name: self.split(name) for name in self.sources},
            "resamples": self.params.report.resamples,
            "device": getattr(run["folder"].arguments["step"], "device", "cpu"),
        }
        name, needs = f"{run['dataset']}/{run['model']}", run["folder"].resources
        task = f"{TASKS}.transfer"
        return self.add("transfer", name, "scores.parquet", task, arguments, resources=needs)

    def report(self, file: str, module: str, **arguments: Any) -> Job:
        """The job that writes `file`, by the `run` of `sarcflow.report.<module>`."""
        given = {"file": file, "preset": self.params.preset, **arguments}
        return self.add("report", file, file, f"sarcflow.report.{module}", given)


def encoder_folders(steps: Iterable[Step]) -> list[Path]:
    """The encoders that are folders on this machine, and so count by their content."""
    encoders = (getattr(step, "encoder", "") for step in steps)
    return [Path(encoder) for encoder in encoders if encoder and Path(encoder).is_dir()]
