"""The README's examples as typed, with small stand-ins for the corpora and the encoder."""

import bz2
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

import sarcflow
from sarcflow import params


@pytest.fixture
def downloads(sample, tiny_encoder, monkeypatch):
    folder = Path("downloads").absolute()
    for name in ("sarc-pol", "ghosh", "isarcasmeval"):
        (folder / name).mkdir(parents=True)
    for file in (sample / "pol").iterdir():
        (folder / "sarc-pol" / f"{file.name}.bz2").write_bytes(bz2.compress(file.read_bytes()))
    for ghosh, isarcasm, word in (
        ("Train_v1.txt", "train.En.csv", "train"),
        ("Test_v1.txt", "task_A_En_test.csv", "secret"),
    ):
        rows = [(n % 2, f"what a {word} this is number {n}") for n in range(40)]
        (folder / "ghosh" / ghosh).write_text("".join(f"TrainSen\t{y}\t{t}\n" for y, t in rows))
        table = pd.DataFrame(rows, columns=["sarcastic", "tweet"])
        table.to_csv(folder / "isarcasmeval" / isarcasm, index=False)
    monkeypatch.setenv("SARCFLOW_DATA", str(folder))
    built_in = re.sub(r"encoder: [\w/-]+", f"encoder: {tiny_encoder}", params.DEFAULTS.read_text())
    monkeypatch.setattr(params, "DEFAULTS", folder / "defaults.yaml")
    params.DEFAULTS.write_text(built_in)


def test_the_examples_lead_from_nothing_to_a_scored_file(downloads, sample, run, capsys):
    shutil.copytree(sample, "data/sample")
    readme = (sample.parents[1] / "README.md").read_text().partition("## Score your own")[2]
    commands = re.findall(r"^sarcflow (.*)", readme, re.MULTILINE)
    assert commands[0].startswith("train starter")
    for command in commands:
        outcome = run(*shlex.split(command))
        assert outcome.status == 0, outcome.err
    scored = pd.read_csv("scored.csv")
    assert len(scored) == 400
    assert scored["sarcasm_score"].between(0, 1).all()

    (example,) = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    exec(example, {})
    assert "Best. Outage. Ever." in capsys.readouterr().out


def test_the_starter_is_cautious_and_trains_on_no_test_or_customer_post(downloads, sample):
    mix = {"ghosh": 40, "isarcasmeval": 40, "sarc-pol": 100, "everyday": 4000}
    starter = sarcflow.train("starter", model="fast", settings={"starter.mix": mix})
    trained_on = starter.detector.trained_on
    assert trained_on["posts"] + trained_on["validation_posts"] == 180 + 1251

    customers = pd.read_csv(sample / "customers.csv")
    sincere = customers.query("split == 'validation' and label == 0")
    assert starter.predict(sincere)["predicted_sarcastic"].sum() <= 8  # 6% of 130, rounded up

    texts = ["what a train this is number 3", "what a secret this is number 3", *customers["text"]]
    posts = pd.DataFrame({"text": texts, "parent": None})
    seen = starter.detector.saw(posts, "train") | starter.detector.saw(posts, "validation")
    assert list(seen.nonzero()[0]) == [0]
