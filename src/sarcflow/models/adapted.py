"""The starters' model: a pretrained encoder that stays as it is, with adapters and a head."""

from __future__ import annotations

import hashlib
import logging
import os
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import platformdirs
from safetensors.numpy import load_file, save

from sarcflow.batches import Batch
from sarcflow.embed import compiled
from sarcflow.embed.passages import passages, pooled_log_odds
from sarcflow.embed.tokens import Inputs
from sarcflow.evaluation.logistic import sigmoid
from sarcflow.files import atomic
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.adapting import AdaptingNetwork
from sarcflow.posts import SCHEMA, labels
from sarcflow.settings import NonNegative
from sarcflow.step import Needs

log = logging.getLogger(__name__)

_ADAPTERS = "adapters.safetensors"
_BIAS_PACE = 10  # a corpus's bias has further to go than any weight
_TEACHERS_SHARE = 0.6  # of the loss


class Adapted(AdaptingNetwork):
    """It reads a long post in passages.

    Where `corpus` tells corpora apart, each has a bias of its own while training, so that the
    encoder gains nothing by recognising one. Where `taught` holds a teacher's scores, it learns
    those beside the labels.
    """

    length_lift: NonNegative = 0.5  # added to a long post's log-odds as its length doubles

    def needs(self) -> Needs:
        return {"uniform": {}}

    @property
    def is_format_1(self) -> bool:
        return False

    def inputs(self, posts: pd.DataFrame) -> Inputs:
        bias = self._shares.index.get_indexer(posts["corpus"]) + 1  # 0 stands for none
        taught = posts["taught"].to_numpy(float)
        return self._openings(posts) | {"bias": list(bias), "taught": list(taught)}

    def _openings(self, posts: pd.DataFrame) -> Inputs:
        return self.tokens_.inputs(posts["uniform"], self.max_tokens)

    def lesson(self, posts: pd.DataFrame) -> np.ndarray:
        """For a student: the score of as much of each post as training reads."""
        rows, texts = pd.factorize(posts["uniform"])
        openings = self._openings(pd.DataFrame({"uniform": texts}))
        return sigmoid(self.log_odds(self.vectors(openings)))[rows]

    def build(self) -> None:
        super().build()
        log_odds = np.log(self._shares / (1 - self._shares)).to_numpy("float32")
        self.biases = nn.ParameterList([torch.tensor(log_odds) / _BIAS_PACE])

    def loss(self, batch: Batch) -> torch.Tensor:
        # They sum to 0, or together they would drift and leave sincere corpora nothing to teach.
        biases = _BIAS_PACE * (self.biases[0] - self.biases[0].mean())
        logits, error = self.logits(batch).float(), nn.functional.binary_cross_entropy_with_logits
        loss = error(logits + nn.functional.pad(biases, (1, 0))[batch["bias"]], batch["label"])
        if batch["taught"].isnan().any():
            return loss
        return loss.lerp(error(logits, batch["taught"]), _TEACHERS_SHARE)

    def tune(self, posts: pd.DataFrame) -> None:
        posts = posts.reindex(columns=[*SCHEMA, "uniform", "corpus", "taught"])
        training = posts[posts["split"] == "train"]
        shares = labels(training).groupby(training["corpus"]).mean()
        self._shares = shares[shares.between(0, 1, inclusive="neither")]
        super().tune(posts)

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
            self._compile_once(folder)
        return folder

    def _compile_once(self, folder: Path) -> None:
        """Jobs that start together wait for the first, since each would take gigabytes."""
        from filelock import FileLock

        with FileLock(folder.with_suffix(".lock")):
            if folder.exists():
                return
            log.info(f"Preparing {self.encoder} in {folder}. This is done once.")
            from sarcflow.embed.export import export

            with atomic(folder) as draft:
                draft.mkdir()
                export(self.encoder_, draft)
            del self.encoder_

    def save_encoder(self, folder: Path) -> None:
        (folder / _ADAPTERS).write_bytes(save(self.adapters_))

    def load(self, folder: Path) -> Self:
        self.adapters_ = load_file(folder / _ADAPTERS)
        return super().load(folder)
