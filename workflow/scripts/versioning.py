"""What DVC's first and last stage do, beyond what dvc.yaml can say."""

from pathlib import Path

from sarcflow.pipeline import raw, versioning
from sarcflow.pipeline.jobs import Job, run


def all_raw(job: Job) -> None:
    for folder in (raw.DOWNLOADS, raw.COPIES):
        folder.mkdir(parents=True, exist_ok=True)
    read = [Path(name) for name in (*job.input, *job.params.originals)]
    versioning.watch(path for path in read if not raw.is_versioned(path))
    if job.params.may_grow:
        versioning.look_again()
    versioning.add(raw.own_entries(read))


def all_results(job: Job) -> None:
    versioning.withdraw_superseded(Path("results"))
    versioning.add(set(map(Path, job.input)) - versioning.declared_outputs())


run(snakemake, all_raw, all_results, receipt=False)
