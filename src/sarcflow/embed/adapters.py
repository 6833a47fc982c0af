"""Low-rank adapters: a few megabytes that stand for a change to a whole encoder."""

from __future__ import annotations

import numpy as np

from sarcflow.lazy import nn, torch

Adapters = dict[str, np.ndarray]  # under peft's names

_ALPHA = 32


def attach(network: nn.Module, rank: int, layers: int, half: bool) -> None:
    """Freeze `network`, and give each linear part of its upper `layers` an adapter to train.

    With `half`, the frozen weights are kept in bfloat16, so that no step has to convert them.
    """
    import peft

    depth = network.config.num_hidden_layers  # type: ignore[union-attr]
    upper = {str(number) for number in range(depth)[-layers:]}  # type: ignore[arg-type]
    targets = []
    for name, part in network.named_modules():
        if isinstance(part, nn.Dropout):
            part.p = 0  # one pass over the posts has no need of it, and on a CPU it is slow
        if isinstance(part, nn.Linear):
            part.to(torch.bfloat16 if half else torch.float32)
            if upper.intersection(name.split(".")):
                targets.append(name)
    config = peft.LoraConfig(r=rank, lora_alpha=_ALPHA, target_modules=targets)
    peft.inject_adapter_in_model(config, network)
    for part in network.modules():
        if isinstance(part, peft.tuners.lora.LoraLayer):
            part.lora_A.float()
            part.lora_B.float()
            part.cast_input_dtype_enabled = False


def learned(network: nn.Module) -> Adapters:
    import peft

    found = peft.get_peft_model_state_dict(network, save_embedding_layers=False)
    return {name: value.cpu().half().numpy() for name, value in found.items()}


def merge(adapters: Adapters, network: nn.Module) -> None:
    """Add what `adapters` stand for to the weights of the pretrained `network`."""
    for layer in {name.partition(".lora_")[0] for name in adapters}:
        down, up = (torch.tensor(adapters[f"{layer}.lora_{half}.weight"]).float() for half in "AB")
        network.get_parameter(f"{layer}.weight").data.addmm_(up, down, alpha=_ALPHA / len(down))
