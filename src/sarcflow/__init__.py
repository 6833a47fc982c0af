"""Sarcasm detection that can be reproduced, trusted and used.

detector = sarcflow.train("labelled.csv", "my-detector")
sarcflow.load("my-detector").predict("oh great, more rain")
"""

import importlib
from typing import TYPE_CHECKING, Any

from sarcflow.errors import SarcflowError

if TYPE_CHECKING:
    from sarcflow.api.estimator import SarcasmClassifier
    from sarcflow.api.predictor import Predictor, load
    from sarcflow.api.sampling import sample
    from sarcflow.api.summary import summary
    from sarcflow.api.training import train

__all__ = ["Predictor", "SarcasmClassifier", "SarcflowError", "load", "sample", "summary", "train"]

_HOMES = {
    "Predictor": "predictor",
    "SarcasmClassifier": "estimator",
    "load": "predictor",
    "sample": "sampling",
    "summary": "summary",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    """Import the API when it is first used, since pandas alone takes half a second."""
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module 'sarcflow' has no attribute '{name}'")
    return getattr(importlib.import_module(f"sarcflow.api.{_HOMES[name]}"), name)
