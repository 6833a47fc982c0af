from pathlib import Path

from sarcflow.ingest.source import Source
from sarcflow.pipeline.jobs import Job, run
from sarcflow.posts import write_posts


def ingest(job: Job) -> None:
    source = Source.checked(job.params.reading | {"source": job.params.path}, "dataset")
    write_posts(source.read(), Path(job.output.posts))


run(snakemake, ingest)
