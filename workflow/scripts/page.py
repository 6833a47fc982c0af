"""What people read: the typeset tables, and the page."""

from pathlib import Path

from sarcflow.files import read_json
from sarcflow.pipeline.jobs import Job, by_dataset, one_each, run
from sarcflow.pipeline.versioning import current_commit
from sarcflow.report.overview import tested
from sarcflow.report.page.render import write_report
from sarcflow.report.runs import runs_of
from sarcflow.report.tables import read_tables
from sarcflow.report.typeset import documents


def typeset(job: Job) -> None:
    texts = documents(read_tables(job.input.tables), job.params.preset, job.params.data)
    for file, text in zip((job.output.markdown, job.output.latex), texts, strict=True):
        Path(file).write_text(text, encoding="utf-8")


def page(job: Job) -> None:
    write_report(
        Path(job.output.page),
        read_tables([*job.input.tables, *job.input.features]),
        tested(runs_of(job.input.predictions), by_dataset(job.input.folds)),
        one_each(job.input.splits),
        attention=read_json(Path(job.input.attention)) if job.input.attention else {},
        commit=current_commit(),  # no parameter, or each commit would put the page out of date
        **job.params,
    )


run(snakemake, typeset, page)
