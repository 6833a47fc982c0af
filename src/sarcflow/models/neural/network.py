"""The base of every neural model."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from sarcflow.batches import (
    Batch,
    Device,
    Examples,
    Threads,
    choose_device,
    has_bfloat16,
    needs_of,
    repeatable,
)
from sarcflow.evaluation.folds import without_the_choice
from sarcflow.files import read_json, write_json
from sarcflow.lazy import nn, torch
from sarcflow.models.base import Model
from sarcflow.models.neural.loop import Loop
from sarcflow.posts import labels
from sarcflow.settings import Count, NonNegative, Positive, Rate


class Network(Model):
    """A model that defines `inputs`, `build` and `logits`, and is trained by the shared loop.

    It holds its layers as attributes, like an `nn.Module`, without being one: its file can then
    be read, and its parameters checked, without importing PyTorch.
    """

    device: Device
    lr: Positive
    batch_size: Count
    epochs: Count  # at most
    patience: Count  # epochs without a better validation score, before training stops
    optimizer: Literal["Adam", "AdamW", "RMSprop", "Adadelta"] = "Adam"
    weight_decay: NonNegative = 0
    warmup: Rate = 0  # if set, the rate rises for this share of the steps, then falls to 0
    max_gradient: NonNegative = 0  # if set, a longer gradient is shortened to this norm
    averaging: NonNegative = 0  # keep a moving average of the weights over this many epochs
    # Train in bfloat16 where the device has it, or only on such a CPU.
    mixed_precision: bool | Literal["cpu"] = False
    threads: Threads = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        self.epoch_scores_: list[np.ndarray] = []  # of the validation rows; not saved

    def inputs(self, posts: pd.DataFrame) -> dict[str, Any]:
        """What `logits` finds in its batch, by name, the text first. See `Examples`."""
        raise NotImplementedError

    def build(self) -> None:
        """Make the layers, as attributes."""
        raise NotImplementedError

    def logits(self, batch: Batch) -> torch.Tensor:
        """The log-odds of sarcasm for each post of the batch."""
        raise NotImplementedError

    def loss(self, batch: Batch) -> torch.Tensor:
        return nn.functional.binary_cross_entropy_with_logits(self.logits(batch), batch["label"])

    def schedule(self, posts: int) -> tuple[float, int]:
        """The learning rate, and the most epochs, for so many training posts."""
        return self.lr, self.epochs

    def trains_in_half(self) -> bool:
        device = choose_device(self.device)
        return self.mixed_precision in (True, device.type) and has_bfloat16(device)

    def tokens_at_once(self) -> float:
        """A training batch with more is taken in parts, whose gradients add up to the same."""
        return math.inf

    def word_tables(self) -> list[nn.Embedding]:
        """The trained tables of which a batch reads few rows. On a CPU only those are updated."""
        return []

    def spread(self) -> float:
        """How far apart it places a few posts, for `CollapseGuard`. With 0 it is not guarded."""
        return 0

    def after_update(self) -> None:
        """Called after each step of the optimiser, to constrain the weights."""

    def fit(self, posts: pd.DataFrame) -> Self:
        training, validation = (posts[posts["split"] == split] for split in self.learns_from)
        examples = Examples(self.inputs(training) | {"label": labels(training).astype(float)})
        with repeatable(self.threads):
            torch.manual_seed(self.seed)
            self.assemble()
            loop = Loop(self, examples, Examples(self.inputs(validation)), labels(validation))
            self.history_ = loop.run()
        self.epoch_scores_ = list(map(np.array, loop.scores))
        return self

    def validation_scores(self, posts: pd.DataFrame) -> np.ndarray:
        return without_the_choice(self.score(posts), self.epoch_scores_, posts, self.seed)

    def assemble(self) -> None:
        """Build untrained layers, and gather them in `layers_` on the device."""
        vars(self).pop("layers_", None)
        self.build()
        found = {name: value for name, value in vars(self).items() if isinstance(value, nn.Module)}
        self.device_ = choose_device(self.device)
        self.layers_ = nn.ModuleDict(found).to(self.device_).eval()

    def score(self, posts: pd.DataFrame) -> np.ndarray:
        with repeatable(self.threads):
            return self.score_examples(Examples(self.inputs(posts)))

    def score_examples(self, examples: Examples) -> np.ndarray:
        scores = np.empty(len(examples))
        for rows, batch in self.scoring_batches(examples):
            scores[rows] = self.logits(batch).cpu().double().sigmoid()
        return scores

    def scoring_batches(self, examples: Examples) -> Iterator[tuple[np.ndarray, Batch]]:
        """Row numbers and their batch, with dropout and gradients off while they are used."""
        self.layers_.eval()
        with torch.no_grad():
            for rows in examples.by_length(self.device_):
                yield rows, examples.batch(rows, self.device_)

    def stored_layers(self) -> nn.Module:
        """The layers whose weights `save` writes."""
        return self.layers_

    def save(self, folder: Path) -> None:
        from safetensors.torch import save_file

        weights = {name: value.cpu() for name, value in self.stored_layers().state_dict().items()}
        save_file(weights, folder / "weights.safetensors")
        write_json(folder / "history.json", self.history_)

    def load(self, folder: Path) -> Self:
        from safetensors.torch import load_file

        self.assemble()
        self.stored_layers().load_state_dict(load_file(folder / "weights.safetensors"))
        self.history_ = read_json(folder / "history.json")
        return self

    def resources(self) -> dict[str, int]:
        return needs_of(self.device, self.threads, mem_mb=1200)
