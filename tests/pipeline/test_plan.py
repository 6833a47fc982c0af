"""Keys, planning and errors, without running a whole workflow."""

import importlib.metadata
import os
import re
from pathlib import Path

import pytest
from sarcflow.pipeline.code import PACKAGE, code_of

from sarcflow.pipeline import digests

ROOT = Path(__file__).parents[2]


def test_a_jobs_code_includes_word_lists_and_library_versions():
    code = code_of(frozenset({"sarcflow.preprocess.annotate"}))
    files = {file.relative_to(PACKAGE).as_posix() for file in code.files}
    assert {"preprocess/stop_words.txt", "preprocess/spelling.py", "step.py"} <= files
    assert not {file for file in files if file.startswith("models")}
    for library in ("nltk", "pyenchant", "spacy"):  # each is imported inside a function
        assert code.libraries[library] == importlib.metadata.version(library)
    assert "torch" in code_of(frozenset({"sarcflow.models.reddit.cnn"})).libraries


def test_a_remembered_digest_follows_content_at_the_same_size_and_time(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(digests, "_CLOCK_TICK_NS", 0)
    file = tmp_path / "large"
    file.write_bytes(b"a" * 2**21)
    before, stat = digests.digest(file), file.stat()
    while file.stat().st_ctime_ns == stat.st_ctime_ns:
        file.write_bytes(b"b" * 2**21)
        os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert digests.digest(file) != before


def test_planning_imports_no_heavy_library(make_project, defaults):
    project = make_project()
    project.set("tables", defaults["tables"])
    project.set("preset", "sample")
    imported = project.output("PYTHONPROFILEIMPORTTIME=1 snakemake --dry-run --quiet all")
    names = {line.rpartition("|")[2].strip() for line in imported.splitlines()}
    assert "sarcflow.models.neural.network" in names
    heavy = {"torch", "transformers", "sklearn", "spacy", "gensim", "nltk", "matplotlib"}
    assert not names & heavy


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("models.cnn.lrr", 1, "Error: models.cnn: unknown key 'lrr'. Did you mean 'lr'?"),
        ("presets.small.datasets.posts.source", "gone.csv", "Error: gone.csv does not exist"),
    ],
)
def test_a_mistake_stops_the_run_before_any_job(make_project, key, value, message):
    project = make_project()
    project.set(key, value)
    printed = project.output("snakemake --cores 2", succeeds=False)
    assert message in printed
    assert "Traceback" not in printed
    assert not (project / "data/runs").exists()


def test_bad_data_gets_one_message_from_its_job(make_project):
    project = make_project()
    project.append("data/sample/pol/test-balanced.csv", "ghost|a b|0 1\n")
    printed = project.output("snakemake --cores 2 results/table1.csv", succeeds=False)
    (message,) = (line for line in printed.splitlines() if line.startswith("Error: "))
    assert "ghost" in message
    assert "comments.json" in message
    assert "Traceback" not in printed


def test_a_table_in_results_is_not_taken_for_current(make_project):
    project = make_project()
    (project / "results").mkdir()
    (project / "results/table1.csv").write_text("from another preset")
    project.output("snakemake --cores 2 results/table1.csv")
    assert "posts,small,110,110,40,40" in (project / "results/table1.csv").read_text()


def test_many_cores_are_limited_to_the_machines(make_project):
    printed = make_project().output("snakemake --cores 999 results/table1.csv")
    (limits,) = (line for line in printed.splitlines() if line.startswith("Provided resources"))
    cpus = int(re.search(r"cpus=\D*(\d+)", limits)[1])
    assert 1 <= cpus <= os.cpu_count()
    assert "mem_mb=" in limits
    assert "cpus=1, gpu=0, runtime=16, mem_mb=2000" in printed


def test_the_only_lint_is_the_one_that_the_docs_explain(make_project):
    printed = make_project().output("snakemake --lint", succeeds=False)
    lints = set(re.findall(r"^ +\* (.*?)\.?:$", printed, re.MULTILINE))
    assert lints == {"Specify a conda environment or container for each rule"}
    assert lints.pop() in (ROOT / "docs/pipeline.md").read_text()


def test_the_picture_of_the_dag_is_current(make_project, defaults):
    def drawn(svg):
        """The arrows, by the names of their rules."""
        names = dict(re.findall(r"<title>(\d+)</title>.*?>(\w+)</text>", svg, re.DOTALL))
        arrows = re.findall(r"<title>(\d+)&#45;&gt;(\d+)</title>", svg)
        return {(names[tail], names[head]) for tail, head in arrows}

    project = make_project()
    project.set("tables", defaults["tables"])
    project.set("preset", "sample")
    current = drawn(project.output("scripts/draw_dag.sh"))
    assert ("ingest", "split") in current
    assert drawn((ROOT / "docs/dag.svg").read_text()) == current, "run `make dag`"
