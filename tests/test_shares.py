import numpy as np
import pytest
from scipy.stats import binomtest

from sarcflow.evaluation.shares import (
    LEVELS,
    Labels,
    curve,
    draw,
    levels_of,
    relative_chances,
    share,
)


def counted(levels):
    return np.bincount(levels, minlength=len(LEVELS))


def simulate(truth, scores, group, size, repeats=300):
    """How often the group's interval holds its true share, and its mean width and error."""
    random, levels, chances = np.random.default_rng(0), levels_of(scores), relative_chances(scores)
    found = []
    for _ in range(repeats):
        rows, weights = draw(random.random(len(truth)) / chances, chances, size)
        labels = Labels(levels[rows], truth[rows], weights)
        found.append(share(counted(levels[group]), labels.of(group[rows]), curve(labels)))
    (estimate, low, high), true = np.transpose(found), truth[group].mean()
    return np.mean((low <= true) & (true <= high)), np.mean(high - low), np.mean(estimate - true)


def population(prevalence, separation, bias, size=5000):
    random = np.random.default_rng(1)
    truth = (random.random(size) < prevalence).astype(int)
    return truth, 1 / (1 + np.exp(-random.normal(separation * truth + bias)))


@pytest.mark.parametrize(
    ("prevalence", "separation", "bias"), [(0.5, 1, -4), (0.03, 2, 0), (0.3, 0, -1), (0.3, -2, 0)]
)
def test_intervals_cover_however_the_detector_errs(prevalence, separation, bias):
    truth, scores = population(prevalence, separation, bias)
    coverage, _, error = simulate(truth, scores, np.ones(len(truth), bool), 200)
    assert 0.92 <= coverage <= 0.985
    assert abs(error) < 0.01


@pytest.mark.parametrize("size", [50, 1000])
def test_they_cover_a_group_in_which_a_good_detector_is_backwards(size):
    truth, scores = population(0.3, 4, -3)
    group = np.arange(len(truth)) < size
    assert simulate(np.where(group, 1 - truth, truth), scores, group, 200)[0] >= 0.92


def test_a_good_detector_narrows_the_interval():
    truth, scores = population(0.3, 3, -2)
    low, high = binomtest(60, 200).proportion_ci(method="wilson")
    assert simulate(truth, scores, np.ones(len(truth), bool), 200, 30)[1] < 0.65 * (high - low)


def test_when_scores_tell_nothing_the_interval_is_wilsons():
    labels = Labels(np.full(400, 9), (np.arange(400) < 100).astype(int), np.full(400, 2500.0))
    found = share(counted([9]) * 10**6, labels, curve(labels))
    expected = binomtest(100, 400).proportion_ci(method="wilson")
    assert found == pytest.approx((0.25, *expected), abs=0.001)


@pytest.mark.parametrize("known", [1, 2, 3])
def test_a_few_labels_never_give_a_narrow_interval(known):
    """Not even sincere ones on the group's highest scorers, beside a curve that is very sure."""
    labels = Labels(np.full(known, 18), np.zeros(known, int), np.ones(known))
    found = share(counted([6] * 1000 + [18] * 20), labels, LEVELS)
    assert found.low == 0
    assert found.high > 0.3


def test_priority_sampling_by_hand():
    rows, weights = draw(np.array([0.9, 0.1, 2.0, 0.4]), np.array([0.5, 0.5, 0.5, 2.0]), 2)
    assert list(rows) == [1, 3]
    assert list(weights) == pytest.approx([1 / (0.9 * 0.5), 1])
