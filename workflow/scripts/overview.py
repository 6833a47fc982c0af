"""The results that cover both papers."""

from pathlib import Path

from sarcflow.files import write_json
from sarcflow.pipeline.jobs import Job, by_dataset, run
from sarcflow.report import overview
from sarcflow.report.curves import calibration, learning, of_each, roc
from sarcflow.report.runs import headline, runs_of
from sarcflow.report.tables import read_table, write_table


def metrics(job: Job) -> None:
    figures = {"preset": job.params.preset} | headline(runs_of(job.input.predictions), "test")
    for file in job.input.table12:
        figures |= overview.cross_validated_headline(read_table(Path(file)))
    write_json(Path(job.output.metrics), figures)


def curves(job: Job) -> None:
    runs, folds = runs_of(job.input.predictions), by_dataset(job.input.folds)
    tested, preset = overview.tested(runs, folds), job.params.preset
    write_table(overview.winners(tested, folds, preset, job.params.resamples), job.output.winners)
    write_table(of_each(roc, tested).assign(preset=preset), job.output.roc)
    write_table(of_each(calibration, tested).assign(preset=preset), job.output.calibration)
    write_table(learning(runs).assign(preset=preset), job.output.learning)


run(snakemake, metrics, curves)
