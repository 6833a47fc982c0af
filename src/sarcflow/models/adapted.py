"""The starters' model: a pretrained encoder that stays as it is, with adapters and a head."""

from __future__ import annotations

import hashlib
import logging
import os
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import platformdirs
from safetensors.numpy import load_file, save

from sarcflow.batches import Batch, Examples, choose_device, has_bfloat16, repeatable
from sarcflow.embed import adapters, compiled, hub
from sarcflow.embed.encoder import Encoder
from sarcflow.embed.passages import passages
from sarcflow.embed.tokens import Inputs
from sarcflow.evaluation.logistic import sigmoid
from sarcflow.files import atomic
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.loop import Loop
from sarcflow.models.neural.pretrained import PretrainedNetwork
from sarcflow.posts import labels
from sarcflow.settings import Count
from sarcflow.step import Needs

log = logging.getLogger(__name__)

_ADAPTERS = "adapters.safetensors"
_BIAS_PACE = 10  # a corpus's bias has further to go than any weight


class Adapted(PretrainedNetwork):
    """It learns from the labels, and then from a teacher's scores where `taught` has them.

    Where `corpus` tells corpora apart, each has a bias of its own while training, so that the
    encoder gains nothing by recognising one.
    """

    rank: Count
    adapted_layers: Count  # the upper ones

    def __post_init__(self) -> None:
        super().__post_init__()
        self.adapters_: adapters.Adapters = {}

    def needs(self) -> Needs:
        return {"uniform": {}}

    @cached_property
    def encoder_(self) -> Encoder:
        encoder = Encoder(hub.pinned(self.encoder))
        adapters.merge(self.adapters_, encoder.network)
        return encoder

    @property
    def is_format_1(self) -> bool:
        return False

    def inputs(self, posts: pd.DataFrame) -> Inputs:
        return self.tokens_.inputs(posts["uniform"], self.max_tokens)

    def build(self) -> None:
        super().build()
        device = choose_device(self.device)
        self._half = self.mixed_precision in (True, device.type) and has_bfloat16(device)
        adapters.attach(self.transformer, self.rank, self.adapted_layers, self._half)
        log_odds = np.log(self._shares / (1 - self._shares)).to_numpy("float32")
        self.biases = nn.ParameterList([torch.tensor(log_odds) / _BIAS_PACE])

    def logits(self, batch: Batch) -> torch.Tensor:
        with torch.autocast(self.device_.type, torch.bfloat16, enabled=self._half):
            return super().logits(batch).float()

    def loss(self, batch: Batch) -> torch.Tensor:
        # They sum to 0, or together they would drift and leave sincere corpora nothing to teach.
        biases = _BIAS_PACE * (self.biases[0] - self.biases[0].mean())
        logits = self.logits(batch) + nn.functional.pad(biases, (1, 0))[batch["bias"]]
        return nn.functional.binary_cross_entropy_with_logits(logits, batch["label"])

    def fit(self, posts: pd.DataFrame) -> Self:
        self.adapters_ = {}
        return super().fit(posts)

    def tune(self, posts: pd.DataFrame) -> None:
        posts = posts.reindex(columns=["uniform", "label", "split", "corpus", "taught"])
        training, held = (posts[posts["split"] == split] for split in self.learns_from)
        self.learn(training, held)

    def learn(self, training: pd.DataFrame, held: pd.DataFrame) -> None:
        labelled, taught = training[training["taught"].isna()], training.dropna(subset="taught")
        shares = labels(labelled).groupby(labelled["corpus"]).mean()
        self._shares = shares[shares.between(0, 1, inclusive="neither")]
        bias = self._shares.index.get_indexer(labelled["corpus"]) + 1  # 0 stands for none
        rounds = {
            "labels": self.inputs(labelled)
            | {"label": labels(labelled).astype(float), "bias": bias},
            "teacher": self.inputs(taught) | {"label": taught["taught"], "bias": [0] * len(taught)},
        }
        validation, checkpoint = Examples(self.inputs(held)), self.checkpoint
        self.history_ = []
        with repeatable(self.threads):
            torch.manual_seed(self.seed)
            self.assemble()
            for name, inputs in rounds.items():
                if examples := Examples(inputs):
                    self.checkpoint = checkpoint and checkpoint.with_suffix(f".{name}")
                    loop = Loop(self, examples, validation, labels(held))
                    self.history_ += loop.run()
                    self.epoch_scores_ = list(map(np.array, loop.scores))
        self.checkpoint, self.adapters_ = checkpoint, adapters.learned(self.transformer)
        del self.transformer, self.layers_
        self.forget_encoder()  # from here on it is the one that loading gives

    def score(self, posts: pd.DataFrame) -> np.ndarray:
        return self.scores_and_vectors(posts)[0]

    def scores_and_vectors(self, posts: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Each post's score, and the mean of the vectors that the head read for it."""
        parts = [self.passages(text) for text in posts["uniform"]]
        vectors = self._read([passage for post in parts for passage in post])
        counts = np.array([len(post) for post in parts], int)
        firsts = counts.cumsum() - counts
        log_odds = np.maximum.reduceat(self.log_odds(vectors), firsts)
        return sigmoid(log_odds), np.add.reduceat(vectors, firsts) / counts[:, None].astype("f")

    def passages(self, text: str) -> list[str]:
        return passages(text, self.tokens_.starts(text), self.max_tokens - self.tokens_.markers())

    def telling_passage(self, post: pd.DataFrame) -> str | None:
        """The passage of one long post that scores highest."""
        parts = self.passages(post["uniform"].item())
        return parts[self.log_odds(self._read(parts)).argmax()] if len(parts) > 1 else None

    def _read(self, texts: list[str]) -> np.ndarray:
        rows, distinct = pd.factorize(np.array(texts, object))
        return self.vectors(self.tokens_.inputs(distinct, self.max_tokens))[rows]

    def compiled_folder(self) -> Path:
        """A saved detector is too small to hold one, so it is kept in the user's cache."""
        digest = hashlib.sha256(
            f"{compiled.VERSION} {self.encoder}".encode() + save(self.adapters_)
        )
        cache = os.environ.get("SARCFLOW_CACHE") or platformdirs.user_cache_path("sarcflow")
        folder = Path(cache).expanduser() / "compiled" / digest.hexdigest()[:16]
        if not folder.exists():
            log.info(f"Preparing {self.encoder} in {folder}. This is done once.")
            from sarcflow.embed.export import export

            with atomic(folder) as draft:
                draft.mkdir()
                export(self.encoder_, draft)
            del self.encoder_
        return folder

    def save_encoder(self, folder: Path) -> None:
        (folder / _ADAPTERS).write_bytes(save(self.adapters_))

    def load(self, folder: Path) -> Self:
        self.adapters_ = load_file(folder / _ADAPTERS)
        return super().load(folder)
