from pathlib import Path

from sarcflow.files import write_json
from sarcflow.pipeline.jobs import Job, one_each, run
from sarcflow.report.examples import attention, mistakes
from sarcflow.report.page.render import write_page
from sarcflow.report.runs import runs_of
from sarcflow.report.tables import write_table


def examples(job: Job) -> None:
    runs, splits = runs_of(job.input.predictions), one_each(job.input.splits)
    most, preset = job.params.examples, job.params.preset
    shown = {each.dataset: attention(each, splits, most) for each in runs}
    write_json(Path(job.output.attention), shown)  # for report.html
    write_page(Path(job.output.table5), "table5.html", preset=preset, attention=shown)
    write_table(mistakes(runs, splits, most, preset), job.output.table6)


run(snakemake, examples)
