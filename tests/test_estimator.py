import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import sarcflow
from sarcflow import SarcasmClassifier, SarcflowError


@pytest.fixture(scope="module")
def table():
    file = Path(__file__).parents[1] / "data/sample/customers.csv"
    return pd.read_csv(file)[["text", "label"]]


@pytest.fixture(scope="module")
def fitted(table):
    return SarcasmClassifier().fit(table["text"].tolist(), table["label"])


def test_it_is_the_detector_that_train_makes(table, fitted):
    texts = ["Oh lovely, another hour on hold", "The parcel came on Tuesday", "Thanks so much!"]
    expected = sarcflow.train(table).predict(texts)
    assert list(fitted.predict_proba(texts)[:, 1]) == list(expected["sarcasm_score"])
    assert list(fitted.predict(np.c_[texts])) == list(expected["predicted_sarcastic"])
    assert fitted.predict_proba(["", None]).sum(axis=1) == pytest.approx([1, 1])


def test_a_search_over_models_in_a_pipeline_picks_the_one_that_learns(table):
    steps = FunctionTransformer(lambda posts: posts.assign(Review=posts["Review"].str.lower()))
    pipeline = make_pipeline(steps, SarcasmClassifier(columns={"text_column": "Review"}))
    grid = {"sarcasmclassifier__model": ["majority", "fast"]}
    search = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=2, refit=False)
    search.fit(pd.DataFrame({"Review": table["text"]}), table["label"])
    assert search.cv_results_["mean_test_score"][0] == 0.5
    assert search.best_score_ > 0.6


def test_neither_a_mark_nor_a_label_column_gives_the_answer_away(table):
    noise = np.random.default_rng(0).integers(2, size=len(table))
    posts = pd.DataFrame({"text": table["text"] + np.where(noise, " #sarcasm", ""), "label": noise})
    assert cross_val_score(SarcasmClassifier(), posts, noise, cv=2).mean() < 0.6


def test_named_classes_keep_their_meaning(table, fitted):
    names = table["label"].map({1: "sarcastic", 0: "sincere"})
    named = SarcasmClassifier().fit(table["text"], names)
    assert list(named.classes_) == ["sarcastic", "sincere"]
    texts = table["text"][:40]
    assert list(named.predict(texts) == "sarcastic") == list(fitted.predict(texts) == 1)
    assert named.predict_proba(texts)[:, 0] == pytest.approx(fitted.predict_proba(texts)[:, 1])


def test_a_network_survives_pickling_and_a_clone_starts_afresh(table, tiny_encoder):
    settings = {"encoder": str(tiny_encoder), "epochs": 1, "threads": 1}
    network = SarcasmClassifier("bert-fcl", settings=settings).fit(table["text"], table["label"])
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(network))))
    texts = table["text"][:5]
    assert copy.predict_proba(texts) == pytest.approx(network.predict_proba(texts))
    fresh = clone(network)
    assert is_classifier(fresh)
    assert fresh.get_params() == network.get_params()
    with pytest.raises(NotFittedError):
        fresh.predict(texts)


@pytest.mark.parametrize(
    ("posts", "y", "message"),
    [
        ("one text", [1], "list of texts"),
        ([["a", "b"]], [1], "list of texts"),
        (["a", "b", "c"], [0, 1, 2], "two classes"),
        (["a", "b", "c"], [0, 1], "3 posts"),
    ],
)
def test_bad_input_is_refused(posts, y, message):
    with pytest.raises(SarcflowError, match=message):
        SarcasmClassifier().fit(posts, y)
