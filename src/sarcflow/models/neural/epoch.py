"""One pass over the training posts, which can be stored midway and taken up again."""

from typing import TYPE_CHECKING, Any

import numpy as np

from sarcflow.lazy import torch

if TYPE_CHECKING:
    from sarcflow.models.neural.network import Network


class Epoch:
    """Its random numbers, and how far it has come. Making one seeds PyTorch, for dropout."""

    def __init__(self, number: int, network: Network) -> None:
        self.number, device = number, network.device_
        self.order = np.random.default_rng([network.seed, number])
        torch.manual_seed(int(self.order.integers(2**31)))
        self.dropout = torch if device.type == "cpu" else torch.get_device_module(device)
        self.steps = 0
        self.loss = torch.zeros((), device=device)  # summed over those steps' posts

    def state_dict(self) -> dict[str, Any]:
        return {"steps": self.steps, "loss": self.loss, "dropout": self.dropout.get_rng_state()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.steps, self.loss = state["steps"], state["loss"]
        self.dropout.set_rng_state(state["dropout"].cpu())
