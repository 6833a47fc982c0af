import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference

from sarcflow.evaluation import metrics
from sarcflow.evaluation.logistic import at_share


def test_the_summary_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    labels = random.integers(2, size=200)
    scores = (random.random(200) + 0.3 * labels).round(1)  # with ties
    predicted = scores >= 0.7
    found = metrics.summary(labels, scores, 0.7)
    del found["calibration_error"]  # which scikit-learn lacks
    assert found == pytest.approx(
        {
            "accuracy": reference.accuracy_score(labels, predicted),
            "macro_f1": reference.f1_score(labels, predicted, average="macro"),
            "sarcastic_precision": reference.precision_score(labels, predicted),
            "sarcastic_recall": reference.recall_score(labels, predicted),
            "sarcastic_f1": reference.f1_score(labels, predicted),
            "balanced_accuracy": reference.balanced_accuracy_score(labels, predicted),
            "roc_auc": reference.roc_auc_score(labels, scores),
        }
    )


def test_the_constant_answer_at_80_to_20_is_the_papers_pair():
    found = metrics.summary(np.array([0, 0, 0, 0, 1]), np.zeros(5), 0.5)
    assert (found["accuracy"], round(found["macro_f1"], 2)) == (0.8, 0.44)


def test_calibration_error_weighs_each_range_by_its_posts():
    labels, scores = np.array([1, 0, 0, 0, 1]), np.array([0.12, 0.14, 0.16, 0.18, 1])
    assert metrics.summary(labels, scores, 0.5)["calibration_error"] == pytest.approx(
        0.8 * (0.25 - 0.15)
    )


def test_paired_accuracy_halves_ties_and_skips_broken_pairs():
    pairs = pd.Series(["won", "won", "tie", "tie", "lost", "lost", "won2", "won2", "half", None])
    labels = np.array([1, 0, 1, 0, 0, 1, 0, 1, 1, 0])
    scores = np.array([0.2, 0.1, 0.5, 0.5, 0.9, 0.8, 0.6, 0.7, 0.0, 1.0])
    assert metrics.paired_accuracy(labels, scores, pairs) == 2.5 / 4


def counts(right, threads=None):
    cells = metrics.outcomes(np.ones(len(right)), right)[None]
    return metrics.by_thread(cells, pd.Series(range(len(right)) if threads is None else threads))


def test_the_interval_is_the_binomial_one_for_independent_posts():
    interval = metrics.interval(metrics.accuracy, counts(np.arange(1000) < 700), 2000)
    half = 1.96 * np.sqrt(0.7 * 0.3 / 1000)
    assert interval == pytest.approx((0.7 - half, 0.7 + half), abs=0.003)


def test_repeating_each_post_within_its_thread_does_not_narrow_the_interval():
    right = np.arange(100) < 70
    repeated = counts(np.repeat(right, 10), np.repeat(np.arange(100), 10))
    once = metrics.interval(metrics.accuracy, counts(right), 500)
    assert metrics.interval(metrics.accuracy, repeated, 500) == pytest.approx(once)


def test_pairing_finds_a_small_steady_gain_and_not_a_swap():
    rows = np.arange(1000)
    base = counts(rows < 700)
    gain = metrics.paired_test(metrics.accuracy, counts(rows < 715), base, 1000)
    swap = metrics.paired_test(metrics.accuracy, counts(rows >= 285), base, 1000)
    assert gain["gap"] == swap["gap"] == pytest.approx(0.015)
    assert gain["p_value"] < 0.01 < 0.3 < swap["p_value"]
    assert swap["gap_low"] < 0 < gain["gap_low"]


@pytest.mark.parametrize(
    ("scores", "flagged"),
    [([0] * 90 + [1] * 10, 10), ([0] * 75 + [0.5] * 25, 25), ([0.3] * 100, 0), (range(100), 20)],
)
def test_a_threshold_takes_the_nearer_side_of_a_tie(scores, flagged):
    scores = np.array(scores) / max(1, *scores)
    assert (scores >= metrics.threshold_flagging(0.2, scores)).sum() == flagged


def test_scores_move_to_another_share_by_its_odds():
    assert at_share(np.array([0.5, 0.8]), 0.5, 0.2) == pytest.approx([0.2, 0.5])
