"""What must hold for every registered model."""

import numpy as np
import pandas as pd
import pytest

from sarcflow.models.detector import Detector, model_of
from sarcflow.models.neural.network import Network
from sarcflow.posts import as_posts


def test_a_score_does_not_depend_on_padding_or_other_rows(model, trained, unseen):
    unseen.loc[0, "text"] = "so " * 300
    unseen.loc[1, "text"] = "no"
    together = trained(model).score(unseen)
    alone = [trained(model).score(unseen.iloc[[row]])[0] for row in range(6)]
    assert alone == pytest.approx(together[:6], abs=1e-5)


@pytest.mark.parametrize("mark", [" #sarcasm", " ", " /s", "  #NotSarcasm #not"])
def test_label_marks_and_spaces_do_not_change_a_score(model, trained, unseen, mark):
    marked = unseen.assign(text=unseen["text"] + mark)
    np.testing.assert_array_equal(trained(model).score(marked), trained(model).score(unseen))


def test_a_saved_detector_gives_the_same_scores(model, trained, unseen, tmp_path):
    trained(model).save(tmp_path / "first")
    (tmp_path / "first").rename(tmp_path / "moved")
    loaded = Detector.load(tmp_path / "moved", device="cpu")
    np.testing.assert_allclose(loaded.score(unseen), trained(model).score(unseen), atol=1e-7)
    assert loaded.threshold == trained(model).threshold
    suffixes = {path.suffix for path in tmp_path.rglob("*") if path.is_file()}
    assert suffixes <= {".json", ".parquet", ".safetensors", ".onnx"}


def test_other_test_rows_give_the_same_detector(model, trained, small_chain, posts, unseen):
    changed = posts.copy()
    test = changed["split"] == "test"
    changed.loc[test, ["text", "parent", "author"]] = "zebra crossing"
    changed.loc[test, "label"] = 1
    again = Detector.train(model, small_chain(model), changed, "sample")
    np.testing.assert_array_equal(again.score(unseen), trained(model).score(unseen))
    assert again.threshold == trained(model).threshold


def test_a_network_killed_midway_resumes_to_the_same_detector(
    model, trained, small_chain, posts, unseen, tmp_path, killed_after
):
    if not isinstance(trained(model).model, Network):
        pytest.skip("only networks keep checkpoints")

    def train():
        chain = small_chain(model)
        model_of(chain).checkpoint = tmp_path / "state.pt"
        return Detector.train(model, chain, posts, "sample")

    killed_after(1, train)
    resumed = train()
    assert resumed.model.earlier_seconds > 0
    np.testing.assert_array_equal(resumed.score(unseen), trained(model).score(unseen))


def test_unseen_author_and_forum_count_as_none(model, trained):
    texts = ["Oh great, more rain", "", "\N{GRINNING FACE}", "#sarcasm"]
    bare = trained(model).score(as_posts(pd.DataFrame({"text": texts})))
    strangers = as_posts(pd.DataFrame({"text": texts, "author": "nobody", "forum": "nowhere"}))
    np.testing.assert_array_equal(trained(model).score(strangers), bare)
    assert ((bare >= 0) & (bare <= 1)).all()


def test_no_posts_give_no_scores(model, trained, unseen):
    assert len(trained(model).score(unseen.head(0))) == 0


def test_training_needs_only_text_and_labels(model, small_chain, posts, unseen):
    bare = as_posts(posts[["text", "label", "split"]])
    scores = Detector.train(model, small_chain(model), bare, "sample").score(unseen)
    assert np.isfinite(scores).all()
