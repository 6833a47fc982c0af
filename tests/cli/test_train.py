import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sarcflow
from sarcflow.api import DEFAULT_MODEL
from sarcflow.params.defaults import params_for

QUICK = ("--model", "majority")


def test_the_command_and_the_function_train_the_same_detector(run, sample):
    settings = {"epochs": 1, "seed": 7, "steps.word_vectors.epochs": 1}
    flags = [f"--set={key}={value}" for key, value in settings.items()]
    status, out, _ = run("train", sample / "pol", "-o", "typed", "--model", "cbow", *flags)
    called = sarcflow.train(sample / "pol", model="cbow", settings=settings)
    assert status == 0
    assert "macro_f1" in out
    assert (called.detector.model.epochs, called.detector.model.seed) == (1, 7)
    assert sarcflow.load("typed").predict("oh great").equals(called.predict("oh great"))


def test_the_default_model_needs_only_texts_and_labels(posts):
    trained = sarcflow.train(posts[["text", "label"]], "out")
    assert trained.detector.name == DEFAULT_MODEL
    assert sarcflow.load("out").predict("oh great")["sarcasm_score"].between(0, 1).all()


def test_training_leaves_the_test_rows_alone(posts):
    detector = sarcflow.train(posts, model="majority").detector
    assert detector.trained_on["posts"] == (posts["split"] == "train").sum()
    assert not detector.saw(posts[posts["split"] == "test"], "train").any()


def test_no_row_of_an_unsplit_file_goes_unused(posts):
    known = sarcflow.train(posts[["text", "label"]], model="majority").detector.trained_on
    assert known["posts"] + known["validation_posts"] == len(posts)


def test_the_encoder_is_full_size_unless_chosen(defaults):
    def encoder(changes):
        return params_for("bert-fcl", changes).chain("bert-fcl", 1)["encodings"].encoder

    assert encoder({}) == defaults["presets"]["paper"]["encoder"]
    assert encoder({"encoder": "mine"}) == "mine"


def test_only_a_detector_is_replaced(run, refused, detector, sample):
    assert run("train", sample / "pol", "-o", detector, *QUICK).status == 0
    assert sarcflow.load(detector).detector.name == "majority"
    (detector / "notes.txt").write_text("mine")
    assert "choose another name" in refused("train", "never-read.csv", "-o", detector)
    assert (detector / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"label": [1] * 20}, "20 sarcastic and 0 sincere"),
        ({"label": [0, 1]}, "add labelled posts"),
        ({"label": [0, "maybe"]}, "row 2: the label 'maybe' is unknown; write 1 or 0"),
        ({"verdict": [0, 1]}, "set --label-column"),
    ],
)
def test_unusable_data_gets_one_line(refused, columns, message):
    rows = pd.DataFrame(columns)
    rows.assign(text=[f"post {row}" for row in rows.index]).to_csv("in.csv", index=False)
    assert message in refused("train", "in.csv", "-o", "out", *QUICK)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--model", "cbo"], "Did you mean 'cbow'?"),
        (["--model", "cbow", "--set", "epoch=3"], "Did you mean 'epochs'?"),
        (["--model", "cbow", "--set", "epochs=0"], "models.cbow.epochs: 0 is not valid"),
        (["--set", "splits.seed=3"], "Did you mean 'split'?"),
        (["--set", "epochs"], "is not KEY=VALUE"),
        (["--format", "parket"], "Did you mean 'parquet'?"),
    ],
)
def test_a_wrong_setting_gets_one_line(refused, sample, arguments, message):
    assert message in refused("train", sample / "pol", "-o", "out", *arguments)


def printed(out, name):
    """Each figure of this name in the output, with its interval."""
    lines = re.findall(rf"^{name} +(\S+) +\((\S+) to (\S+)\)$", out, re.MULTILINE)
    return [tuple(map(float, line)) for line in lines]


def test_random_labels_score_chance_though_each_text_has_copies(run, sample):
    texts = pd.read_csv(sample / "customers.csv")["text"]
    rows = pd.DataFrame({"text": texts, "label": np.random.default_rng(0).integers(2, size=400)})
    rows = rows.sample(frac=3, replace=True, random_state=0, ignore_index=True)
    marked = [f"@fan{n} {text} ref {n} https://t.co/{n}" for n, text in rows["text"].items()]
    rows.assign(text=marked, thread_id=rows.index // 2).to_csv("in.csv", index=False)
    out = run("train", "in.csv", "-o", "out").out
    [(auc, low, high)] = printed(out, "roc_auc")
    assert 0.4 < auc < 0.6
    assert low < 0.5 < high
    assert "cannot be told from chance" in out.splitlines()[-1]
    audited = {
        row["check"]: row["posts"] for row in json.loads(run("audit", "in.csv", "--json").out)
    }
    assert audited["copies"] == rows["text"].duplicated(keep=False).sum()


def test_a_handful_of_posts_proves_nothing(run):
    texts = [f"{word} {end}" for word in ("oh great", "thank you") for end in ("a", "b", "c")]
    pd.DataFrame({"text": texts, "label": [1, 1, 1, 0, 0, 0]}).to_csv("in.csv", index=False)
    out = run("train", "in.csv", "-o", "out").out
    [(auc, low, _)] = printed(out, "roc_auc")
    assert (auc, low < 0.5) == (1, True)
    assert "cannot be told from chance" in out.splitlines()[-1]


@pytest.mark.parametrize(("telling", "other"), [("author", "forum"), ("forum", "author")])
def test_a_post_that_lacks_a_telling_context_is_judged_by_its_text(run, sample, telling, other):
    rows = pd.read_csv(sample / "everyday.csv")[["text", "label"]]
    names = {telling: rows["label"].map({0: "al", 1: "bo"}), other: "same"}
    rows.assign(**names).to_csv("in.csv", index=False)
    out = run("train", "in.csv", "-o", "out").out
    (with_context, *_), (text_only, *_) = printed(out, "roc_auc")
    assert text_only < 0.9 < with_context
    assert "better than chance" in out.splitlines()[-1]

    new = pd.read_csv(sample / "customers.csv")[["text"]]
    expected = sarcflow.train(rows).predict(new)
    for context in ({}, {telling: "a stranger"}, {other: "same"}):
        found = sarcflow.load("out").predict(new.assign(**context))
        agree = found["predicted_sarcastic"] == expected["predicted_sarcastic"]
        assert agree.mean() > (0.9 if other in context else 0.99)


def test_an_output_that_cannot_be_written_is_refused_before_training(refused):
    Path("file").touch()
    assert "cannot be written" in refused("train", "never-read.csv", "-o", "file/new/out")
    refused("train", "never-read.csv", "-o", "new/out")
    assert list(Path().iterdir()) == [Path("file")]


def test_a_gap_among_labels_that_are_words_is_named():
    with pytest.raises(sarcflow.SarcflowError, match="two classes and no gaps"):
        sarcflow.SarcasmClassifier().fit(["a", "b", "c"], ["yes", None, "no"])
