import shutil
from pathlib import Path

from sarcflow.corpora.downloads import fetch
from sarcflow.files import atomic
from sarcflow.pipeline.jobs import Job, run


def download(job: Job) -> None:
    """By way of the cache that projects share. With no receipt, a file must appear whole."""
    cached = fetch(job.wildcards.name, job.wildcards.file)
    with atomic(Path(job.output.file)) as draft:
        shutil.copyfile(cached, draft)


run(snakemake, download, receipt=False)
