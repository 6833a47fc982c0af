from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from sarcflow.batches import Examples, choose_device
from sarcflow.embed.encoder import Encoder
from sarcflow.errors import SarcflowError
from sarcflow.evaluation.metrics import roc_auc
from sarcflow.models.detector import Detector, model_of
from sarcflow.models.neural import loop
from sarcflow.models.neural.rows import UsedRows
from sarcflow.posts import labels


def test_training_stops_early_and_keeps_the_best_epoch(trained, posts):
    detector = trained("cnn", epochs=60, patience=2, lr=0.05)
    scores = [epoch["validation_roc_auc"] for epoch in detector.model.history_]
    assert len(scores) == np.argmax(scores) + 1 + 2
    held = posts[posts["split"] == "validation"]
    assert roc_auc(labels(held), detector.score(held)) == pytest.approx(max(scores))


def test_the_figures_leave_out_the_luck_of_the_best_epoch(small_chain, posts):
    """Over several sets of random labels, since in one the luck may hold for every part."""
    gaps = []
    for seed in range(4):
        noise = posts.assign(label=np.random.default_rng(seed).integers(2, size=len(posts)))
        chain = small_chain("cnn", epochs=12, patience=12, lr=0.3)
        detector = Detector.train("cnn", chain, noise, "noise")
        best = max(epoch["validation_roc_auc"] for epoch in detector.model.history_)
        gaps.append(best - detector.validation["roc_auc"])
    assert np.mean(gaps) > 0.02


def test_the_seed_changes_the_model(trained, unseen):
    assert not np.allclose(trained("cnn", seed=2).score(unseen), trained("cnn").score(unseen))


@pytest.mark.parametrize("epochs_done", [0.5, 2, 2.5])
def test_a_resumed_run_equals_an_unbroken_one(
    small_chain, posts, unseen, tmp_path, killed_after, epochs_done
):
    def train():
        chain = small_chain("cnn", epochs=4, patience=9, averaging=1, lr=0.02, tune_words=True)
        chain["cnn"].checkpoint = tmp_path / "state.pt"
        return Detector.train("cnn", chain, posts, "sample")

    unbroken = train()
    all_steps = len(killed_after.steps)
    killed_after(int(all_steps * epochs_done / 4), train)
    resumed = train()
    assert len(killed_after.steps) == 2 * all_steps  # none was repeated
    assert resumed.model.history_ == unbroken.model.history_
    np.testing.assert_array_equal(resumed.score(unseen), unbroken.score(unseen))


def test_a_resumed_run_knows_how_long_its_earlier_steps_took(
    small_chain, posts, tmp_path, killed_after, monkeypatch, caplog
):
    ticks = count()  # by this clock each step takes 100 seconds, and all else next to none
    clock = SimpleNamespace(perf_counter=lambda: 100 * len(killed_after.steps) + next(ticks) / 1e6)
    monkeypatch.setattr(loop, "time", clock)
    caplog.set_level("INFO", loop.log.name)

    def train():
        chain = small_chain("cbow", epochs=2, batch_size=8)
        chain["cbow"].checkpoint = tmp_path / "state.pt"
        return Detector.train("cbow", chain, posts, "sample")

    killed_after(2, train)
    killed_after(3, train)
    assert train().model.earlier_seconds == pytest.approx(500, abs=0.1)
    assert "resuming epoch 1 after 5 steps, 500 seconds in" in caplog.text


def test_stepping_only_the_used_rows_is_what_sparse_adam_does():
    ours, theirs = (
        torch.nn.Embedding.from_pretrained(torch.arange(12.0).view(6, 2), freeze=False, sparse=True)
        for _ in range(2)
    )
    rows = UsedRows(ours)
    adam = torch.optim.Adam([rows.part], 0.1, fused=True)
    sparse = torch.optim.SparseAdam(theirs.parameters(), 0.1)
    for ids in map(torch.tensor, ([1, 1, 2], [4], [2, 4, 1, 3], [1])):
        for table in (ours, theirs):
            table(ids).square().sum().backward()
        rows.gather(adam)
        adam.step()
        rows.scatter(adam)
        sparse.step()
        sparse.zero_grad()
    torch.testing.assert_close(ours.weight, theirs.weight)
    assert (ours.weight == torch.arange(12.0).view(6, 2)).all(1).tolist() == [1, 0, 0, 0, 0, 1]


def test_a_batch_taken_in_parts_teaches_the_same(small_chain, posts, unseen):
    def train(tokens):
        # Adam would hide a gradient of the wrong size.
        chain = small_chain("cbow", tune_words=True, optimizer="Adadelta", lr=1.0)
        chain["cbow"].tokens_at_once = lambda: tokens
        return Detector.train("cbow", chain, posts, "sample")

    whole, in_parts = train(np.inf), train(50)
    assert in_parts.model.history_[0] == pytest.approx(whole.model.history_[0], abs=1e-5)
    np.testing.assert_allclose(in_parts.score(unseen), whole.score(unseen), atol=1e-5)


def test_an_encoder_trains_on_long_posts_a_few_at_a_time(small_chain, posts):
    chain, shapes = small_chain("bert-fcl-finetuned"), []
    network = model_of(chain)
    loss = network.loss
    network.loss = lambda batch: shapes.append(batch["mask"].shape) or loss(batch)
    few = posts.groupby("split").head(32)
    Detector.train("bert-fcl-finetuned", chain, few.assign(text=few["text"] + " so" * 200), "long")
    assert shapes == [(8, 128)] * 4


def test_a_diverged_run_is_an_error(trained):
    with pytest.raises(SarcflowError, match="Lower its `lr`"):
        trained("cnn", lr=1e37)


def test_batches_hold_each_row_once_with_little_padding():
    lengths = np.random.default_rng(0).integers(1, 100, 3000)
    batches = Examples({"text": [[1] * n for n in lengths]}).shuffled(32, np.random.default_rng(1))
    assert sorted(np.concatenate(batches)) == list(range(3000))
    assert sum(lengths[rows].max() * len(rows) for rows in batches) < 1.05 * lengths.sum()


@given(st.lists(st.integers(1, 700), max_size=200))
def test_scoring_batches_hold_each_row_once_shortest_first(lengths):
    batches = Examples({"text": [[1] * n for n in lengths]}).by_length(torch.device("cpu"))
    rows = [row for batch in batches for row in batch]
    assert sorted(rows) == list(range(len(lengths)))
    assert [lengths[row] for row in rows] == sorted(lengths)
    assert all(sum(min(lengths[row], 128) for row in batch[1:]) < 512 for batch in batches)


@pytest.mark.parametrize(
    ("setting", "capable", "trains_in"),
    [
        (True, True, torch.bfloat16),
        ("cpu", True, torch.bfloat16),
        (True, False, torch.float32),
        (False, True, torch.float32),
    ],
)
def test_only_training_is_in_half_precision(
    small_chain, posts, monkeypatch, setting, capable, trains_in
):
    monkeypatch.setattr("sarcflow.models.neural.network.has_bfloat16", lambda device: capable)
    chain, seen = small_chain("cbow", mixed_precision=setting), set()
    logits = chain["cbow"].logits

    def watched(batch):
        found = logits(batch)
        seen.add((found.requires_grad, found.dtype))
        return found

    chain["cbow"].logits = watched
    Detector.train("cbow", chain, posts, "sample")
    assert seen == {(True, trains_in), (False, torch.float32)}


def test_an_encoder_scores_as_plain_pytorch_does(tiny_encoder):
    encoder = Encoder(tiny_encoder)
    ids = torch.tensor(encoder.token_ids(["oh great", "so lucky"], 20))
    expected = encoder.network(ids).last_hidden_state.detach()
    with torch.no_grad():
        found = encoder.states(ids, torch.ones_like(ids))
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_auto_prefers_cuda_then_mps(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.mps, "is_available", lambda: mps)
    assert choose_device("auto").type == chosen


def test_an_absent_device_is_named(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(SarcflowError, match="device is 'cuda'"):
        choose_device("cuda")


def test_the_threshold_flags_the_share_that_is_sarcastic(trained):
    labels, scores = np.array([0, 0, 0, 1, 0]), np.array([0.1, 0.2, 0.3, 0.35, 0.4])
    threshold = trained("cbow").model.choose_threshold(labels, scores)
    assert (scores >= threshold).tolist() == [0, 0, 0, 0, 1]
