"""Turning an encoder into the file that `compiled` runs. It is slow, and done once."""

import copy
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import nn

from sarcflow.embed.compiled import FILE
from sarcflow.embed.encoder import Encoder

log = logging.getLogger(__name__)

# Any text shows which of an encoder's channels run large, since it is the same few for all.
_PROBE = (
    'Well, the 7:45 train was late AGAIN. Did anyone tell us why? No! @user said "it\'s fine", '
    "so I walked home, read a book about the history of tea, and had a lovely evening :) #weekend"
)
# With the whole range of a byte, sums would overflow on x86 processors that lack VNNI.
_LARGEST_WEIGHT = 63


class _EightBit(nn.Module):
    """A linear layer as ONNX Runtime's operator for 8-bit weights. It can only be exported.

    A few input channels are a hundred times the others, and would leave them only a few of the
    256 steps. So those are scaled down, and their weights up (Xiao et al. 2023, SmoothQuant).
    """

    def __init__(self, linear: nn.Linear, peaks: torch.Tensor) -> None:
        super().__init__()
        scale = (peaks / peaks.median().clamp(min=1e-3)).clamp(min=1).sqrt()
        weights = (linear.weight.detach() * scale).T
        step = weights.abs().amax(0).clamp(min=1e-12) / _LARGEST_WEIGHT
        self.weights = nn.Buffer((weights / step).round().to(torch.int8).contiguous())
        self.inverse, self.step, self.bias = nn.Buffer(1 / scale), nn.Buffer(step), linear.bias

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (values * self.inverse, self.weights, self.step, None, self.bias),
            dtype=values.dtype,
            shape=(*values.shape[:-1], len(self.step)),
            version=1,
        )


class _States(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, token_ids: torch.Tensor, types: torch.Tensor | None = None) -> torch.Tensor:
        typed = {} if types is None else {"token_type_ids": types}
        return self.network(input_ids=token_ids, **typed).last_hidden_state


def export(encoder: Encoder, folder: Path) -> None:
    """Write the tokenizer and, if its architecture allows, the compiled encoder."""
    encoder.tokens.save(folder)
    try:
        _compile(encoder, folder)
    except torch.onnx.OnnxExporterError:
        log.warning(f"'{encoder.source}' cannot be compiled, so it scores more slowly on a CPU.")


def _compile(encoder: Encoder, folder: Path) -> None:
    # The copy has layers of its own to change, and shares their weights until it does.
    shared = {
        id(value): nn.Parameter(value.detach().cpu()) for value in encoder.network.parameters()
    }
    network = copy.deepcopy(encoder.network, shared).cpu()
    network.set_attn_implementation("eager")
    model = _States(network).eval()
    ids = torch.tensor(encoder.token_ids([_PROBE], min(encoder.tokens.positions or 64, 64) - 1))
    example = (ids, torch.zeros_like(ids)) if encoder.tokens.typed else (ids,)
    _use_eight_bits(model, example)
    shapes = [{1: torch.export.Dim.DYNAMIC} for _ in example]
    with _quietly():
        torch.onnx.export(
            model, example, folder / FILE, dynamic_shapes=shapes, external_data=False, verbose=False
        )


def _use_eight_bits(model: nn.Module, example: tuple[torch.Tensor, ...]) -> None:
    peaks: dict[nn.Module, torch.Tensor] = {}

    def note(layer: nn.Module, given: tuple[torch.Tensor, ...]) -> None:
        peaks[layer] = given[0].abs().flatten(0, -2).amax(0)

    linears = {name: layer for name, layer in model.named_modules() if isinstance(layer, nn.Linear)}
    hooks = [layer.register_forward_pre_hook(note) for layer in linears.values()]
    with torch.no_grad():
        model(*example)
    for hook in hooks:
        hook.remove()
    for name, layer in linears.items():
        if layer in peaks:
            model.set_submodule(name, _EightBit(layer, peaks[layer]))


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter logs advice that is meant for us, and not for the user."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
