"""Detectors that the first release saved must open, with the scores that they gave then."""

import json
import shutil
import tarfile
import zipfile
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


def test_it_still_knows_its_training_texts(released, posts):
    detector = sarcflow.load(released / "fast").detector
    seen = detector.saw(posts, "train") | detector.saw(posts, "validation")
    assert seen.tolist() == (posts["split"] != "test").tolist()


@pytest.mark.parametrize("schema", [{"__loader__": "FunctionNode", "content": "os.system"}, None])
def test_a_file_that_holds_no_classifier_is_refused(released, tmp_path, schema):
    folder = shutil.copytree(released / "two_stage-dt-rf", tmp_path / "copy")
    file = folder / "two_stage" / "stage1.skops"
    size = file.stat().st_size
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("schema.json", json.dumps(schema))
    file.write_bytes(file.read_bytes().rjust(size, b"\0"))
    with pytest.raises(sarcflow.SarcflowError, match="damaged"):
        sarcflow.load(folder)


def test_its_private_weights_are_not_handed_down(released, tmp_path, trained):
    folder = shutil.copytree(released / "fast", tmp_path / "copy")
    weights = folder / "fast" / "ngrams.safetensors"
    weights.chmod(0o600)
    (folder / "manifest.json").chmod(0o644)
    trained("fast").save(folder)
    assert weights.stat().st_mode & 0o777 == 0o644
