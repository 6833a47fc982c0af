"""Tuning an encoder through low-rank adapters, while its own weights stay as they are."""

from typing import Self

import numpy as np
import pandas as pd
from pydantic import NonNegativeInt

from sarcflow.batches import Batch, Examples, choose_device
from sarcflow.embed import adapters, hub
from sarcflow.embed.encoder import Encoder
from sarcflow.evaluation.logistic import logistic_regression
from sarcflow.lazy import torch
from sarcflow.models.neural.pretrained import PretrainedNetwork
from sarcflow.posts import labels
from sarcflow.settings import Count

Head = dict[str, np.ndarray]

_WATCHED = 16  # posts whose vectors show a collapse


class AdaptingNetwork(PretrainedNetwork):
    rank: Count = 16
    adapted_layers: Count = 12  # the upper ones
    # The head is first fitted to this many posts' frozen vectors. From a random or a blank head,
    # roberta-large soon learns to give every post the same vector.
    probe_posts: NonNegativeInt = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.adapters_: adapters.Adapters = {}
        self._half = False  # whether the frozen weights are in bfloat16, as only in training

    @property
    def adapts(self) -> bool:
        """False to tune every weight after all."""
        return True

    def frozen_encoder(self) -> Encoder:
        """What the adapters are added to."""
        return Encoder(hub.pinned(self.encoder))

    def open_encoder(self) -> Encoder:
        encoder = self.frozen_encoder()
        adapters.merge(self.adapters_, encoder.network)
        return encoder

    def build(self) -> None:
        from sarcflow.embed import eight_bits, onednn

        super().build()
        if not self.adapts:
            return
        device, self._half = choose_device(self.device), self.trains_in_half()
        if self.mixed_precision and not self._half and onednn.serves(device):
            eight_bits.freeze(self.encoder_)
        adapters.attach(self.transformer, self.rank, self.adapted_layers, self._half)
        if device.type == "cpu":  # its fused kernel trains slowly
            self.transformer.set_attn_implementation("eager")

    def assemble(self) -> None:
        super().assemble()
        if self.adapts and (head := self.first_head()):
            self.output.load_state_dict({name: torch.tensor(head[name]) for name in head})

    def first_head(self) -> Head | None:
        if self._probe.empty:
            return None
        vectors = self._vectors_now(self._probe)
        mean = vectors.mean(0)
        fitted = logistic_regression(vectors - mean, labels(self._probe).to_numpy(), strength=0.1)
        return {"1.weight": fitted.coef_, "1.bias": fitted.intercept_ - fitted.coef_ @ mean}

    def spread(self) -> float:
        if not self.adapts:
            return super().spread()
        vectors = self._vectors_now(self._watched)
        return float(np.linalg.norm(vectors - vectors.mean(0)) / np.linalg.norm(vectors))

    def _vectors_now(self, posts: pd.DataFrame) -> np.ndarray:
        """From the network that is being trained."""
        vectors = np.empty((len(posts), self.encoder_.width))
        for rows, batch in self.scoring_batches(Examples(self.inputs(posts))):
            vectors[rows] = self.pooled(batch).cpu()
        return vectors

    def pooled(self, batch: Batch) -> torch.Tensor:
        if not self._half:
            return super().pooled(batch)
        with torch.autocast(batch["mask"].device.type, torch.bfloat16):
            return super().pooled(batch).float()

    def fit(self, posts: pd.DataFrame) -> Self:
        self.adapters_ = {}
        return super().fit(posts)

    def tune(self, posts: pd.DataFrame) -> None:
        training = posts[posts["split"] == "train"]
        self._probe = training.sample(min(self.probe_posts, len(training)), random_state=self.seed)
        distinct = training.drop_duplicates("text")
        self._watched = distinct.sample(min(_WATCHED, len(distinct)), random_state=self.seed)
        super().tune(posts)
        if self.adapts:
            self.adapters_, self._half = adapters.learned(self.transformer), False
            del self.transformer, self.layers_
            self.forget_encoder()  # from here on it is the one that loading gives
