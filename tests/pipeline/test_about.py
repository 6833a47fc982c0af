"""What the page says was run: the data, the parameters and the commit."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from sarcflow.params import Params
from sarcflow.pipeline import about
from sarcflow.pipeline.versioning import current_commit
from sarcflow.report.wording import invented_warning

ROOT = Path(__file__).parents[2]


def git(*arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit_all():
    git("add", "-A")
    git("commit", "-qm", "More")
    return git("rev-parse", "HEAD")[:10]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / ".gitignore", tmp_path)
    Path("params.yaml").write_text("preset: mine")


def test_the_commit_admits_changes_other_than_the_runs_own():
    assert current_commit() is None
    git("init")
    assert current_commit() is None
    first = commit_all()
    Path("results").mkdir()
    Path("results/table3.csv").write_text("new")
    Path("dvc.lock").write_text("new")
    assert current_commit() == {"id": first, "changed": False}
    Path("params.yaml").write_text("preset: other")
    assert current_commit() == {"id": first, "changed": True}
    second = commit_all()
    Path("new_model.py").touch()
    assert current_commit() == {"id": second, "changed": True}


def test_a_repository_that_does_not_hold_the_project_gives_no_commit(monkeypatch):
    git("init")
    commit_all()
    Path("logs").mkdir()  # which git ignores
    monkeypatch.chdir("logs")
    Path("params.yaml").touch()
    assert current_commit() is None


def test_a_model_is_described_by_its_file_and_a_variant_by_its_changes(defaults):
    described = about.describe_models(Params.read(defaults), ["cbow", "fast", "csdm-u"])
    assert described["cbow"] == "CBOW: the mean word vector, then a linear layer."
    assert described["fast"].startswith("N-grams")
    assert described["csdm-u"] == "Like csdm, but with user: false."


def test_the_source_says_what_is_invented_and_the_presets_name_does_not(defaults):
    real, sample = {"source": "other/data/sample/real.csv"}, {"source": "./data/sample/pol"}
    presets = {"sample": {"a": real}, "mine": {"a": sample}, "both": {"a": real, "b": sample}}
    defaults["presets"] = {name: {"datasets": datasets} for name, datasets in presets.items()}

    def warning(preset):
        return invented_warning(about.describe_data(Params.read(defaults | {"preset": preset})))

    assert warning("sample") == ""
    assert warning("mine").startswith("The posts of this run are made up")
    assert warning("both").startswith("The posts of b are made up")


def test_no_path_of_the_machine_is_described(defaults):
    sources = {"a": {"source": "/home/ann/a.csv"}, "b": {"source": "../ann/b.csv"}}
    defaults["presets"]["sample"] = {"datasets": sources, "encoder": "~/ann/bert"}
    params = Params.read(defaults)
    data, parameters = about.describe_data(params), about.describe_parameters(params, ["best"])
    assert [dataset["source"] for dataset in data.values()] == ["a.csv", "b.csv"]
    assert parameters["models"]["best"]["encoder"] == "bert"
    assert "ann/" not in json.dumps(parameters)
