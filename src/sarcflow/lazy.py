"""Starting quickly. PyTorch takes seconds to import, and planning a run opens every model."""

import atexit
import gc
import importlib
import sys
from typing import TYPE_CHECKING, Any


class _Module:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("__"):  # `inspect` and its kin probe for these
            raise AttributeError(attribute)
        value = getattr(importlib.import_module(self._name), attribute)
        setattr(self, attribute, value)
        return value


if TYPE_CHECKING:
    import torch
    from torch import nn
else:
    torch, nn = _Module("torch"), _Module("torch.nn")

__all__ = ["collect_garbage_rarely", "nn", "torch"]


def collect_garbage_rarely() -> None:
    """Sweeping the libraries' objects, on loading and again at exit, is a third of a short run."""
    gc.set_threshold(500_000)
    atexit.register(_skip_last_sweep)


def _skip_last_sweep() -> None:
    # PyTorch loads Triton to train, which would report each object that was not swept as a leak.
    if "triton" not in sys.modules:
        gc.freeze()
