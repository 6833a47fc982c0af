"""Low-rank adapters: a few megabytes that stand for a change to a whole encoder."""

from typing import Any

import numpy as np

from sarcflow.lazy import nn, torch

Adapters = dict[str, np.ndarray]  # under peft's names

_ALPHA = 32


def attach(network: nn.Module, rank: int, layers: int, half: bool) -> None:
    """Freeze `network`, and give each linear part of its upper `layers` an adapter to train.

    With `half`, the frozen weights are kept in bfloat16, so that no step has to convert them.
    """
    depth = network.config.num_hidden_layers  # type: ignore[union-attr]
    upper = {str(number) for number in range(depth)[-layers:]}  # type: ignore[arg-type]
    for name, part in [*network.requires_grad_(False).named_modules()]:
        if isinstance(part, nn.Dropout):
            part.p = 0  # one pass over the posts has no need of it, and on a CPU it is slow
        if isinstance(part, nn.Linear):
            part.to(torch.bfloat16 if half else torch.float32)
            if upper.intersection(name.split(".")):
                part.lora_A = nn.Linear(part.in_features, rank, bias=False)
                part.lora_B = nn.Linear(rank, part.out_features, bias=False)
                nn.init.zeros_(part.lora_B.weight)
                part.register_forward_hook(_add_adapter)


def _add_adapter(layer: Any, inputs: tuple[torch.Tensor], output: torch.Tensor) -> torch.Tensor:
    """In one pass over the output, where peft takes three: on a CPU each of them is felt."""
    narrow = layer.lora_A(inputs[0].flatten(0, -2)) * (_ALPHA / layer.lora_A.out_features)
    return torch.addmm(output.flatten(0, -2), narrow, layer.lora_B.weight.T).view_as(output)


def learned(network: nn.Module) -> Adapters:
    weights = network.state_dict().items()
    return {name: value.cpu().half().numpy() for name, value in weights if ".lora_" in name}


def merge(adapters: Adapters, network: nn.Module) -> None:
    """Add what `adapters` stand for to the weights of the pretrained `network`."""
    for layer in {name.partition(".lora_")[0] for name in adapters}:
        down, up = (torch.tensor(adapters[f"{layer}.lora_{half}.weight"]).float() for half in "AB")
        network.get_parameter(f"{layer}.weight").data.addmm_(up, down, alpha=_ALPHA / len(down))
