"""What we ask of a pretrained encoder, and the compiled copy that scores on a CPU."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
import transformers

from sarcflow.embed.encoder import Encoder
from sarcflow.errors import SarcflowError
from sarcflow.models.detector import Detector
from sarcflow.posts import as_posts


@pytest.fixture(scope="module")
def roberta(tmp_path_factory):
    """An encoder that joins two texts with two markers, and has 40 positions."""
    folder = tmp_path_factory.mktemp("roberta")
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *"abcdefghijklmnopqrstuvwxyz\u0120"]
    vocabulary = {piece: row for row, piece in enumerate(pieces)}
    transformers.RobertaTokenizer(vocab=vocabulary, merges=[]).save_pretrained(folder)
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "intermediate_size": 8}
    config = transformers.RobertaConfig(
        vocab_size=32, num_hidden_layers=1, max_position_embeddings=42, type_vocab_size=1, **sizes
    )
    transformers.RobertaModel(config).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("kind", ["tiny_encoder", "roberta"])
def test_a_post_and_its_parent_are_joined_as_the_tokenizer_joins_them(kind, request):
    folder = request.getfixturevalue(kind)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    found = Encoder(folder).tokens.pairs(["sure", "fine", "abcdefgh"], 6, ["why", "", "rain"], 3)
    expected = [tokenizer("sure", "why"), tokenizer("fine"), tokenizer("abcd", "rai")]
    assert found["token_ids"] == [tokens["input_ids"] for tokens in expected]
    assert found["own_length"] == [6, 6, 6]
    assert found.get("types", [None] * 3) == [tokens.get("token_type_ids") for tokens in expected]


def test_settings_past_the_position_limit_are_refused_before_training(small_chain, posts, roberta):
    def train(max_tokens):
        chain = small_chain("best", encoder=str(roberta), max_tokens=max_tokens, parent_tokens=8)
        return Detector.train("best", chain, posts, "sample")

    with pytest.raises(SarcflowError, match=r"at most 40 tokens.*lower max_tokens by 1\."):
        train(31)
    longest = as_posts(pd.DataFrame({"text": ["a" * 99], "parent": "b" * 99}))
    assert 0 < train(30).score(longest)[0] < 1


def test_a_frozen_encoder_has_the_same_limit(small_chain, posts):
    step = small_chain("bert-fcl")["encodings"]
    step.max_tokens = 513
    with pytest.raises(SarcflowError, match="at most 512 tokens"):
        step.fit(posts)


@pytest.mark.parametrize(
    ("config", "kind"),
    [
        (transformers.GPT2Config(), "a decoder-only"),
        (transformers.BertConfig(is_decoder=True), "a decoder-only"),
        (transformers.T5Config(), "an encoder-decoder"),
        (transformers.BartConfig(), "an encoder-decoder"),
    ],
    ids=["gpt2", "bert as a decoder", "t5", "bart"],
)
def test_a_model_that_is_no_encoder_is_refused_before_its_weights_are_read(config, kind, tmp_path):
    config.save_pretrained(tmp_path)
    with pytest.raises(SarcflowError, match=f"is {kind} model"):
        Encoder(tmp_path)


def test_no_kernels_are_fetched(tiny_encoder, monkeypatch):
    given, load = {}, transformers.AutoModel.from_pretrained
    monkeypatch.setattr(
        transformers.AutoModel, "from_pretrained", lambda *a, **k: given.update(k) or load(*a, **k)
    )
    Encoder(tiny_encoder)
    assert given["use_kernels"] is False


def test_the_compiled_encoder_agrees_with_the_trained_one(trained, unseen):
    model = trained("best").model
    inputs = model.inputs(unseen)
    network = model.transformer.eval()
    expected = [
        network(torch.tensor([ids]), token_type_ids=torch.tensor([types]))[0][0, :own].mean(0)
        for ids, types, own in zip(
            *map(inputs.get, ["token_ids", "types", "own_length"]), strict=True
        )
    ]
    exact = torch.stack(expected).detach().numpy()
    error = np.linalg.norm(model.vectors(inputs) - exact) / np.linalg.norm(exact - exact.mean(0))
    assert 1e-4 < error < 0.2


def test_a_saved_detector_scores_on_a_cpu_without_pytorch(trained, tmp_path):
    trained("best").save(tmp_path)
    program = (
        f"import sys, sarcflow; sarcflow.load({str(tmp_path)!r}, 'cpu').predict('oh great');"
        "assert not {'torch', 'transformers'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_an_encoder_that_cannot_be_compiled_still_scores(
    small_chain, posts, unseen, tmp_path, monkeypatch, caplog
):
    def fail(*_, **__):
        raise torch.onnx.OnnxExporterError("an unknown operator")

    monkeypatch.setattr(torch.onnx, "export", fail)
    detector = Detector.train("best", small_chain("best"), posts, "sample")
    detector.save(tmp_path)
    assert "scores more slowly" in caplog.text
    np.testing.assert_allclose(Detector.load(tmp_path, "cpu").score(unseen), detector.score(unseen))
