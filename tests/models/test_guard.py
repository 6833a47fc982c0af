"""An encoder that collapses while it is tuned."""

import numpy as np
import pytest
import torch

from sarcflow.models.detector import model_of
from sarcflow.models.neural import loop
from sarcflow.models.neural.guard import CollapseGuard

STEPS, RATE = 50, 0.02  # in an epoch


@pytest.fixture(scope="module")
def easy(easy_posts):
    posts = easy_posts(train=range(2 * STEPS), validation=range(2 * STEPS, 2 * STEPS + 20))
    return posts.assign(uniform=posts["text"])


def collapse(network):
    """The last layer adds one huge vector to every token, which drowns all else."""
    layer = network.transformer.encoder.layer[-1]
    layer.intermediate.dense.lora_A.weight.copy_(100 * torch.eye(16))
    layer.intermediate.dense.lora_B.weight.copy_(100 * torch.eye(16))
    layer.output.dense.lora_A.weight.fill_(100)
    layer.output.dense.lora_B.weight.copy_(torch.linspace(-100, 100, 16).unsqueeze(1))


@pytest.fixture
def train(small_chain, easy, monkeypatch, killed_after):
    """A tuned model, and the rate of each of its steps."""
    step = loop.Loop._step  # as `killed_after` has wrapped it

    def run(collapse_at=(), epochs=1, checkpoint=None, heads=None):
        rates = []

        def watched(self):
            rates.append(self.optimizer.param_groups[0]["lr"])
            step(self)
            if heads is not None:
                heads[len(rates)] = self.network.output[1].weight.detach().numpy().copy()
            if self.schedule.last_epoch in collapse_at:
                with torch.no_grad():
                    collapse(self.network)

        monkeypatch.setattr(loop.Loop, "_step", watched)
        settings = {"lr": RATE, "warmup": 0, "batch_size": 4, "rank": 16, "epochs": epochs}
        model = model_of(small_chain("adapted", correction_posts=0, **settings))
        model.checkpoint = checkpoint
        return model.fit(easy), rates

    return run


def gap(model):
    """Between the scores of the sarcastic and the sincere validation posts."""
    scores = model.epoch_scores_[-1]
    return scores[1::2].mean() - scores[::2].mean()


@pytest.mark.parametrize(("step", "noticed"), [(1, 20), (25, 40), (STEPS, STEPS)])
def test_a_collapse_is_undone_and_the_rate_halved(train, monkeypatch, step, noticed):
    model, rates = train([step])
    assert gap(model) > 0.5
    assert rates == [RATE] * noticed + [RATE / 2] * (STEPS - noticed)

    monkeypatch.setattr(CollapseGuard, "check", lambda _: None)
    assert abs(gap(train([step])[0])) < 0.01


def test_it_goes_back_past_the_last_check_which_may_have_missed_the_onset(train):
    heads = {}
    model, _ = train([STEPS], heads=heads)
    assert model.head_["1.weight"] == pytest.approx(heads[20])
    assert model.head_["1.weight"] != pytest.approx(heads[40])


def test_it_goes_back_into_the_epoch_before(train, monkeypatch):
    heads, restored, go_back = {}, [], CollapseGuard._go_back

    def watched(guard):
        go_back(guard)
        restored.append(guard.loop.network.output[1].weight.detach().numpy().copy())

    monkeypatch.setattr(CollapseGuard, "_go_back", watched)
    train([STEPS + 5], epochs=2, heads=heads)
    np.testing.assert_array_equal(restored, [heads[40]])  # the last two checks were at 40 and 50


def test_a_sound_run_is_as_it_would_be_unguarded(train, monkeypatch):
    guarded, _ = train()
    monkeypatch.setattr(CollapseGuard, "check", lambda _: None)
    np.testing.assert_array_equal(guarded.epoch_scores_, train()[0].epoch_scores_)


def test_a_resumed_run_keeps_the_lower_rate_and_its_guard(train, tmp_path, killed_after):
    collapse_at, checkpoint = [5, STEPS + 5], tmp_path / "state.pt"
    unbroken, _ = train(collapse_at, epochs=2)
    killed_after(STEPS + 10, lambda: train(collapse_at, epochs=2, checkpoint=checkpoint))
    resumed, rates = train(collapse_at, epochs=2, checkpoint=checkpoint)
    assert rates == [RATE / 2] * 10 + [RATE / 4] * 30
    assert resumed.history_ == unbroken.history_
