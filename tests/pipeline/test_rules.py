"""Rules, receipts and errors, without running a whole workflow."""

import importlib.metadata
import json
import os
import re
from pathlib import Path

import pytest

from sarcflow.pipeline import digests, receipts

ROOT = Path(__file__).parents[2]


def test_a_receipt_holds_word_lists_and_library_versions(make_project):
    project = make_project()
    target = "data/runs/small/text/posts/annotations.parquet"
    assert "annotate/posts" in project.jobs(f"snakemake --cores 2 {target}")
    file = project / receipts.place(target)
    receipt = json.loads(file.read_text())
    assert {"preprocess/stop_words.txt", "preprocess/spelling.py", "step.py"} <= {
        name.removeprefix("sarcflow/") for name in receipt["code"]
    }
    assert not any("/models/" in name for name in receipt["code"])
    for library, name in {"nltk": "nltk", "enchant": "pyenchant", "spacy": "spacy"}.items():
        assert receipt["libraries"][library] == importlib.metadata.version(name)

    assert "Nothing to be done" in project.output(f"snakemake -n {target}")
    file.write_text(json.dumps(receipt | {"libraries": {"nltk": "1.0"}}))
    assert "rule annotate" in project.output(f"snakemake -n {target}")


@pytest.mark.parametrize(
    ("edited", "same"),
    [
        ('def f():\n    """Other words."""\n    raise E("y")  # why\n\n\nX = (1)', True),
        ('def f():\n    raise F("x")\nX = 1', False),
        ('def f():\n    raise E("x")\nX = 2', False),
    ],
)
def test_code_counts_without_its_comments_and_messages(tmp_path, monkeypatch, edited, same):
    monkeypatch.chdir(tmp_path)
    Path("before.py").write_text('def f():\n    """Words."""\n    raise E("x")\nX = 1')
    Path("after.py").write_text(edited)
    assert (digests.of_code("before.py") == digests.of_code("after.py")) == same


def test_every_rule_says_what_it_does_and_until_stops_there(make_project):
    project = make_project()
    listed = re.findall(r"^(\w+)(?: \((.*)\))?$", project.output("snakemake --list-rules"), re.M)
    assert len({description for _, description in listed if description}) == len(listed) > 30
    printed = project.output("snakemake -n --until tokenize")
    assert re.findall(r"^rule (\w+):", printed, re.M) == ["ingest", "split", "clean", "tokenize"]


def test_a_dry_run_downloads_nothing_and_plans_only_what_its_target_needs(make_project):
    project = make_project()
    project.set("preset", "paper")
    printed = project.output("snakemake -n results/table3.csv")
    fetched = set(re.findall(r"wildcards: name=([\w-]+)", printed))
    assert fetched == {"sarc-main", "sarc-pol", "fasttext-cc"}
    assert not (project / "../cache").exists()
    assert "name=sarc" not in project.output("snakemake -n results/table12.csv")


def test_a_starter_is_rebuilt_from_its_downloads(make_project):
    printed = make_project().output("snakemake -n results/starters/starter")
    assert re.findall(r"wildcards: model=(.*)", printed) == ["starter"]
    assert "name=isarcasmeval" in printed


def test_only_what_applies_is_built(make_project, defaults):
    project = make_project()
    project.set("tables.table4", defaults["tables"]["table4"])
    printed = project.output("snakemake -n")
    assert set(re.findall(r"model=([\w-]+)", printed)) == {"majority", "cbow"}
    assert not re.search(r"results/(table([4-9]|1\d)|figure)", printed)


def test_a_remembered_digest_follows_content_at_the_same_size_and_time(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(digests, "_CLOCK_TICK_NS", 0)
    file = tmp_path / "large"
    file.write_bytes(b"a" * 2**21)
    before, stat = digests.of_file(file), file.stat()
    while file.stat().st_ctime_ns == stat.st_ctime_ns:
        file.write_bytes(b"b" * 2**21)
        os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert digests.of_file(file) != before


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
    project.append("data/raw/mine/test-balanced.csv", "ghost|a b|0 1\n")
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
