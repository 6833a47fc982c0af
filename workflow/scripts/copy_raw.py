import os
import shutil
from pathlib import Path

from sarcflow.pipeline.jobs import Job, run


def copy_raw(job: Job) -> None:
    above = Path(job.params.source).expanduser().parent
    for original in job.input.originals:
        copy = Path(job.output.folder, os.path.relpath(original, above))
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, copy)
    Path(job.output.folder, "copied-from").write_text(job.params.source, encoding="utf-8")


run(snakemake, copy_raw)
