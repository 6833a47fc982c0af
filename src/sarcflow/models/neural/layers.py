"""Layers that several models use. In each, padding cannot change the result."""

from collections.abc import Iterable

from sarcflow.embed.vectors import UNKNOWN, Vectors
from sarcflow.lazy import nn, torch


def embedding(vectors: Vectors, *, trainable: bool) -> nn.Embedding:
    table = nn.Embedding.from_pretrained(torch.tensor(vectors.matrix), freeze=not trainable)
    if not trainable:  # the step that made the table stores it, so the weights file need not
        weight = table.weight.data
        del table.weight
        table.register_buffer("weight", weight, persistent=False)
    return table


def forget(ids: torch.Tensor, share: float, layer: nn.Module) -> torch.Tensor:
    """While `layer` trains, make a share of the ids unknown, as many are in new posts."""
    if not (layer.training and share):
        return ids
    return ids.masked_fill(torch.rand(ids.shape, device=ids.device) < share, UNKNOWN)


def log_odds(two_classes: torch.Tensor) -> torch.Tensor:
    """The one logit whose sigmoid is the softmax of these two."""
    return two_classes[:, 1] - two_classes[:, 0]


def hide(scores: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """Put the positions outside `mask` beyond the reach of a softmax or a maximum."""
    return scores.masked_fill(~mask, -torch.inf)


def weighted_sum(weights: torch.Tensor, states: torch.Tensor) -> torch.Tensor:
    return (weights.unsqueeze(1) @ states).squeeze(1)


def bilstm(inputs: int, hidden: int) -> nn.ModuleList:
    """The two directions of a Bi-LSTM, for `run_bilstm`."""
    return nn.ModuleList(nn.LSTM(inputs, hidden, batch_first=True) for _ in range(2))


def run_bilstm(directions: nn.ModuleList, words: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """Each position's forward and backward state, side by side.

    The backward LSTM reads each text reversed with its padding still last. That gives the states
    of a packed sequence, on PyTorch's much faster kernel for plain ones.
    """
    rows = torch.arange(len(words), device=words.device).unsqueeze(1)
    positions = torch.arange(mask.shape[1], device=words.device)
    mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
    forward, _ = directions[0](words)
    backward, _ = directions[1](words[rows, mirrored])
    return torch.cat([forward, backward[rows, mirrored]], dim=2)


def final_states(states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """Each direction's state once it has read the whole text."""
    forward, backward = states.chunk(2, dim=2)
    rows = torch.arange(len(states), device=states.device)
    return torch.cat([forward[rows, mask.sum(1) - 1], backward[:, 0]], dim=1)


def convolutions(inputs: int, filters: int, widths: Iterable[int]) -> nn.ModuleList:
    return nn.ModuleList(nn.Conv1d(inputs, filters, width) for width in widths)


def snippets(
    convolution: nn.Module, words: torch.Tensor, lengths: torch.Tensor, at_least: int = 1
) -> tuple[torch.Tensor, torch.Tensor]:
    """ReLU of the convolution at each position, and the mask of positions inside the text.

    A text too short for `at_least` positions is completed with zero vectors.
    """
    (width,) = convolution.kernel_size  # type: ignore[misc]
    missing = max(0, width + at_least - 1 - words.shape[1])
    found = convolution(nn.functional.pad(words.mT, (0, missing))).relu().mT
    counts = (lengths - width + 1).clamp(min=at_least)
    return found, torch.arange(found.shape[1], device=words.device) < counts.unsqueeze(1)


def max_over_time(
    layers: nn.ModuleList, words: torch.Tensor, lengths: torch.Tensor
) -> torch.Tensor:
    found = (snippets(convolution, words, lengths) for convolution in layers)
    return torch.cat([hide(values, mask.unsqueeze(2)).amax(1) for values, mask in found], dim=1)
