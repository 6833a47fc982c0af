"""Turning an encoder into the file that `compiled` runs. It is slow, and done once."""

import copy
import logging
import tempfile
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


class _Smoothed(nn.Module):
    """The same linear layer, with its largest inputs scaled down and their weights scaled up.

    A few channels are a hundred times the others, and would leave them only a few of the 256
    steps (Xiao et al. 2023, SmoothQuant).
    """

    def __init__(self, linear: nn.Linear, peaks: torch.Tensor) -> None:
        super().__init__()
        typical = peaks.median().clamp(min=1e-3)
        scale = (peaks / typical).clamp(min=1).sqrt()
        linear.weight.data = linear.weight.data * scale
        self.linear, self.inverse = linear, nn.Buffer(1 / scale)

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return self.linear(values * self.inverse)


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
    from onnxruntime.quantization import quantize_dynamic

    # The copy has layers of its own to change, and shares their weights until it does.
    shared = {
        id(value): nn.Parameter(value.detach().cpu()) for value in encoder.network.parameters()
    }
    network = copy.deepcopy(encoder.network, shared).cpu()
    network.set_attn_implementation("eager")
    model = _States(network).eval()
    ids = torch.tensor(encoder.token_ids([_PROBE], min(encoder.tokens.positions or 64, 64) - 1))
    example = (ids, torch.zeros_like(ids)) if encoder.tokens.typed else (ids,)
    _smooth(model, example)
    with _quietly(), tempfile.TemporaryDirectory(dir=folder) as scratch:
        whole = Path(scratch, FILE)
        shapes = [{1: torch.export.Dim.DYNAMIC} for _ in example]
        torch.onnx.export(model, example, whole, dynamo=True, dynamic_shapes=shapes, verbose=False)
        # With the weights' whole range, sums would overflow on x86 processors that lack VNNI.
        quantize_dynamic(whole, folder / FILE, ["MatMul"], per_channel=True, reduce_range=True)


def _smooth(model: nn.Module, example: tuple[torch.Tensor, ...]) -> None:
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
            model.set_submodule(name, _Smoothed(layer, peaks[layer]))


@contextmanager
def _quietly() -> Iterator[None]:
    """Both libraries log advice that is meant for us, and not for the user."""
    before, handlers = logging.root.manager.disable, logging.root.handlers[:]
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
        logging.root.handlers = handlers  # logging to the root gives it one
