import pandas as pd

from sarcflow.evaluation.audit import audit
from sarcflow.evaluation.tweets import TweetSplit
from sarcflow.pipeline.jobs import Job, one_each, run
from sarcflow.posts import read_posts
from sarcflow.preprocess.marks import Marks
from sarcflow.report.tables import write_table


def audit_each(job: Job) -> None:
    marks, preset = Marks.checked(job.params.marks, "marks"), job.params.preset
    parts = {}
    for name, file in one_each(job.input.read).items():
        read, used = read_posts(file), read_posts(one_each(job.input.used)[name])
        if labelling := job.params.labelling.get(name):
            read = TweetSplit.checked(labelling, "split").labelled(read, name)
        parts[name, preset, "as_read"] = audit(read, marks)
        parts[name, preset, "as_used"] = audit(
            used.assign(text=used["text"].map(marks.remove)), marks
        )
    parts = parts or {("", preset, ""): pd.DataFrame()}
    table = pd.concat(parts, names=["dataset", "preset", "stage", None])
    write_table(table.reset_index(["dataset", "preset", "stage"]), job.output.table)


run(snakemake, audit_each)
