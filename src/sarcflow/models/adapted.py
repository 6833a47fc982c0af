"""The starters' model: a pretrained encoder that stays as it is, with adapters and a head."""

import hashlib
import logging
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import platformdirs
from pydantic import NonNegativeInt
from safetensors.numpy import load_file, save

from sarcflow.batches import Batch
from sarcflow.embed import compiled
from sarcflow.embed.passages import passages, pooled_log_odds
from sarcflow.embed.tokens import Inputs
from sarcflow.evaluation.logistic import fit_logistic, sigmoid
from sarcflow.files import atomic
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.adapting import AdaptingNetwork
from sarcflow.posts import SCHEMA, labels
from sarcflow.preprocess.uniform import uniform
from sarcflow.settings import NonNegative
from sarcflow.step import Needs

log = logging.getLogger(__name__)

_ADAPTERS, _CORRECTION = "adapters.safetensors", "correction.safetensors"
_PUNCTUATION = re.compile(r"[^\w\s@']")  # pandas' own \w would not match an accented letter
_BIAS_PACE = 10  # a corpus's bias has further to go than any weight
_TEACHERS_SHARE = 0.6  # of the loss


class Adapted(AdaptingNetwork):
    """It reads a long post in passages.

    Where `corpus` tells corpora apart, each has a bias of its own while training, so that the
    encoder gains nothing by recognising one. Where `taught` holds a teacher's scores, it learns
    those beside the labels.
    """

    length_lift: NonNegative = 0.5  # added to a long post's log-odds as its length doubles
    correction_posts: NonNegativeInt = 3000  # of each kind; see `correct`

    def needs(self) -> Needs:
        return {"uniform": {}}

    @property
    def is_format_1(self) -> bool:
        return False

    def inputs(self, posts: pd.DataFrame) -> Inputs:
        bias = self._shares.index.get_indexer(posts["corpus"]) + 1  # 0 stands for none
        taught = posts["taught"].to_numpy(float)
        return self._openings(posts["uniform"]) | {"bias": list(bias), "taught": list(taught)}

    def _openings(self, texts: Iterable[str]) -> Inputs:
        return self.tokens_.inputs(texts, self.max_tokens)

    def lesson(self, texts: pd.Series) -> np.ndarray:
        """For a student: the score of as much of each text as training reads, uncorrected."""
        rows, distinct = pd.factorize(texts)
        return sigmoid(self.log_odds(self.vectors(self._openings(distinct))))[rows]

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
        self.correct(training)

    def correct(self, training: pd.DataFrame) -> None:
        """Unlearn that praise with no punctuation is sarcasm, as a corpus stripped of it teaches.

        A second linear head is added to the first. It gives the sincere corpora's posts their own
        scores back once they too are stripped, and leaves the other corpora's as they are.
        """
        self.correction_ = np.zeros(self.head_["1.weight"].size + 1)
        posts = training.drop_duplicates("uniform").sample(frac=1, random_state=self.seed)
        is_sincere = posts["corpus"].notna() & ~posts["corpus"].isin(self._shares.index)
        is_sincere &= labels(posts) == 0
        sincere, others = (
            posts["uniform"][rows][: self.correction_posts] for rows in (is_sincere, ~is_sincere)
        )
        if sincere.empty or others.empty:
            return
        stripped = [uniform(_PUNCTUATION.sub(" ", text)) for text in sincere]
        vectors = self.vectors(self._openings([*stripped, *others]))
        before, mean = self.log_odds(vectors), vectors.mean(0, float)
        wanted = np.r_[self.lesson(sincere), sigmoid(before[len(sincere) :])]
        features = np.c_[vectors - mean, np.ones(len(vectors))]
        penalties = np.r_[np.full(len(mean), vectors.var(0).sum()), 0.01]  # whatever their scale
        self.correction_ = fit_logistic(features, wanted, np.ones(len(wanted)), before, penalties)
        self.correction_[-1] -= mean @ self.correction_[:-1]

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
        inputs = self._openings(distinct)
        vectors, tokens = self.vectors(inputs)[rows], np.array(inputs["own_length"], int)[rows]
        added = (vectors * self.correction_[:-1]).sum(1) + self.correction_[-1]
        return read.assign(tokens=tokens, log_odds=self.log_odds(vectors) + added), vectors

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
        (folder / _CORRECTION).write_bytes(save({"correction": self.correction_}))

    def load(self, folder: Path) -> Self:
        self.adapters_ = load_file(folder / _ADAPTERS)
        self.correction_ = load_file(folder / _CORRECTION)["correction"]
        return super().load(folder)
