from pathlib import Path

from sarcflow.pipeline.jobs import Job, run
from sarcflow.pipeline.steps import gather
from sarcflow.report import exports


def export(job: Job) -> None:
    files = Path(job.output.parquet), Path(job.output.arff)
    exports.export(gather(job)[0], job.params.terms, job.params.description, *files)


run(snakemake, export)
