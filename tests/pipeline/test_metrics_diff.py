"""scripts/metrics_diff.py: its rules, its choice of base, and a model broken on purpose."""

import json
import math
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[2]
DIFF = "python scripts/metrics_diff.py --cores 2"
script = SimpleNamespace(**runpy.run_path(ROOT / "scripts/metrics_diff.py"))

# Scores in reverse order, as from a wrong sign.
BROKEN = """
    right = score

    def score(self, posts):
        return 1 - self.right(posts)
"""


def model(*values):
    return {("cnn", f"set{number}", "accuracy"): value for number, value in enumerate(values)}


@pytest.mark.parametrize(
    ("now", "problem"),
    [
        (model(0.6, 0.8, 0.8, 0.8), None),
        (model(0.9, 0.9, 0.9, 0.9, 0.1), None),
        (model(0.59, 0.9, 0.9, 0.9), "is 0.210 lower in set0.accuracy"),
        (model(0.74, 0.74, 0.74, 0.74), "is 0.060 lower on average"),
        (model(0.8, 0.8, 0.8), "lacks set3.accuracy"),
        (model(0.8, 0.8, 0.8, math.nan), "lacks set3.accuracy"),
    ],
)
def test_the_tolerances(now, problem):
    found = list(script.drops(model(0.8, 0.8, 0.8, 0.8), now))
    assert found == ([] if problem is None else [f"`cnn` {problem}"])


def test_the_tolerances_catch_any_recorded_model_that_stops_learning():
    recorded = script.parse((ROOT / "results/metrics.json").read_text())
    models = {key[0] for key in recorded} - {"majority"}
    constant = {key: recorded["majority", *key[1:]] for key in recorded}
    assert {drop.split("`")[1] for drop in script.drops(recorded, constant)} == models


def test_the_default_base_is_where_the_work_began(make_project, monkeypatch):
    project = make_project()
    monkeypatch.chdir(project.folder)

    def base_after(command):
        project.output(command)
        return script.git("log", "-1", "--format=%s", script.default_base())

    commit = "git commit -q --allow-empty -m"
    assert base_after(f"git init -qb main && git add Snakefile && {commit} one") == "one"
    assert base_after(f"{commit} two") == "one"
    assert base_after("echo >> Snakefile") == "two"
    assert base_after(f"git checkout -qb work && {commit} three -a && {commit} four") == "two"
    assert base_after(f"git checkout -q main && {commit} five && git checkout -q work") == "two"
    # A pull request is checked out merged into main, which only the remote has.
    pull = "git update-ref refs/remotes/origin/main main && git checkout -q --detach main"
    assert base_after(f"{pull} && git branch -qD main && git merge -q --no-edit work") == "five"


@pytest.mark.slow
def test_a_broken_model_fails_until_it_is_recorded_and_accepted(make_project, monkeypatch):
    project = make_project()
    project.set("preset", "sample")
    project.set("presets.sample", {"datasets": {"posts": {"source": "data/sample/pol"}}})
    project.set("tables.table3", ["fast"])
    project.output("git init -qb main && dvc init -q && dvc repro")
    project.output("git add -A && git commit -qm first")
    assert "None of the 3 metrics changed" in project.output(DIFF)
    auc = json.loads(project.results()[1])["posts"]["fast"]["roc_auc"]

    project.append("src/sarcflow/models/fast.py", BROKEN)
    project.output("git commit -qam broken")
    printed = project.output(DIFF, succeeds=False)
    assert "Failed: worse than the base" in printed
    assert f"| fast | posts | roc_auc | {auc:.4f} | {1 - auc:.4f} | {1 - 2 * auc:+.4f} |" in printed
    assert "in the rerun, against results/metrics.json: `fast`" in printed
    assert project.output("git status --porcelain") == ""

    project.output("dvc repro && git commit -qa --amend --no-edit")
    assert "out of date" not in project.output(DIFF, succeeds=False)
    project.output("git commit -q --amend --no-edit --trailer 'Metrics-Accepted: a trial'")
    assert "Worse, and accepted: a trial" in project.output(DIFF)

    monkeypatch.chdir(project.folder)
    assert list(script.stale_lock()) == []
    project.set("models.cbow.lr", 0.002)
    project.append("results/table3.csv", "edited by hand")
    stages = project / "dvc.yaml"
    stages.write_text(stages.read_text().replace("all_models", "all_models all_text"))
    assert list(script.stale_lock()) == [
        "dvc.lock and params.yaml differ in models.cbow.lr",
        "dvc.lock and dvc.yaml differ in the stage train",
        "results/table3.csv is not the file that dvc.lock records",
    ]
