"""Models of a user's own, and the forms in which they ask for steps."""

import subprocess
import sys

import numpy as np
import pytest

import sarcflow
from sarcflow.models.detector import Detector
from sarcflow.params import Params
from sarcflow.registry import add_models

TWO_FORMS = """
import numpy as np
from sarcflow.models.base import Model

TOKENS, POS = ({"text": text, "family": "fasttext"} for text in ("tokens", "pos"))

class Indirect(Model):
    def needs(self):  # mean_vector asks for the tokens' vectors
        return {"mean_vector": {}, "word_vectors": POS, "word_ids": {}}

    def score(self, posts):
        return np.zeros(len(posts))

class Direct(Indirect):
    def needs(self):
        return {"word_vectors": TOKENS, "word_ids": {}, "word_vectors.pos": POS, "word_ids.pos": {}}
"""
LENGTH = """
from sarcflow.models.base import Model

class {name}(Model):
    def score(self, posts):
        return posts["text"].str.len().to_numpy() / 1000
"""


@pytest.fixture
def reloaded(tmp_path, small_values, posts):
    (tmp_path / "two_forms.py").write_text(TWO_FORMS)
    add_models(tmp_path / "two_forms.py")

    def train(name):
        params = Params.checked(small_values | {"models": {name: {}}}, "")
        Detector.train(name, params.chain(name, 1), posts, "sample").save(tmp_path / "saved")
        return Detector.load(tmp_path / "saved")

    return train


def test_a_model_and_its_step_each_get_the_form_that_they_ask_for(reloaded, unseen):
    detector = reloaded("indirect")
    row = detector.features(unseen).iloc[0]
    tags, words = (
        step.upstream["word_vectors"].vectors_
        for step in (detector.model, detector.steps["mean_vector"])
    )
    assert "NOUN" in tags.rows.keys() - words.rows.keys()
    assert row["word_ids"] == tags.lookup(row["pos"])
    known = [words.matrix[words.rows[token]] for token in row["tokens"] if token in words.rows]
    np.testing.assert_allclose(row["mean_vector"], np.mean(known, axis=0))


def test_a_label_gives_a_model_two_forms_of_one_step(reloaded, unseen):
    detector = reloaded("direct")
    row, steps = detector.features(unseen).iloc[0], detector.model.upstream
    assert row["word_ids"] == steps["word_vectors"].vectors_.lookup(row["tokens"])
    assert row["word_ids.pos"] == steps["word_vectors.pos"].vectors_.lookup(row["pos"])
    assert row["word_ids"] != row["word_ids.pos"]


def test_a_detector_runs_a_users_model_only_from_where_the_user_says(tmp_path, monkeypatch, posts):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    (tmp_path / "models/length.py").write_text(LENGTH.format(name="Length"))
    (tmp_path / "params.yaml").write_text("models: {length: {}}")
    sarcflow.train(posts, "saved", model="length")
    (tmp_path / "saved/length.py").write_text("open('ran', 'w')" + LENGTH.format(name="Length"))

    def predict(*options):
        command = [sys.executable, "-m", "sarcflow", "predict", "saved", "--text", "oh great"]
        return subprocess.run([*command, *options], capture_output=True, text=True)

    assert "needs 'length', which is not built in" in predict().stderr
    assert ",0.008," in predict("--model-file", "models/length.py").stdout
    assert not (tmp_path / "ran").exists()
