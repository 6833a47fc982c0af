"""The tables and figures of cross-validation."""

from pathlib import Path

import pandas as pd

from sarcflow.features.groups import GROUPS
from sarcflow.pipeline.jobs import Job, by_dataset, one_each, run
from sarcflow.report import twitter
from sarcflow.report.figures import draw
from sarcflow.report.tables import read_table, write_table

_TITLES = [
    "Lexical features alone",
    "All nine feature groups, fused",
    "The two-stage model and its baselines",
]


def tweet_counts(job: Job) -> None:
    splits = one_each(job.input.pooled), one_each(job.input.held_out)
    write_table(twitter.sizes(*splits, job.params.preset), job.output.table)


def classifier_tables(job: Job) -> None:
    folds, stage1 = by_dataset(job.input.folds), ("lexical", job.params.stage1)
    for features in ("lexical", "fused", "pearson", "information_gain"):
        table = twitter.classifiers(folds, [features], stage1, job.params.resamples)
        _write(job, table, job.output[features])
    _write(job, twitter.ranking(by_dataset(job.input.ranks)), job.output.ranking)


def table12(job: Job) -> None:
    table = twitter.baselines(by_dataset(job.input.folds), job.params.resamples)
    _write(job, table, job.output.table)


def ablation(job: Job) -> None:
    folds = by_dataset([*job.input.folds, *job.input.ablated])
    features = ["fused", *(f"without_{group}" for group in GROUPS)]
    table = twitter.classifiers(folds, features, ("fused", "lr"), job.params.resamples, "lr")
    _write(job, table, job.output.table)


def figures(job: Job) -> None:
    for table, title, file in zip(job.input.tables, _TITLES, job.output, strict=True):
        draw(read_table(Path(table)), title, job.params.preset, Path(file))


def _write(job: Job, table: pd.DataFrame, file: str) -> None:
    write_table(table.assign(preset=job.params.preset, word_vectors=job.params.vectors), file)


run(snakemake, tweet_counts, classifier_tables, table12, ablation, figures)
