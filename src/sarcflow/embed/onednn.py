"""Faster linear layers for scoring on a CPU."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch.overrides import TorchFunctionMode


class OneDnnLinear(TorchFunctionMode):
    """While it is entered, linear layers run on oneDNN.

    PyTorch's default library, MKL, leaves half of an AMD processor's speed unused. The precision
    is the same, so a score does not come to depend on the rest of its batch, as in 8 or 16 bits.
    """

    def __torch_function__(
        self,
        function: Callable[..., Any],
        types: Any,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        if function is torch.nn.functional.linear and args:
            return function(args[0].to_mkldnn(), *args[1:], **(kwargs or {})).to_dense()
        return function(*args, **(kwargs or {}))


def serves(device: torch.device) -> bool:
    """Whether it is an x86 processor, for which alone PyTorch is built with both libraries."""
    built = torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()
    return built and device.type == "cpu"


def where_it_helps(device: torch.device) -> AbstractContextManager[Any]:
    """`OneDnnLinear` when scoring on an x86 processor, and otherwise no change."""
    scoring = not (torch.is_grad_enabled() or torch.is_autocast_enabled("cpu"))
    return OneDnnLinear() if serves(device) and scoring else nullcontext()
