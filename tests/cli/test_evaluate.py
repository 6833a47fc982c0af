import json

import pytest
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

import sarcflow
from sarcflow.api.predictor import Predictor


def test_it_scores_the_test_rows_only(run, saved, posts, sample):
    found = json.loads(run("evaluate", saved, sample / "main", "--json").out)
    scored = sarcflow.load(saved).predict(posts[posts["split"] == "test"])
    truth, scores = scored["label"].astype(int), scored["sarcasm_score"]
    flagged = scores >= found["threshold"]
    expected = {
        "posts": len(truth),
        "accuracy": accuracy_score(truth, flagged),
        "macro_f1": f1_score(truth, flagged, average="macro"),
        "sarcastic_f1": f1_score(truth, flagged),
        "roc_auc": roc_auc_score(truth, scores),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert "paired_accuracy" in run("evaluate", saved, sample / "main").out


def test_marks_do_not_count(saved, unseen):
    tagged = unseen.assign(text=unseen["text"].mask(unseen["label"] == 1, unseen["text"] + " /s"))
    assert sarcflow.load(saved).evaluate(tagged) == sarcflow.load(saved).evaluate(unseen)


def test_it_recommends_a_better_threshold(saved, unseen):
    predictor = sarcflow.load(saved)
    ranks = predictor.predict(unseen)["sarcasm_score"].rank(ascending=False)
    separable = unseen.assign(label=ranks <= 5)
    poor = predictor.evaluate(separable, threshold=0)
    better = predictor.evaluate(separable, threshold=poor["recommended_threshold"])
    assert poor["macro_f1"] < poor["macro_f1_at_recommended"] == better["macro_f1"] == 1


@pytest.mark.parametrize(
    ("settings", "scored", "flattered"),
    [([], "validation_posts", True), (["--set", "split.test_share=0.3"], "test_posts", False)],
)
def test_on_the_training_file_it_skips_what_was_learned(run, posts, settings, scored, flattered):
    rows = posts[["text", "label"]].drop_duplicates("text")
    rows.to_csv("in.csv", index=False)
    rows[::-1].to_excel("resaved.xlsx", index=False)
    run("train", "in.csv", "-o", "out", "--model", "majority", *settings)
    _, out, err = run("evaluate", "out", "resaved.xlsx", "--json")
    assert json.loads(out)["posts"] == sarcflow.load("out").detector.trained_on[scored]
    assert "(used in training)" in err
    assert ("flatters" in err) == flattered


@pytest.mark.parametrize(
    ("change", "message"),
    [({"label": 1}, "0 sincere"), ({"label": None}, "no labels"), ({"split": "train"}, "no test")],
)
def test_unusable_data_gets_one_line(refused, saved, unseen, change, message):
    unseen.assign(**change).to_csv("in.csv", index=False)
    assert message in refused("evaluate", saved, "in.csv")


def test_on_the_training_file_it_gives_the_validation_figures(posts):
    rows = posts[["text", "label"]].drop_duplicates("text")
    predictor = sarcflow.train(rows)
    found, expected = predictor.evaluate(rows), predictor.detector.validation
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_a_copy_of_a_training_text_is_not_a_new_post(trained, posts):
    rows = posts[posts["split"] != "validation"]
    disguised = rows[["label"]].assign(text="RT @al: " + rows["text"] + " https://t.co/1")
    found = Predictor(trained("fast")).evaluate(disguised)
    assert found["posts"] == (rows["split"] == "test").sum()
    assert found["roc_auc_low"] < found["roc_auc"] < found["roc_auc_high"]
