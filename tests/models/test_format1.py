"""Detectors that the first release saved must open, with the scores that they gave then."""

import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sarcflow

FIXTURES = Path(__file__).with_name("format1")
SCORES = pd.read_csv(FIXTURES / "scores.csv")
POSTS = SCORES[["text", "parent", "author", "forum"]]


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format1")
    with tarfile.open(FIXTURES / "detectors.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.mark.parametrize("name", SCORES.columns.drop(POSTS.columns))
def test_it_gives_the_same_scores_also_when_saved_again(released, name, tmp_path):
    opened = sarcflow.load(released / name, "cpu")
    opened.detector.save(tmp_path / "again")
    for predictor in (opened, sarcflow.load(tmp_path / "again", "cpu")):
        scores = predictor.predict(POSTS)["sarcasm_score"]
        np.testing.assert_allclose(scores, SCORES[name], atol=2e-6)
