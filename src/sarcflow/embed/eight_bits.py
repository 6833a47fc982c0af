"""An encoder's linear layers in 8 bits, which a CPU multiplies twice as fast as 32."""

from functools import cached_property, partial
from typing import Any

import torch
from torch import nn

from sarcflow.embed.encoder import Encoder

# Any text shows which of an encoder's channels run large, since it is the same few for all.
_PROBE = (
    'Well, the 7:45 train was late AGAIN. Did anyone tell us why? No! @user said "it\'s fine", '
    "so I walked home, read a book about the history of tea, and had a lovely evening :) #weekend"
)
# With the whole range of a byte, sums would overflow on x86 processors that lack VNNI.
_LARGEST_WEIGHT = 63
_LARGEST_VALUE, _ZERO = 127, 128  # of the unsigned bytes that the weights multiply


def probe(encoder: Encoder) -> torch.Tensor:
    """The token ids of one ordinary text."""
    return torch.tensor(encoder.token_ids([_PROBE], min(encoder.tokens.positions or 64, 64) - 1))


def inputs_of_layers(network: nn.Module, ids: torch.Tensor) -> dict[nn.Linear, torch.Tensor]:
    """What each linear layer is given, a row for each token, when `network` reads `ids`."""
    inputs = {}

    def note(layer: nn.Linear, given: tuple[torch.Tensor, ...]) -> None:
        inputs[layer] = given[0].flatten(0, -2)

    linears = [layer for layer in network.modules() if isinstance(layer, nn.Linear)]
    hooks = [layer.register_forward_pre_hook(note) for layer in linears]
    with torch.no_grad():
        network(input_ids=ids)
    for hook in hooks:
        hook.remove()
    return inputs


def smoothing(inputs: torch.Tensor) -> torch.Tensor:
    """What to divide each channel of a layer's inputs by, and multiply its weights by.

    A few channels are a hundred times the others, and would leave them only a few of the 256
    steps. So those are scaled down, and their weights up (Xiao et al. 2023, SmoothQuant).
    """
    peaks = inputs.abs().amax(0)
    return (peaks / peaks.median().clamp(min=1e-3)).clamp(min=1).sqrt()


def rounded(weights: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Each row as whole numbers, and the step that they count."""
    step = weights.abs().amax(1).clamp(min=1e-12) / _LARGEST_WEIGHT
    return (weights / step.unsqueeze(1)).round().to(torch.int8), step


def freeze(encoder: Encoder) -> None:
    """Run its linear layers in 8 bits on oneDNN. Gradients pass through, and leave them as is."""
    for layer, inputs in inputs_of_layers(encoder.network, probe(encoder)).items():
        layer.forward = partial(_Through.apply, _Frozen(layer, inputs))  # type: ignore[method-assign]


class _Matrix:
    """Each row that it multiplies is rounded by itself, so that none depends on its batch."""

    def __init__(self, weights: torch.Tensor) -> None:
        whole, step = rounded(weights)
        packed = torch.ops.onednn.qlinear_prepack(whole.contiguous(), None)
        self._weights = packed, step, torch.zeros_like(step, dtype=torch.long)

    def times(self, rows: torch.Tensor) -> torch.Tensor:
        peak = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True))
        step = peak.clamp(min=1e-30) / _LARGEST_VALUE
        whole = (rows * (1 / step)).add_(_ZERO + 0.5).to(torch.uint8)  # which rounds down
        return torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, _ZERO, *self._weights, None, 1.0, 0, torch.float32, "none", [], ""
        ).mul_(step)


class _Frozen:
    """Much of a channel is the same for every token. That part joins the bias, and is exact."""

    def __init__(self, layer: nn.Linear, inputs: torch.Tensor) -> None:
        usual = inputs.median(0).values
        scale = smoothing(inputs - usual)
        self._weights, self._bias = layer.weight.detach(), layer(usual).detach()
        self._inverse, self._shift = 1 / scale, -usual / scale
        self._matrix = _Matrix(self._weights * scale)

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return self._matrix.times(self._shift.addcmul(values, self._inverse)).add_(self._bias)

    @cached_property
    def transposed(self) -> _Matrix:
        """Made on demand, since no gradient reaches the layers below the adapters."""
        return _Matrix(self._weights.T)


class _Through(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, layer: _Frozen, values: torch.Tensor) -> torch.Tensor:
        context.layer = layer
        return layer.forward(values)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[None, torch.Tensor]:
        return None, context.layer.transposed.times(gradient)
