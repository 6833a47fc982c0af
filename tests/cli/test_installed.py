"""The package as users get it: in a virtual environment of its own, far from the repository."""

import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pandas as pd
import pytest
import yaml

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
IDENTITY = {
    f"GIT_{who}_{part}": "test" for who in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
}


def shell(command, environment):
    path = os.pathsep.join([str(environment / "bin"), os.environ["PATH"]])
    done = subprocess.run(
        command,
        shell=True,
        env=os.environ | IDENTITY | {"PATH": path, "PYTHONPATH": ""},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done.stdout + done.stderr


def lend_pytorch(environment):
    """Link this environment's PyTorch and CUDA into that one, as they are several gigabytes."""
    [site] = environment.glob("lib/python*/site-packages")
    for pattern in ("*torch*", "nvidia*", "cuda*", "triton*"):
        for entry in Path(sysconfig.get_path("purelib")).glob(pattern):
            (site / entry.name).symlink_to(entry)


def merged(values, additions):
    if not (isinstance(values, dict) and isinstance(additions, dict)):
        return additions
    return values | {key: merged(values.get(key), value) for key, value in additions.items()}


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    environment = folder / "environment"
    venv.create(environment, with_pip=True, symlinks=True)
    lend_pytorch(environment)
    build = [sys.executable, "-m", "pip", "wheel", "--no-deps", "-q", "-w", folder, ROOT]
    subprocess.run(build, check=True)
    shell(f"pip install {folder}/sarcflow-*.whl", environment)
    return environment


def test_the_page_on_extending_leads_to_a_tuned_model_in_a_second_clone(environment, monkeypatch):
    shell("sarcflow init paper", environment)
    monkeypatch.chdir("paper")
    params, page = Path("params.yaml"), (ROOT / "docs/extending.md").read_text()
    printed = {}
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S):
        if language == "yaml":
            values = merged(yaml.safe_load(params.read_text()), yaml.safe_load(block))
            params.write_text(yaml.safe_dump(values, sort_keys=False))
        elif language == "python":  # its first line names its file
            Path(block.partition("\n")[0].removeprefix("# ")).write_text(block)
        else:
            printed[block] = shell(f"set -e\n{block}", environment)

    (sweep,) = (text for block, text in printed.items() if "--queue" in block)
    ranked = re.findall(r"^ *\w+-\w+ +([\d.]+) +([\d.]+)$", sweep, re.M)
    assert {float(rate) for rate, _ in ranked} == {0.0003, 0.003, 0.03}
    best = max(ranked, key=lambda row: float(row[1]))
    assert yaml.safe_load(params.read_text())["models"]["dan"]["lr"] == float(best[0])
    table = pd.read_csv("results/table3.csv", index_col="model")
    assert list(table.index) == ["majority", "dan", "dan-wide"]
    assert table.loc["dan", "reviews_macro_f1"] > table.loc["majority", "reviews_macro_f1"]
    assert "deep averaging network" in Path("results/report.html").read_text()
    assert not list(Path("logs/mine/train/reviews").glob("csdm*"))
    assert "up to date" in shell("dvc status", environment)

    shell("dvc remote add -d store ../store && git commit -qam Remote && dvc push", environment)
    shell("git clone -q . ../second && cd ../second && dvc pull", environment)
    monkeypatch.chdir("../second")
    (predict,) = (block for block in printed if block.startswith("sarcflow predict"))
    assert "sarcasm_score" in printed[predict]
    assert shell(predict, environment) == printed[predict]


def test_a_wheel_and_a_git_url_both_run_the_workflow(environment):
    assert "missing  gensim" in shell("sarcflow doctor", environment)

    assert "adgcn from table3" in shell("sarcflow init demo", environment)
    values = yaml.safe_load(Path("demo/params.yaml").read_text())
    values["tables"]["table3"] = ["majority", "cbow"]
    values["presets"]["sample"]["datasets"] = {"pol": {"source": "data/sample/pol"}}
    Path("demo/params.yaml").write_text(yaml.safe_dump(values | {"seeds": [1]}))
    shell("cd demo && snakemake --cores 2 results/table3.csv && dvc repro download", environment)
    assert len(pd.read_csv("demo/results/table3.csv")) == 2

    shell(f"pip install --no-deps --force-reinstall git+{ROOT.as_uri()}", environment)
    shell("sarcflow init again && cd again && snakemake -n results/table3.csv", environment)
    shell("sarcflow train again/data/sample/pol -o detector --model majority", environment)
    assert "sarcasm_score" in shell("sarcflow predict detector --text 'oh great'", environment)
