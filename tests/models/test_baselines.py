"""Each comparison model has the property that marks its architecture."""

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.torch import load_file

from sarcflow.errors import SarcflowError
from sarcflow.models.detector import Detector
from sarcflow.models.neural.layers import run_bilstm
from sarcflow.models.reddit.adgcn import affective_graph, dependency_graph
from sarcflow.posts import as_posts


def score(detector, *texts, **context):
    return detector.score(as_posts(pd.DataFrame({"text": texts, **context})))


def test_majority_answers_with_the_commoner_class(small_chain, posts):
    mostly_sincere = posts[(posts["label"] == 0) | (posts.index % 4 == 0)]
    detector = Detector.train("majority", small_chain("majority"), mostly_sincere, "sample")
    assert (score(detector, "yeah, right", "fine") < detector.threshold).all()


def test_cbow_ignores_word_order(trained):
    one, shuffled, other = score(trained("cbow"), "that is great", "great that is", "that is bad")
    assert one == pytest.approx(shuffled, abs=1e-7)
    assert one != pytest.approx(other, abs=1e-7)


def test_cnn_ignores_where_a_phrase_stands_but_not_its_order(trained):
    def within(phrase, before):
        return "the " * before + phrase + " the" * (14 - before)

    early, late, reverse = score(
        trained("cnn"),
        within("yeah so great", 5),
        within("yeah so great", 9),
        within("great so yeah", 5),
    )
    assert early == pytest.approx(late, abs=1e-7)
    assert early != pytest.approx(reverse, abs=1e-7)


def test_lstm_reads_backwards_too(trained):
    words = torch.randn(1, 4, 12, generator=torch.Generator().manual_seed(0)).repeat(2, 1, 1)
    words[1, -1] += 1
    states = run_bilstm(trained("lstm").model.lstm, words, torch.ones(2, 4, dtype=torch.bool))
    forward, backward = states[:, 0].chunk(2, dim=1)
    assert torch.equal(forward[0], forward[1])
    assert not torch.allclose(backward[0], backward[1])


def changed_layers(network, tiny_encoder):
    before = load_file(tiny_encoder / "model.safetensors")
    return {
        name.split(".")[2]
        for name, weight in network.state_dict().items()
        if name.startswith("encoder.layer") and not torch.equal(weight, before[f"bert.{name}"])
    }


def test_frozen_bert_trains_only_its_head(trained, tiny_encoder):
    detector = trained("bert-fcl")
    assert changed_layers(detector.steps["encodings"].encoder_.network, tiny_encoder) == set()
    assert [name for name, _ in detector.model.layers_.named_parameters()] == [
        "output.weight",
        "output.bias",
    ]


def test_fine_tuning_changes_every_encoder_layer(trained, tiny_encoder):
    network = trained("bert-fcl-finetuned").model.transformer
    assert changed_layers(network, tiny_encoder) == {"0", "1"}


def test_a_repeated_text_is_encoded_once(trained, monkeypatch):
    step = trained("bert-fcl").steps["encodings"]
    sizes, encode = [], step.vectors
    monkeypatch.setattr(step, "vectors", lambda x: sizes.append(len(x["token_ids"])) or encode(x))
    score(trained("bert-fcl"), "same", "other", "same", "same")
    assert sizes == [2]


def test_a_missing_encoder_says_what_to_do(small_chain, posts, tmp_path):
    chain = small_chain("bert-fcl-finetuned", encoder=str(tmp_path))
    with pytest.raises(SarcflowError, match=r"cannot be loaded.*local folder.*null to leave"):
        Detector.train("bert-fcl-finetuned", chain, posts, "sample")


def test_saws_attention_between_two_snippets(trained):
    saws = trained("saws").model
    z = torch.randn(2, 5, generator=torch.Generator().manual_seed(0))
    w1, w2, b = saws.left.weight[0], saws.right.weight[0], saws.left.bias[0]
    expected = torch.stack([w1 @ z[0] + w2 @ z[1] + b, w1 @ z[1] + w2 @ z[0] + b]).softmax(0)
    torch.testing.assert_close(
        saws.attend(z[None], torch.ones(1, 2, dtype=torch.bool))[0], expected
    )


def test_adgcn_graphs():
    mask = torch.tensor([[True, True, True, False]])
    assert dependency_graph(torch.tensor([[1, 1, 1, 0]]), mask)[0].tolist() == [
        [1, 1, 0, 0],
        [1, 1, 1, 0],
        [0, 1, 1, 0],
        [0, 0, 0, 0],
    ]
    gaps = affective_graph(torch.tensor([[0.5, 0, -0.25]]))
    assert gaps[0].tolist() == [[0, 0, 0.75], [0, 0, 0], [0.75, 0, 0]]


def test_adgcn_reads_a_real_parse(trained):
    post = trained("adgcn").features(as_posts(pd.DataFrame({"text": ["I loved the disaster"]})))
    assert post["heads"][0] == [1, 1, 3, 1]
    assert np.sign(post["polarities"][0]).tolist() == [0, 1, 0, -1]


@pytest.mark.parametrize(
    ("polarities", "matters"), [([0.0] * 4, False), ([1.0, -1.0, 0.5, 0.0], True)]
)
def test_adgcn_parse_matters_only_with_an_affective_graph(trained, polarities, matters):
    parses = [[1, 1, 3, 1], [0, 0, 1, 2]]
    posts = pd.DataFrame(
        {"word_ids": [[1, 2, 3, 4]] * 2, "heads": parses, "polarities": [polarities] * 2}
    )
    one, other = trained("adgcn").model.score(posts)
    assert (one != other) == matters


@pytest.mark.parametrize(("name", "reads_forum"), [("cue-cnn", False), ("cascade", True)])
def test_which_context_the_cnns_read(trained, posts, name, reads_forum):
    author = posts["author"].mode()[0]
    context = {"author": [None, author, None], "forum": [None, None, "gaming"]}
    bare, with_author, with_forum = score(trained(name), *["oh great"] * 3, **context)
    bare = pytest.approx(bare, abs=1e-7)  # a batch's rows may round differently
    assert with_author != bare
    assert (with_forum != bare) == reads_forum


@pytest.mark.parametrize(("name", "sizes"), [("cue-cnn", (400, 50)), ("cascade", (300, 400))])
def test_hidden_layer_sizes_at_the_default_settings(defaults, small_chain, posts, name, sizes):
    chain = small_chain(name, **defaults["models"][name] | {"epochs": 1})
    chain["doc2vec"].dimensions = defaults["steps"]["doc2vec"]["dimensions"]
    mix = Detector.train(name, chain, posts, "sample").model.mix
    assert (mix.in_features, mix.out_features) == sizes


def test_cue_cnn_caps_its_weights(trained):
    weights = trained("cue-cnn", max_squared_norm=0.01).model.mix.weight
    assert weights.square().sum(1).max().item() == pytest.approx(0.01, rel=1e-3)
