from sarcflow.pipeline.jobs import Job, run
from sarcflow.pipeline.steps import gather, write_step
from sarcflow.step import fit_step


def fit(job: Job) -> None:
    """Fit the chain's last step, and write its columns for every row."""
    posts, chain = gather(job)
    *_, step = chain.values()
    fit_step(step, posts)
    write_step(job, step, posts)


run(snakemake, fit)
