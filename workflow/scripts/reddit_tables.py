"""The tables of models that were trained and tested once."""

from pathlib import Path

from sarcflow.files import write_json
from sarcflow.pipeline.jobs import Job, log, one_each, run
from sarcflow.report import reddit
from sarcflow.report.runs import headline, runs_of
from sarcflow.report.tables import write_table


def table1(job: Job) -> None:
    write_table(reddit.sizes(one_each(job.input.splits), job.params.preset), job.output.table)


def comparison(job: Job) -> None:
    runs = runs_of(job.input.predictions)
    write_table(reddit.comparison(runs, job.params.preset), job.output.table)


def scores(job: Job) -> None:
    runs, given = runs_of(job.input.predictions), job.params
    log.info("Each row is tested against %s.", given.reference)
    write_table(
        reddit.scores(runs, given.preset, given.reference, given.resamples), job.output.table
    )


def validation(job: Job) -> None:
    runs = runs_of(job.input.predictions)
    write_table(reddit.validation(runs, job.params.preset), job.output.table)
    write_json(Path(job.output.metrics), headline(runs, "validation"))


def predictions(job: Job) -> None:
    table = reddit.predictions(runs_of(job.input.predictions), job.params.preset)
    table.to_parquet(job.output.table, index=False, compression="zstd")


def transfer_table(job: Job) -> None:
    write_table(reddit.transfer(runs_of(job.input.scores), job.params.preset), job.output.table)


run(snakemake, table1, comparison, scores, validation, predictions, transfer_table)
