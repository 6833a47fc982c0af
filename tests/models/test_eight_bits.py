"""An encoder's frozen layers in 8 bits, against the same layers in 32."""

from types import SimpleNamespace

import pytest
import torch
from torch import nn

from sarcflow.embed import adapters, eight_bits, onednn
from sarcflow.embed.encoder import Encoder
from sarcflow.models.detector import Detector

pytestmark = pytest.mark.skipif(not onednn.serves(torch.device("cpu")), reason="needs x86")


class OneLayer(nn.Module):
    def __init__(self, table, bias=True):
        super().__init__()
        self.table, self.linear = table, nn.Linear(table.shape[1], 48, bias)

    def forward(self, input_ids):
        return self.linear(self.table[input_ids])

    def frozen(self):
        tokens, ids = SimpleNamespace(positions=None), [list(range(len(self.table)))]
        eight_bits.freeze(SimpleNamespace(network=self, tokens=tokens, token_ids=lambda *_: ids))
        return self.linear


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def error(found, exact):
    return ((found - exact).norm() / exact.norm()).item()


@pytest.mark.parametrize("bias", [True, False])
def test_a_channel_that_is_always_large_costs_the_others_nothing(bias):
    values = torch.randn(80, 64)
    values[:, 7] += 500
    network = OneLayer(values[:40], bias)
    exact = network.linear(values[40:])
    missed = network.frozen()(values[40:]) - exact
    assert missed.norm() < 0.02 * (exact - exact.mean(0)).norm()


def test_the_largest_values_and_weights_do_not_overflow():
    network = OneLayer(torch.zeros(3, 64), bias=False)
    nn.init.ones_(network.linear.weight)
    found = network.frozen()(torch.tensor([[1.0], [-1.0], [0.0]]).expand(3, 64))
    assert found[:, 0].tolist() == pytest.approx([64, -64, 0])


def test_a_row_has_its_own_gradient_however_small_beside_the_others():
    network = OneLayer(torch.randn(40, 64))
    values = torch.randn(4, 64, requires_grad=True)
    gradient = torch.randn(4, 48) * torch.tensor([[1e3], [1], [1e-9], [0]])
    network.frozen()(values).backward(gradient)
    exact = gradient @ network.linear.weight
    assert max(map(error, values.grad[:3], exact[:3], strict=True)) < 0.02
    assert not values.grad[3].any()


def test_what_is_not_finite_stays_so_and_the_loop_can_see_it():
    values = torch.randn(3, 64)
    values[0, 0], values[1, 0] = torch.nan, torch.inf
    found = OneLayer(torch.randn(40, 64)).frozen()(values)
    assert found.isfinite().any(1).tolist() == [False, False, True]


def test_adapters_get_nearly_the_gradients_of_full_precision(tiny_encoder):
    def gradients(encoder):
        torch.manual_seed(0)
        adapters.attach(encoder.network, rank=2, layers=2, half=False)
        states = encoder.network(torch.tensor([[2, 40, 50, 41, 3]]))[0]
        states.backward(torch.randn_like(states))
        weights = encoder.network.parameters()
        return torch.cat([value.grad.flatten() for value in weights if value.grad is not None])

    eight_bits.freeze(rounded := Encoder(tiny_encoder))
    assert 0 < error(gradients(rounded), gradients(Encoder(tiny_encoder))) < 0.05


@pytest.mark.parametrize(
    ("setting", "bfloat16", "used"),
    [(True, False, True), ("cpu", False, True), (True, True, False), (False, False, False)],
)
def test_they_stand_in_for_bfloat16(small_chain, posts, monkeypatch, setting, bfloat16, used):
    monkeypatch.setattr("sarcflow.models.neural.network.has_bfloat16", lambda device: bfloat16)
    chain = small_chain("adapted", mixed_precision=setting, device="cpu", epochs=1)
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
        Detector.train("adapted", chain, posts.groupby("split").head(30), "sample")
    assert any("qlinear_pointwise" in event.key for event in profile.key_averages()) == used
