import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from sarcflow.cli.options import LABELLING, READING
from sarcflow.evaluation.tweets import Labelling
from sarcflow.ingest.source import Source
from sarcflow.params import Params
from sarcflow.project import doctor
from sarcflow.project.doctor import Part
from sarcflow.project.template import ENTRIES, ROOT


@pytest.fixture
def lacking(monkeypatch):
    def lack(*names):
        monkeypatch.setattr(Part, "problem", lambda part: "Get it." if part.name in names else None)

    return lack


def test_init_copies_the_workflow_once(run, refused, lacking):
    lacking()
    assert run("init", "demo").err == ""
    assert Path("demo/params.yaml").read_text() == (ROOT / "params.yaml").read_text()
    assert all(Path("demo", entry).exists() for entry in (*ENTRIES, ".git"))
    assert "already has" in refused("init", "demo")


def test_a_new_projects_stages_depend_only_on_what_it_has(run, lacking):
    lacking()
    run("init", ".")
    stages = yaml.safe_load(Path("dvc.yaml").read_text())["stages"].values()
    absent = {path for stage in stages for path in stage["deps"] if not Path(path).exists()}
    assert all(path.startswith(("data/raw", "data/runs")) for path in absent)


@pytest.mark.parametrize(
    ("part", "gone", "kept", "has_tweets"),
    [
        ("Enchant", "csdm-spelled", "adgcn", False),
        ("spaCy's English model", "adgcn", "csdm", False),
        ("gensim", "csdm", "cbow", True),
    ],
)
def test_init_leaves_out_what_cannot_run(run, lacking, part, gone, kept, has_tweets):
    lacking(part)
    err = run("init", ".").err
    text = Path("params.yaml").read_text()
    values = yaml.safe_load(text)
    models = {model for rows in Params.read(values).tables.settings().values() for model in rows}
    assert part in err
    assert gone in err
    assert gone not in models
    assert kept in models
    assert ("tweets" in values["presets"]["sample"]) == has_tweets
    assert text.startswith("# ")


def test_doctor_names_the_command_that_installs_a_part(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "enchant", None)
    monkeypatch.setattr(doctor, "PARTS", doctor.PARTS[:2])  # spaCy's model is slow to load
    out = run("doctor").out
    assert "ok       gensim" in out
    assert "missing  Enchant" in out
    assert "apt install libenchant" in out


def test_a_model_that_lacks_gensim_names_the_command_that_installs_it(refused, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    message = refused("train", str(ROOT / "data/sample/pol"), "-o", "detector", "--model", "csdm")
    assert "conda install -c conda-forge gensim" in message
    assert not Path("detector").exists()


def test_doctor_fails_without_a_library(refused, monkeypatch):
    monkeypatch.setattr("importlib.metadata.requires", lambda name: ["numpy<1", "pandas"])
    assert '`pip install "numpy<1"`' in refused("doctor")


def test_the_wheel_carries_what_init_copies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    carried = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    assert carried == {entry: f"sarcflow/project/files/{entry}" for entry in ENTRIES}


def test_every_reading_setting_has_a_flag():
    assert {*READING, "unbalanced", "source", "ignore_labels"} == set(Source.names())
    assert list(LABELLING) == Labelling.names()


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "sarcflow", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "predict" in done.stdout
    assert not any(name in done.stderr for name in ("numpy", "pandas", "pydantic", "torch"))


def test_training_a_network_ends_without_a_librarys_complaints():
    command = [sys.executable, "-m", "sarcflow", "train", ROOT / "data/sample/pol", "-o", "cbow"]
    done = subprocess.run([*command, "--model", "cbow"], capture_output=True, text=True, check=True)
    assert "leak" not in done.stderr
    assert "Warning" not in done.stderr
