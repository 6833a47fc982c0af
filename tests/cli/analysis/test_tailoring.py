import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import sarcflow

WORDS = [
    "rain",
    "bus",
    "desk",
    "lamp",
    "soup",
    "river",
    "cable",
    "chair",
    "bread",
    "cloud",
    "paint",
    "train",
    "grass",
    "phone",
]


def invented(size, seed, share=0.3, sign=0.8):
    """Posts in a slang that no detector knows: most sarcastic ones say `zonk`, and few others."""
    random = np.random.default_rng(seed)
    truth = random.random(size) < share
    signed = random.random(size) < np.where(truth, sign, 1 - sign)
    texts = [" ".join(random.choice(WORDS, 7)) + " zonk" * int(has) for has in signed]
    return pd.DataFrame({"text": texts, "label": truth.astype(int)})


@pytest.fixture
def start(trained):
    trained("fast").save(Path("start"))
    return "start"


def scores(predictor, posts):
    return predictor.predict(posts[["text"]])["sarcasm_score"].to_numpy()


def test_labels_improve_and_recalibrate_a_detector_that_then_stands_alone(start, run):
    invented(200, 1, share=0.2).to_csv("labels.csv", index=False)
    status, out, _ = run("train", "labels.csv", "--from", start, "-o", "mine")
    assert status == 0
    assert "The labels helped" in out.splitlines()[-1]
    new = invented(1000, 2, share=0.2)
    before = scores(sarcflow.load(start), new)
    shutil.rmtree(start)
    mine = sarcflow.load("mine")
    after = scores(mine, new)
    assert roc_auc_score(new["label"], after) > roc_auc_score(new["label"], before) + 0.1
    assert after.mean() == pytest.approx(0.2, abs=0.05)
    assert mine.predict(new)["predicted_sarcastic"].mean() == pytest.approx(0.2, abs=0.08)
    assert mine.explain("the soup zonk")["contributions"][0][0] == "zonk"


def test_random_labels_are_not_said_to_help(start, run):
    noise = invented(100, 3, sign=0.5)
    pd.concat([noise, noise]).to_csv("labels.csv", index=False)  # a copy must not vouch for itself
    out = run("train", "labels.csv", "--from", start, "-o", "mine").out
    assert "helped" not in out
    found = sarcflow.load("mine").detector.cross_validated
    assert found["roc_auc"] < 0.62
    assert found["roc_auc_gain_low"] < 0 < found["roc_auc_gain_high"]


def test_evaluating_on_the_same_labels_gives_the_cross_validated_figure(start):
    labels = invented(150, 4)
    mine = sarcflow.train(labels, start=start)
    assert mine.evaluate(labels)["roc_auc"] == pytest.approx(
        mine.detector.cross_validated["roc_auc"]
    )
    assert mine.detector.cross_validated["roc_auc_before"] == pytest.approx(
        roc_auc_score(labels["label"], scores(sarcflow.load(start), labels))
    )


def test_a_second_round_learns_only_from_the_new_labels(start, run, refused):
    first, second = invented(80, 5), invented(60, 6)
    sarcflow.train(first, "mine", start=start)
    first.to_csv("labels.csv", index=False)
    assert "0 sarcastic and 0 sincere" in refused("train", "labels.csv", "--from=mine", "-o=mine")
    pd.concat([first, second]).to_csv("labels.csv", index=False)
    assert "Rows left out: 80" in run("train", "labels.csv", "--from=mine", "-o=mine").err
    assert repr(sarcflow.load("mine")) == "tailored fast, trained on 60 posts from labels.csv"


def test_any_model_can_be_tailored_and_saved(model, trained, unseen):
    trained(model).save(Path("start"))
    mine = sarcflow.train(invented(30, 7), "mine", start="start").detector
    again = sarcflow.load("mine").detector
    assert again.score(unseen) == pytest.approx(mine.score(unseen), abs=1e-6)
    assert again.score(unseen[5:6].reset_index(drop=True)) == pytest.approx(
        mine.score(unseen)[5], abs=1e-5
    )


@pytest.fixture
def lopsided():
    """A sample in which each sincere post stands for nine times as many as a sarcastic one."""
    posts = invented(200, 8, share=0.5)
    weights = np.where(posts["label"], 1, 9)
    return posts.assign(sample_key="k" + "0" * 16, sample_weight=weights, sample_of=1000)


def test_a_samples_weights_set_the_calibration_and_the_threshold(start, lopsided):
    found = sarcflow.train(lopsided, start=start).predict(invented(1000, 9, share=0.1))
    assert found["sarcasm_score"].mean() == pytest.approx(0.1, abs=0.04)
    assert found["predicted_sarcastic"].mean() == pytest.approx(0.1, abs=0.08)


def test_evaluate_weighs_a_half_filled_sample(start, lopsided):
    lopsided = lopsided.assign(sample_weight=np.random.default_rng(0).uniform(1, 9, 200))
    lopsided.assign(label=lopsided["label"].mask(lopsided.index % 2 == 0)).to_excel("a.xlsx")
    filled, detector = lopsided[1::2], sarcflow.load(start)
    truth, weights, score = filled["label"], filled["sample_weight"], scores(detector, filled)
    found = detector.evaluate("a.xlsx", threshold=np.median(score))
    right = (score >= np.median(score)) == truth
    assert found["accuracy"] == pytest.approx(np.average(right, weights=weights))
    assert found["roc_auc"] == pytest.approx(roc_auc_score(truth, score, sample_weight=weights))
    assert found["posts"] == 100


def test_plain_training_on_a_small_file_points_here(run):
    invented(60, 10).to_csv("labels.csv", index=False)
    assert "--from starter" in run("train", "labels.csv", "-o", "mine").err


def test_what_cannot_go_with_a_start_is_refused(start, refused):
    invented(60, 11).to_csv("labels.csv", index=False)
    command = "train", "labels.csv", "-o", "mine", "--from"
    assert "model" in refused(*command, start, "--model", "cnn")
    assert "epochs" in refused(*command, start, "--set", "epochs=5")
    assert "not a detector" in refused(*command, "nowhere")
    assert not Path("mine").exists()
