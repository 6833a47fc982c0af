from pathlib import Path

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
