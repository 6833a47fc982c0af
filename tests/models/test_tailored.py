import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from sarcflow.models.tailored import Evidence


class Frozen:
    """Its scores know nothing, and the first column of its vectors knows the label."""

    def __init__(self, vectors):
        self.vectors = vectors

    def scores_and_vectors(self, posts):
        return np.full(len(posts), 0.9), self.vectors


def test_a_correction_reads_the_vectors_whatever_their_scale_and_mean():
    random = np.random.default_rng(0)
    truth, posts = random.integers(2, size=600), pd.DataFrame({"text": ["the same"] * 600})
    vectors = random.normal(size=(600, 8)) + np.outer(2 * truth, np.eye(8)[0])
    found = []
    for each in (vectors, 50 * vectors + 300):
        evidence = Evidence.of(Frozen(each), posts)
        correction = evidence.among(np.arange(200)).correction(truth[:200], np.ones(200))
        found.append(evidence.corrected(correction)[200:])
    assert found[0] == pytest.approx(found[1], abs=0.005)
    assert roc_auc_score(truth[200:], found[0]) > 0.87  # the most that can be had is 0.92
    assert found[0].mean() == pytest.approx(0.5, abs=0.06)
