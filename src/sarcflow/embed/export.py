"""Turning an encoder into the file that `compiled` runs. It is slow, and done once."""

import copy
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import nn

from sarcflow.embed import eight_bits
from sarcflow.embed.compiled import FILE
from sarcflow.embed.encoder import Encoder

log = logging.getLogger(__name__)


class _EightBit(nn.Module):
    """A linear layer as ONNX Runtime's operator for 8-bit weights. It can only be exported."""

    def __init__(self, linear: nn.Linear, inputs: torch.Tensor) -> None:
        super().__init__()
        scale = eight_bits.smoothing(inputs)
        weights, step = eight_bits.rounded(linear.weight.detach() * scale)
        self.weights = nn.Buffer(weights.T.contiguous())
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
    ids = eight_bits.probe(encoder)
    inputs = eight_bits.inputs_of_layers(network, ids)
    for name, layer in [*network.named_modules()]:
        if layer in inputs:
            network.set_submodule(name, _EightBit(layer, inputs[layer]))
    example = (ids, torch.zeros_like(ids)) if encoder.tokens.typed else (ids,)
    shapes = [{1: torch.export.Dim.DYNAMIC} for _ in example]
    with _quietly():
        torch.onnx.export(
            model, example, folder / FILE, dynamic_shapes=shapes, external_data=False, verbose=False
        )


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
