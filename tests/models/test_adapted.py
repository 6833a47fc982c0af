"""The starters' model, on a tiny encoder."""

import hashlib

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import sarcflow
from sarcflow.batches import Examples
from sarcflow.embed import adapters, hub
from sarcflow.embed.encoder import Encoder
from sarcflow.embed.passages import passages, pooled_log_odds
from sarcflow.errors import SarcflowError
from sarcflow.models.detector import Detector
from sarcflow.posts import as_posts
from sarcflow.preprocess.uniform import uniform


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@ann @bo_1 thanks , @cy ! https://t.co/x", "@user thanks, @user!"),
        ('so " fast " "again"', 'so "fast" "again"'),
        ('"a" or "b" :) ann@example.org .5', '"a" or "b" :) ann@example.org .5'),
    ],
)
def test_what_differs_by_corpus_is_made_uniform(text, expected):
    assert uniform(text) == expected


def by_words(text, most):
    starts = [at for at, letter in enumerate(text) if letter != " " and text[at - 1 : at] in " "]
    return passages(text, starts, most)


def test_passages_are_even_and_end_with_sentences():
    assert by_words("a b c. d e f g! h i. j k l", 8) == ["a b c. d e f g!", "h i. j k l"]
    assert by_words("a b c d e f g h i", 4) == ["a b c", "d e f", "g h i"]


@given(st.lists(st.sampled_from(["a", "bb.", 'c?"', "\u00e9"]), max_size=40), st.integers(1, 9))
def test_passages_hold_every_word_once(words, most):
    found = [passage.split() for passage in by_words(" ".join(words), most)]
    assert [word for passage in found for word in passage] == words
    assert max(map(len, found)) <= most


def test_merged_adapters_do_what_they_did_in_training(tiny_encoder):
    tuned, merged = Encoder(tiny_encoder).network, Encoder(tiny_encoder).network
    ids = torch.tensor([[2, 40, 50, 3]])
    before = merged(ids)[0]
    adapters.attach(tuned, rank=2, layers=1, half=False)
    trainable = {name: value for name, value in tuned.named_parameters() if value.requires_grad}
    assert len(trainable) == 12  # two halves for each of the last layer's six linear parts
    assert all("layer.1." in name for name in trainable)
    for value in trainable.values():
        torch.nn.init.normal_(value, std=0.1)
    adapters.merge(adapters.learned(tuned), merged)
    torch.testing.assert_close(merged(ids)[0], tuned(ids)[0], atol=0.02, rtol=0)
    assert (merged(ids)[0] - before).abs().max() > 0.2


def test_it_saves_no_weight_of_the_encoder_and_compiles_once(trained, unseen, tmp_path, caplog):
    expected = trained("adapted").score(unseen)
    trained("adapted").save(tmp_path)
    assert not [
        file for file in tmp_path.rglob("*") if "encoder" in str(file.relative_to(tmp_path))
    ]
    caplog.clear()
    loaded = Detector.load(tmp_path, "cpu")
    loaded.model.score(loaded.features(unseen))
    assert "encoder_" not in vars(loaded.model)
    np.testing.assert_array_equal(loaded.score(unseen), expected)


@pytest.mark.parametrize("settings", [{"lr": 0.02}, {"lr": 1e-9, "probe_posts": 120}])
def test_the_adapters_learn_the_labels_and_so_does_the_probe_alone(small_chain, settings):
    texts = pd.DataFrame({"text": ["aaa", "zzz"] * 60, "label": [1, 0] * 60, "split": "train"})
    posts = as_posts(pd.concat([texts, texts[:2].assign(split="validation")]))
    chain = small_chain("adapted", batch_size=8, **settings)
    yes, no = Detector.train("adapted", chain, posts, "invented").score(posts[:2])
    assert yes > 0.7 > 0.3 > no


def test_a_corpus_own_share_of_sarcasm_is_no_loss_to_a_head_that_says_nothing(small_chain):
    model = small_chain("adapted", mixed_precision=False)["adapted"]
    model._shares, model._probe = pd.Series({"low": 0.2, "high": 0.8}), pd.DataFrame()
    model.assemble()
    for value in model.output.parameters():
        torch.nn.init.zeros_(value)
    posts = pd.DataFrame({"uniform": "a", "corpus": ["low", "high", "sincere"], "taught": None})
    batch = Examples(model.inputs(posts) | {"label": [0.0, 0.0, 0.0]}).batch(np.arange(3), "cpu")
    assert model.loss(batch).item() == pytest.approx(-np.log([0.8, 0.2, 0.5]).mean())


def test_a_student_follows_its_teacher_where_the_labels_say_nothing(small_chain):
    texts = {"text": ["aaa", "zzz"] * 60, "label": [0, 0, 1, 1] * 30, "taught": [1.0, 0.0] * 60}
    texts = pd.concat([pd.DataFrame(texts)] * 4, ignore_index=True).assign(split="train")
    posts = as_posts(pd.concat([texts, texts[1:3].assign(split="validation")]))
    chain = small_chain("adapted", batch_size=8, lr=0.01, epochs=1)
    scores = Detector.train("adapted", chain, posts, "invented").score(posts[:2])
    assert scores == pytest.approx([0.6 + 0.4 / 2, 0.4 / 2], abs=0.1)


def test_a_sincere_post_keeps_its_score_without_its_punctuation(small_chain):
    """The head takes every post with no "!" for sarcasm. Those with an "a" really are."""
    model = small_chain("adapted")["adapted"]
    spelled = model.encoder_.token_ids(["!", "a"], 9)
    mark, letter = (ids[1] for ids in spelled)
    model.vectors = lambda inputs: np.array(
        [[mark not in ids, letter in ids] for ids in inputs["token_ids"]], float
    )
    model.head_ = {"1.weight": np.array([[4.0, 0]]), "1.bias": np.array([-2.0])}
    model._shares = pd.Series({"bare": 0.5})
    rows = [(f"a {n}", 1, "bare") for n in range(300)] + [
        (f"k {n}!", 0, "praise") for n in range(300)
    ]
    model.correct(pd.DataFrame(rows, columns=["uniform", "label", "corpus"]))
    scores = model.score(pd.DataFrame({"uniform": ["a 1", "k 1"]}))
    assert scores == pytest.approx(1 / (1 + np.exp([-2, 2])), abs=0.02)


def test_a_posts_odds_are_its_passages_mean_raised_for_each_doubling_of_length():
    read = {"post": [0, 0, 1, 2], "tokens": [60, 68, 9, 9000], "log_odds": np.log([1, 5, 7, 1])}
    assert np.exp(pooled_log_odds(pd.DataFrame(read), np.log(2))) == pytest.approx([6, 7, 8])


def test_the_end_of_a_long_post_is_read_and_its_telling_passage_named(trained):
    predictor = sarcflow.Predictor(trained("adapted"))
    sentences = [f"{letter * 9} " * 8 + "end." for letter in "aqz"]  # each nearly fills a passage
    alone = predictor.predict(sentences)["sarcasm_score"].to_numpy()
    low, middle, high = (sentences[at] for at in alone.argsort())
    scores = predictor.predict([f"{low} {low} {end}" for end in (middle, high)])["sarcasm_score"]
    assert scores[0] < scores[1]
    found = predictor.explain(f"{low} {middle} {high} {low}")
    assert found["passage"] == high
    assert {word for word, _ in found["contributions"]} == set(high.split())
    assert "passage" not in predictor.explain(high)


def test_the_encoder_is_a_local_copy_or_else_the_pinned_revision(tmp_path, monkeypatch):
    def offline(name, revision, **_):
        raise OSError(f"no {revision}")

    monkeypatch.setenv("SARCFLOW_DATA", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.snapshot_download", offline)
    own = tmp_path / "encoders" / "roberta-base"
    with pytest.raises(SarcflowError, match=f"no e2da8e2f.* in {own}"):
        hub.pinned("FacebookAI/roberta-base")
    own.mkdir(parents=True)
    with pytest.raises(SarcflowError, match="is missing, damaged or another model"):
        hub.pinned("FacebookAI/roberta-base")
    (own / "model.safetensors").write_bytes(b"weights")
    with pytest.raises(SarcflowError, match="is missing, damaged or another model"):
        hub.pinned("FacebookAI/roberta-base")
    (own / "tokenizer.json").write_bytes(b"tokens")
    files = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in own.iterdir()}
    monkeypatch.setitem(hub.REVISIONS, "FacebookAI/roberta-base", hub.Revision("any", files))
    assert hub.pinned("FacebookAI/roberta-base") == own
    (own / "tokenizer.json").write_bytes(b"other tokens")
    with pytest.raises(SarcflowError, match=r"tokenizer\.json is missing, damaged"):
        hub.pinned("FacebookAI/roberta-base")
