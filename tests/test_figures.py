import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta
from sklearn.metrics import accuracy_score, roc_auc_score

from sarcflow.evaluation.figures import beats_chance, figures
from sarcflow.evaluation.folds import without_the_choice
from sarcflow.evaluation.metrics import roc_auc
from sarcflow.posts import as_posts


def labelled(labels, **columns):
    return as_posts(pd.DataFrame({"text": "", "label": labels, **columns}))


def recall_interval(found):
    return found["sarcastic_recall_low"], found["sarcastic_recall_high"]


@pytest.mark.parametrize(("hits", "misses"), [(70, 30), (3, 1), (20, 0)])
def test_the_interval_of_a_share_is_jeffreys(hits, misses):
    scores = np.repeat([0.9, 0.1, 0.1], [hits, misses, 5])
    found = figures(labelled([1] * (hits + misses) + [0] * 5), scores, 0.5)
    expected = beta.interval(0.95, hits + 0.5, misses + 0.5)
    assert recall_interval(found) == pytest.approx(expected, abs=0.03)


def test_posts_of_one_thread_are_no_more_evidence_than_one():
    labels, scores = np.arange(40) % 2, np.linspace(0, 1, 40)
    threads = np.repeat([f"{n:02}" for n in range(40)], 10)
    once = figures(labelled(labels, thread=threads[::10]), scores, 0.5)
    repeated = figures(labelled(labels.repeat(10), thread=threads), scores.repeat(10), 0.5)
    assert repeated == pytest.approx(once)


def test_weights_count_as_in_scikit_learn():
    random = np.random.default_rng(0)
    labels, scores, weights = random.integers(2, size=99), random.random(99), random.random(99)
    found = figures(labelled(labels).assign(sample_weight=weights), scores.round(1), 0.5)
    assert [found["roc_auc"], found["accuracy"]] == pytest.approx(
        [
            roc_auc_score(labels, scores.round(1), sample_weight=weights),
            accuracy_score(labels, scores.round(1) >= 0.5, sample_weight=weights),
        ]
    )


@pytest.mark.parametrize(
    ("each", "threshold", "expected"), [(1, 0.5, False), (20, 0.5, True), (20, 0.95, False)]
)
def test_beating_chance_takes_enough_posts_and_some_flagged(each, threshold, expected):
    found = figures(labelled([0, 1] * each), np.array([0.1, 0.9] * each), threshold)
    assert found["roc_auc"] == 1
    assert beats_chance(found) == expected


def test_the_best_of_several_guesses_loses_its_luck_and_a_true_best_does_not():
    random, truth = np.random.default_rng(0), np.arange(60) % 2
    posts, found = labelled(truth), []
    for guesses in random.random((40, 10, 60)):
        best = max(guesses, key=lambda scores: roc_auc_score(truth, scores))
        fair = without_the_choice(best, list(guesses), posts, 1)
        assert sorted(fair) == sorted(best)
        found.append([roc_auc(truth, best), roc_auc(truth, fair)])
    assert np.mean(found, axis=0) == pytest.approx([0.61, 0.5], abs=0.03)
    good = (guesses[0] + truth) / 2
    assert without_the_choice(good, [*guesses, good], posts, 1).tolist() == good.tolist()
