from pathlib import Path

from sarcflow.api import starter
from sarcflow.params import Params, with_defaults
from sarcflow.pipeline.jobs import Job, checkpoint_of, run


def train(job: Job) -> None:
    params = Params.checked(with_defaults(job.params.recipe), "")
    paths = {Path(file).parent.name: str(Path(file).parent) for file in job.input.downloads}
    checkpoint = checkpoint_of(job)
    detector = starter.train(job.wildcards.model, params, paths=paths, checkpoint=checkpoint)
    detector.save(Path(job.output.detector))
    checkpoint.unlink(missing_ok=True)


run(snakemake, train)
