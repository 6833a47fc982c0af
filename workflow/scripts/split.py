from pathlib import Path

from sarcflow.evaluation.split import Split
from sarcflow.files import write_json
from sarcflow.pipeline.jobs import POOLED, Job, log, run
from sarcflow.posts import read_posts, write_posts


def split(job: Job) -> None:
    posts = read_posts(Path(job.input.posts))
    kept, dropped = _settings(job).apply(posts, job.params.source)
    counts = {"read": len(posts), "kept": len(kept), "dropped": dropped}
    log.info("%s", counts)
    write_posts(kept, Path(job.output.posts))
    write_json(Path(job.output.counts), counts)


def _settings(job: Job) -> Split:
    if not job.params.tweets:
        return Split.checked(job.params.split, "split")
    from sarcflow.evaluation.tweets import TweetSplit  # which no other dataset should depend on

    pooled = job.wildcards.dataset.endswith(POOLED)
    return TweetSplit.checked(job.params.split | {"pooled": pooled}, "split")


run(snakemake, split)
