"""The starters' recipe, on invented corpora and a tiny encoder."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sarcflow
from sarcflow.api import mix
from sarcflow.embed import hub
from sarcflow.models import shipped
from sarcflow.params import Params
from sarcflow.params.defaults import params_for


@pytest.fixture
def recipe():
    forum = pd.DataFrame({"text": [f"Forum post {n}" for n in range(120)], "label": [0, 1] * 60})
    forum.assign(split=["test"] * 10 + ["train"] * 110).to_csv("forum.csv", index=False)
    Path("exam.csv").write_text("text,label\n@ann FORUM post 10!,1\nforum post 11 #sarcasm,0\n")
    moods = ["positive", "neutral", "negative", "negative"] * 10
    reviews = pd.DataFrame({"text": [f"Review {n}" for n in range(40)], "sentiment": moods})
    reviews.loc[0, "text"] = "forum post 0"
    reviews.to_csv("reviews.csv", index=False)
    return {
        "mix": {"forum.csv": 999, "reviews.csv": 999},
        "tests": ["exam.csv"],
        "validation_posts": 20,
    }


def drawn(recipe):
    params = Params.read({})
    params.starter = type(params.starter).checked(recipe, "starter")
    return mix.mixed(params, {})


def test_no_test_text_is_drawn(recipe):
    posts = drawn(recipe)
    forum = {f"Forum post {n}" for n in range(12, 120)}
    not_angry = {f"Review {n}" for n in range(1, 40) if n % 4 < 2}
    assert set(posts["text"].str.capitalize()) == forum | not_angry
    assert posts.groupby("corpus")["text"].agg(
        lambda texts: texts.str.islower().sum()
    ).to_dict() == {
        "forum.csv": 0,
        "reviews.csv": 9,  # half of a sincere corpus
    }
    assert posts.loc[posts["corpus"] == "reviews.csv", "label"].eq(0).all()
    held = set(posts.loc[posts["split"] == "validation", "text"])
    assert len(held) == 20 + 19 // 4


def test_a_barred_text_is_not_drawn(recipe, monkeypatch):
    hashes = mix.hashes_of(pd.Series(["forum post 50", "Review 2"]), Params.read({}).marks)
    np.save("barred.npy", hashes)
    monkeypatch.setattr(mix, "BARRED", "barred.npy")
    assert not drawn(recipe)["text"].str.capitalize().isin(["Forum post 50", "Review 2"]).any()


def test_the_stored_hashes_are_still_those_of_todays_texts():
    """If this fails, make barred.npy again with scripts/bar_texts.py."""
    expected = pd.util.hash_array(np.array(["ohgreat2delays", "ohgreatdelays"], object))
    found = mix.hashes_of(pd.Series(["@a Oh, GREAT 2 delays!"]), Params.read({}).marks)
    assert found.ravel().tolist() == expected.tolist()
    assert pd.util.hash_array(np.array(["ohgreat2"], object)) == 10051248900971516102


def test_a_copy_of_a_test_text_with_other_hashtags_is_not_drawn(recipe):
    Path("exam.csv").write_text("text,label\nWhat a wonderful delay #trains,1\n")
    with Path("forum.csv").open("a") as forum:
        forum.write("what a wonderful delay! #buses,1,train\nWhat a wonderful day,0,train\n")
    assert drawn(recipe).query("text.str.contains('wonderful')")["label"].tolist() == [0]


def test_the_draw_does_not_follow_the_order_of_rows(recipe):
    recipe["mix"]["forum.csv"] = 30
    first = drawn(recipe)
    pd.read_csv("forum.csv")[::-1].to_csv("forum.csv", index=False)
    pd.testing.assert_frame_equal(drawn(recipe), first)


def test_a_tweet_comes_with_its_sincere_twin(recipe):
    tweets = [f"Love it {n}" for n in range(20)]
    twins = [text.replace("Love", "Hate") for text in tweets]
    pd.DataFrame({"text": tweets, "label": 1, "rephrase": twins}).to_csv("twins.csv", index=False)
    posts = drawn(recipe | {"mix": {"twins.csv": 999}, "twice": ["twins.csv"]})
    assert (posts["text"].str.startswith("Love") == posts["label"]).all()
    by_number = posts.groupby(posts["text"].str[5:])["split"].agg(tuple)
    assert by_number.value_counts().to_dict() == {("train",) * 4: 15, ("validation",) * 2: 5}


def test_the_starter_learns_from_the_large_one_and_has_a_cautious_threshold(recipe, tiny_encoder):
    settings = {f"starter.{key}": value for key, value in recipe.items()}
    settings |= {"encoder": str(tiny_encoder), "starter.false_alarms": 0.25, "device": "cpu"}
    sarcflow.train("starter-large", "starter-large", settings=settings)
    small = sarcflow.train("starter", settings=settings)
    untaught = sarcflow.train("starter", settings=settings | {"starter.teacher": None})
    assert small.detector.trained_on["posts"] == 88 + 15
    assert small.detector.model.history_ != untaught.detector.model.history_
    held = drawn(recipe).query("split == 'validation' and corpus == 'forum.csv' and label == 0")
    flagged = small.predict(held[["text"]])["predicted_sarcastic"]
    assert flagged.sum() == pytest.approx(len(held) / 4, abs=1)


def test_a_users_own_starter_wins(saved):
    assert shipped.folder_of("starter").parent.name == "starters"
    Path("starter").symlink_to(saved)
    assert sarcflow.load("starter").detector.name == "cbow"


@pytest.mark.parametrize("name", shipped.NAMES)
def test_a_packaged_starter_is_small_and_is_what_the_defaults_rebuild(name):
    detector, folder = sarcflow.load(name).detector, shipped.folder_of(name)
    assert sum(file.stat().st_size for file in folder.rglob("*")) < 10e6
    for key, step in params_for(name, {}).chain(name, 1).items():
        assert detector.steps[key].settings() == step.settings()
    assert detector.model.encoder in hub.REVISIONS


@pytest.mark.slow
def test_the_starter_scores_a_workbook_with_no_training(run):
    posts = ["Oh great, another Monday stuck in traffic. Just what I needed.", "I love it"]
    pd.DataFrame({"text": posts}).to_excel("posts.xlsx", index=False)
    assert run("predict", "starter", "posts.xlsx", "-o", "scored.csv").status == 0
    assert pd.read_csv("scored.csv")["predicted_sarcastic"].tolist() == [True, False]
