"""`best`, trained on from a starter."""

import numpy as np
import pytest
from safetensors.numpy import load_file

from sarcflow.errors import SarcflowError
from sarcflow.evaluation.logistic import sigmoid
from sarcflow.models.detector import Detector
from sarcflow.models.start import Start, validating_on
from sarcflow.params import Params
from sarcflow.params.defaults import params_for


@pytest.fixture(scope="module")
def starter(easy_posts, small_chain, tmp_path_factory):
    """It has learned threads 0 to 59."""
    folder = tmp_path_factory.mktemp("start") / "mine"
    chain = small_chain("adapted", lr=0.02, batch_size=8)
    posts = easy_posts(train=range(60), validation=[60])
    Detector.train("adapted", chain, posts, "invented").save(folder)
    return folder


@pytest.fixture(scope="module")
def start(starter, tiny_encoder):
    return Start(str(starter)).on(str(tiny_encoder))


@pytest.fixture(scope="module")
def best(easy_posts, small_chain, starter):
    """It learns nothing itself, so whatever its encoder knows is the starter's."""
    chain = small_chain("best", start=str(starter), lr=1e-12, ngrams=False, history=False)
    posts = easy_posts(train=range(70, 100), validation=range(50, 70))
    return Detector.train("best", chain, posts, "invented")


def held(posts):
    return set(posts.loc[posts["split"] == "validation", "thread"].astype(int))


def test_it_begins_where_the_starter_ended(easy_posts, best, start):
    new = easy_posts(test=range(200, 210))
    own = sigmoid(best.model.log_odds(best.model.vectors(best.model.inputs(new))))
    assert own == pytest.approx(start.detector.score(new), abs=0.05)
    assert own[1::2].min() > 0.7 > 0.3 > own[::2].max()


def test_what_the_starter_learned_is_trained_on_and_new_threads_validate(easy_posts, start):
    posts = easy_posts(train=range(70, 100), validation=range(50, 70), test=[0, 300])
    posts.loc[posts["thread"] == "59", "text"] = ["@ann ZZZ zzz gk!", "a new reply"]
    divided = validating_on(999, posts, start, seed=1)
    assert len(held(divided)) == 20
    assert set(range(60, 70)) < held(divided) < set(range(60, 100))
    assert divided["split"].eq("test").equals(posts["split"].eq("test"))
    assert held(validating_on(8, posts, start, seed=1)) < set(range(60, 70))
    assert validating_on(999, posts, None, seed=1).equals(posts)


def test_training_validates_on_nothing_that_the_starter_learned(easy_posts, best):
    assert not best.saw(easy_posts(test=range(60)), "validation").any()
    assert best.trained_on["validation_posts"] == 40


def test_with_nothing_new_to_validate_on_it_is_refused(easy_posts, start):
    with pytest.raises(SarcflowError, match=r"trained on 60 of these 60\. Use best-unaided"):
        validating_on(999, easy_posts(train=range(20), validation=range(20, 30)), start, seed=1)


def test_the_starters_own_posts_cannot_test_it(easy_posts, best, start):
    start.check_test(easy_posts(test=[0, *range(200, 220)]))
    with pytest.raises(SarcflowError, match="trained on 4 of the 44 posts"):
        start.check_test(easy_posts(test=[0, 1, *range(200, 220)]))
    test = easy_posts(test=[0, 200])
    scores = best.model.test_scores(test)
    assert scores[0] == scores[1]
    assert scores[2:] == pytest.approx(best.score(test)[2:])
    assert best.saw(test, "train").tolist() == [True, True, False, False]


def test_saved_it_needs_neither_its_starter_nor_its_encoder(
    easy_posts, best, starter, tiny_encoder, tmp_path
):
    new = easy_posts(test=range(200, 205))
    best.save(tmp_path / "best")
    stored = load_file(tmp_path / "best/best/encoder/model.safetensors")
    assert {weights.dtype.name for weights in stored.values()} == {"float16"}
    manifest = tmp_path / "best/manifest.json"
    gone = manifest.read_text().replace(str(starter), "gone").replace(str(tiny_encoder), "gone")
    manifest.write_text(gone)
    loaded = Detector.load(tmp_path / "best", "cpu")
    np.testing.assert_array_equal(loaded.score(new), best.score(new))
    for ours, theirs in zip(
        *(each.model.encoder_.network.parameters() for each in (loaded, best)), strict=True
    ):
        assert ours.equal(theirs)


def test_a_starter_on_another_encoder_is_refused(starter):
    with pytest.raises(SarcflowError, match=r"fits only the encoder .*, and not other"):
        Start(str(starter)).on("other")


@pytest.mark.parametrize(("posts", "epochs"), [(100, 2), (19_999, 2), (20_000, 1), (90_000, 1)])
def test_adapters_learn_faster_and_for_fewer_epochs_on_many_posts(posts, epochs):
    model = params_for("best", {}).model("best", 1)
    assert model.schedule(posts) == (pytest.approx(3e-4), epochs)


def test_a_small_encoder_with_no_start_is_tuned_whole(trained):
    model = trained("best").model
    assert not model.adapters_
    assert model.schedule(90_000) == (model.lr, model.epochs)


@pytest.mark.parametrize(
    ("name", "changes", "encoder", "start"),
    [
        ("best", {}, "FacebookAI/roberta-large", "starter-large"),
        ("best-unaided", {}, "FacebookAI/roberta-large", None),
        ("best-base", {}, "FacebookAI/roberta-base", None),
        ("best", {"encoder": "mine"}, "mine", None),
    ],
)
def test_only_the_presets_own_encoder_has_its_start(name, changes, encoder, start):
    model = params_for(name, changes).model(name, 1)
    assert (model.encoder, model.start) == (encoder, start)


def test_the_row_without_outside_data_is_there_only_beside_one_with_it(defaults):
    assert not Params.read(defaults).can_run("best-unaided")
    assert Params.read(defaults | {"preset": "pol"}).can_run("best-unaided")
