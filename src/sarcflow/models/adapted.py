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
from pydantic import NonNegativeInt
from safetensors.numpy import load_file, save

from sarcflow.batches import Batch, Examples, choose_device, has_bfloat16
from sarcflow.embed import adapters, compiled, hub
from sarcflow.embed.encoder import Encoder
from sarcflow.embed.passages import passages, pooled_log_odds
from sarcflow.embed.tokens import Inputs
from sarcflow.evaluation.logistic import logistic_regression, sigmoid
from sarcflow.files import atomic
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.pretrained import PretrainedNetwork
from sarcflow.posts import SCHEMA, labels
from sarcflow.settings import Count, NonNegative
from sarcflow.step import Needs

log = logging.getLogger(__name__)

_ADAPTERS = "adapters.safetensors"
_BIAS_PACE = 10  # a corpus's bias has further to go than any weight


class Adapted(PretrainedNetwork):
    """It reads a long post in passages.

    Where `corpus` tells corpora apart, each has a bias of its own while training, so that the
    encoder gains nothing by recognising one.
    """

    rank: Count
    adapted_layers: Count  # the upper ones
    # The head is first fitted to this many posts' frozen vectors. From a random or a blank head,
    # roberta-large soon learns to give every post the same vector.
    probe_posts: NonNegativeInt = 0
    length_lift: NonNegative = 0.25  # added to a long post's log-odds as its length doubles

    def __post_init__(self) -> None:
        super().__post_init__()
        self.adapters_: adapters.Adapters = {}
        self._half = False  # whether the frozen weights are in bfloat16, as only in training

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
        bias = self._shares.index.get_indexer(posts["corpus"]) + 1  # 0 stands for none
        return self.tokens_.inputs(posts["uniform"], self.max_tokens) | {"bias": list(bias)}

    def build(self) -> None:
        super().build()
        device = choose_device(self.device)
        self._half = self.mixed_precision in (True, device.type) and has_bfloat16(device)
        adapters.attach(self.transformer, self.rank, self.adapted_layers, self._half)
        log_odds = np.log(self._shares / (1 - self._shares)).to_numpy("float32")
        self.biases = nn.ParameterList([torch.tensor(log_odds) / _BIAS_PACE])

    def assemble(self) -> None:
        super().assemble()
        if self._probe.empty:
            return
        vectors = np.empty((len(self._probe), self.encoder_.width))
        for rows, batch in self.scoring_batches(Examples(self.inputs(self._probe))):
            vectors[rows] = self.pooled(batch).cpu()
        mean = vectors.mean(0)
        fitted = logistic_regression(vectors - mean, labels(self._probe).to_numpy(), strength=0.1)
        head = {"weight": fitted.coef_, "bias": fitted.intercept_ - fitted.coef_ @ mean}
        self.output[1].load_state_dict({name: torch.tensor(head[name]) for name in head})

    def pooled(self, batch: Batch) -> torch.Tensor:
        with torch.autocast(batch["mask"].device.type, torch.bfloat16, enabled=self._half):
            return super().pooled(batch).float()

    def loss(self, batch: Batch) -> torch.Tensor:
        # They sum to 0, or together they would drift and leave sincere corpora nothing to teach.
        biases = _BIAS_PACE * (self.biases[0] - self.biases[0].mean())
        logits = self.logits(batch).float() + nn.functional.pad(biases, (1, 0))[batch["bias"]]
        return nn.functional.binary_cross_entropy_with_logits(logits, batch["label"])

    def fit(self, posts: pd.DataFrame) -> Self:
        self.adapters_ = {}
        return super().fit(posts)

    def tune(self, posts: pd.DataFrame) -> None:
        posts = posts.reindex(columns=[*SCHEMA, "uniform", "corpus"])
        training = posts[posts["split"] == "train"]
        shares = labels(training).groupby(training["corpus"]).mean()
        self._shares = shares[shares.between(0, 1, inclusive="neither")]
        self._probe = training.sample(min(self.probe_posts, len(training)), random_state=self.seed)
        super().tune(posts)
        self.adapters_, self._half = adapters.learned(self.transformer), False
        del self.transformer, self.layers_
        self.forget_encoder()  # from here on it is the one that loading gives

    def score(self, posts: pd.DataFrame) -> np.ndarray:
        return self.scores_and_vectors(posts)[0]

    def scores_and_vectors(self, posts: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Each post's score, and the mean of the vectors that the head read for it."""
        read, vectors = self._read(posts["uniform"])
        means = pd.DataFrame(vectors).groupby(read["post"]).mean().to_numpy()
        return sigmoid(pooled_log_odds(read, self.length_lift)), means

    def telling_passage(self, post: pd.DataFrame) -> str | None:
        """The passage of one long post that scores highest."""
        read = self._read(post["uniform"])[0]
        return read["text"][read["log_odds"].argmax()] if len(read) > 1 else None

    def _read(self, texts: pd.Series) -> tuple[pd.DataFrame, np.ndarray]:
        """The `post`, `text`, `tokens` and `log_odds` of each passage, and its vector."""
        most = self.max_tokens - self.tokens_.markers()
        parts = [
            (post, part)
            for post, text in enumerate(texts)
            for part in passages(text, self.tokens_.starts(text), most)
        ]
        read = pd.DataFrame(parts, columns=["post", "text"])
        rows, distinct = pd.factorize(read["text"])
        inputs = self.tokens_.inputs(distinct, self.max_tokens)
        vectors, tokens = self.vectors(inputs)[rows], np.array(inputs["own_length"], int)[rows]
        return read.assign(tokens=tokens, log_odds=self.log_odds(vectors)), vectors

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
