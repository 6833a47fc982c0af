"""The parts of `fast` and `best`."""

from collections import Counter
from math import log

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sarcflow.evaluation.metrics import roc_auc
from sarcflow.features.history import History
from sarcflow.features.ngrams import character_ngrams, word_ngrams
from sarcflow.models.detector import Detector
from sarcflow.models.stack import Stack, Trial
from sarcflow.posts import as_posts, labels


@given(st.lists(st.text("abC \N{GRINNING FACE}", max_size=12), min_size=1, max_size=4))
def test_character_ngrams_are_counted_within_each_text(texts):
    found = character_ngrams(texts)
    for row, text in enumerate(texts):
        marked = f"\n{text}\n"
        grams = Counter(marked[i : i + n] for n in range(1, 6) for i in range(len(marked) - n + 1))
        assert sorted(found.values[found.rows == row]) == sorted(grams.values())


def test_rows_stay_apart_beyond_what_32_bits_can_number():
    found = character_ngrams(["a"] * 5000)
    # Newline, a, newline: two different single characters, two pairs and one triple.
    assert np.bincount(found.rows).tolist() == [5] * 5000


def test_texts_share_the_buckets_of_the_word_ngrams_that_they_share():
    found = word_ngrams(["Oh great, rain", "oh GREAT", "great oh"])
    first, second, third = (set(found.buckets[found.rows == row]) for row in range(3))
    assert len(first & second) == 6  # edge, oh, great; edge oh, oh great; edge oh great
    assert len(second & third) == 3


def test_a_history_leaves_out_the_posts_own_thread():
    table = {
        "text": "",
        "author": ["al", "al", "al", "bo", None],
        "thread": ["a", "a", "b", "c", "d"],
        "label": [1, 0, 1, 0, 1],
    }
    history = History("author")
    held_out = history.fit(as_posts(pd.DataFrame(table)))
    # Half of the named posts are sarcastic, so the prior is one post of each kind.
    assert held_out["author_lean"].tolist() == pytest.approx([log(2), log(2), 0, 0, 0])
    assert held_out["author_activity"].tolist() == pytest.approx([log(2), log(2), log(3), 0, 0])
    new = history.transform(as_posts(pd.DataFrame({"text": "", "author": ["al", "bo", "cy"]})))
    assert new["author_lean"].tolist() == pytest.approx([log(3 / 2), log(1 / 2), 0])


def test_fasts_validation_scores_are_held_out(small_chain, posts):
    noise = posts.assign(label=np.random.default_rng(0).integers(2, size=len(posts)))
    detector = Detector.train("fast", small_chain("fast"), noise, "noise")
    held = noise[noise["split"] == "validation"]
    ngrams = detector.model.signals_.transform(held)["ngrams"]
    assert ((ngrams > 0) == held["label"]).mean() > 0.85  # it has learnt these rows by heart
    assert 0.3 < detector.validation["roc_auc"] < 0.7


def test_fast_is_calibrated_on_imbalanced_labels(small_chain):
    random = np.random.default_rng(0)
    word = random.choice(["plain", "fishy"], 4000)
    label = random.random(4000) < np.where(word == "fishy", 0.4, 0.05)
    split = random.choice(["train", "validation"], 4000, p=[0.8, 0.2])
    posts = as_posts(pd.DataFrame({"text": word, "label": label.astype(int), "split": split}))
    detector = Detector.train("fast", small_chain("fast"), posts, "invented")
    scores = detector.score(as_posts(pd.DataFrame({"text": ["plain", "fishy"]})))
    assert scores == pytest.approx([0.05, 0.4], abs=0.03)


@pytest.mark.parametrize(
    ("changes", "reads"),
    [
        ({}, {"parent", "author"}),
        ({"parent_tokens": 0}, {"author"}),
        ({"history": False}, {"parent"}),
    ],
)
def test_what_best_reads_besides_the_text(trained, unseen, changes, reads):
    score = trained("best", **{"parent_tokens": 64} | changes).score
    changed = {
        column
        for column in ("parent", "author")
        if not np.allclose(score(unseen.assign(**{column: "other"})), score(unseen), atol=1e-9)
    }
    assert changed == reads


@pytest.mark.parametrize("column", ["author", "forum"])
def test_groups_with_balanced_labels_do_not_give_a_label_away(small_chain, column):
    rows = np.arange(1000)
    split = np.random.default_rng(0).choice(["train", "validation"], 1000)
    table = {"text": "the same", "label": rows % 2, column: rows // 10, "split": split}
    detector = Detector.train("fast", small_chain("fast"), as_posts(pd.DataFrame(table)), "even")
    assert detector.validation["roc_auc"] < 0.6


def test_no_validation_label_shapes_fasts_validation_scores(small_chain, posts, trained):
    flipped = posts["label"].mask(posts["split"] == "validation", 1 - posts["label"])
    again = Detector.train("fast", small_chain("fast"), posts.assign(label=flipped), "flipped")
    before = trained("fast").seen["validation_scores"]
    np.testing.assert_allclose(again.seen["validation_scores"], before, atol=1e-12)


def test_a_stack_of_noise_scores_chance_on_the_rows_that_it_learns_from():
    random = np.random.default_rng(0)
    posts = as_posts(pd.DataFrame({"text": "", "label": [0, 1] * 30}))
    found = []
    for _ in range(30):
        signals = pd.DataFrame(random.normal(size=(60, 8)), columns=list("abcdefgh"))
        own = Stack().fit(signals, labels(posts)).score(signals)
        fair = Trial.cross_fitted(signals, posts, 1).score(posts)
        found.append([roc_auc(labels(posts), scores) for scores in (own, fair)])
    assert np.mean(found, axis=0) == pytest.approx([0.7, 0.5], abs=0.04)


def test_the_rows_learned_from_are_counted(trained, posts):
    sizes = posts["split"].value_counts()
    assert trained("majority").trained_on["learned_from"] == sizes["train"]
    assert trained("fast").trained_on["learned_from"] == sizes["train"] + sizes["validation"]


@pytest.mark.parametrize("name", ["fast", "csdm"])
@pytest.mark.parametrize("strangers_are_common", [False, True])
def test_which_threshold_a_post_is_judged_at(small_chain, posts, name, strangers_are_common):
    authors = labels(posts).map({0: "al", 1: "bo"})
    if strangers_are_common:
        authors = authors.where(posts.index % 3 > 0, "only " + posts["id"])
    rows = as_posts(posts.assign(author=authors, forum=None))
    detector = Detector.train(name, small_chain(name), rows, "sample")
    new = as_posts(pd.DataFrame({"text": "sure", "author": ["al", "cy", None]}))
    usual, bare = detector.threshold, detector.text_only["threshold"]
    assert usual != bare
    assert detector.thresholds(new).tolist() == [
        usual,
        usual if strangers_are_common else bare,
        bare,
    ]
