"""The base of the models that tune a pretrained encoder."""

from __future__ import annotations

import shutil
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save

from sarcflow.batches import Batch, Examples, choose_device, count_threads, repeatable
from sarcflow.embed import compiled, tokens
from sarcflow.embed.encoder import Encoder
from sarcflow.embed.tokens import Inputs, Tokens
from sarcflow.evaluation.logistic import sigmoid
from sarcflow.files import read_json, write_json
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.network import Network
from sarcflow.settings import Count, Rate


class PretrainedNetwork(Network):
    """An encoder, and a linear head for the mean vector of a post's first `own_length` tokens.

    PyTorch trains it, and scores on a GPU. On a CPU its compiled copy scores, with no PyTorch.
    """

    encoder: str
    max_tokens: Count
    dropout: Rate

    def __post_init__(self) -> None:
        super().__post_init__()
        self._saved: Path | None = None

    @cached_property
    def encoder_(self) -> Encoder:
        return self.open_encoder()

    def open_encoder(self) -> Encoder:
        return (
            Encoder(self._saved / "encoder", saved=True) if self._saved else Encoder(self.encoder)
        )

    @cached_property
    def tokens_(self) -> Tokens:
        if self._saved and self._compiled:
            return Tokens.load(self.compiled_folder())
        return self.encoder_.tokens

    @property
    def is_format_1(self) -> bool:
        """Such a detector reads its posts, and scores them, as it did when it was saved."""
        return bool(self._saved and not (self._saved / "encoder" / tokens.FILE).exists())

    def longest_input(self) -> int:
        return self.max_tokens

    def build(self) -> None:
        self.transformer = self.encoder_.network
        self.output = nn.Sequential(nn.Dropout(self.dropout), nn.Linear(self.encoder_.width, 1))

    def attended(self, batch: Batch) -> torch.Tensor:
        """The tokens that the encoder may look at."""
        return batch["mask"]

    def pooled(self, batch: Batch) -> torch.Tensor:
        states = self.encoder_.states(batch["token_ids"], self.attended(batch), batch.get("types"))
        length = batch["own_length"].unsqueeze(1)
        return ((own_tokens(batch) / length).unsqueeze(1) @ states).squeeze(1)

    def logits(self, batch: Batch) -> torch.Tensor:
        return self.output(self.pooled(batch)).squeeze(1)

    def fit(self, posts: pd.DataFrame) -> Self:
        self._saved = None
        self.forget_encoder()  # a second fit starts from the pretrained weights again
        self.encoder_.check_fits(self.longest_input(), "max_tokens")
        self.tune(posts)
        return self

    def tune(self, posts: pd.DataFrame) -> None:
        super().fit(posts)
        self.head_ = {name: value.cpu().numpy() for name, value in self.output.state_dict().items()}

    def forget_encoder(self) -> None:
        for name in ("encoder_", "tokens_", "_compiled", "_scratch"):
            vars(self).pop(name, None)

    def score(self, posts: pd.DataFrame) -> np.ndarray:
        return sigmoid(self.log_odds(self.vectors(self.inputs(posts))))

    def log_odds(self, vectors: np.ndarray) -> np.ndarray:
        return (vectors * self.head_["1.weight"].astype(float)).sum(1) + self.head_["1.bias"]

    def vectors(self, inputs: Inputs) -> np.ndarray:
        """What the head reads, for each post."""
        if self._compiled:
            return self._compiled.vectors(inputs, count_threads(self.threads))
        examples, device = Examples(inputs), choose_device(self.device)
        self.encoder_.network.to(device).eval()
        vectors = np.empty((len(examples), self.encoder_.width), np.float32)
        with repeatable(self.threads), torch.no_grad():
            for rows in examples.by_length(device):
                vectors[rows] = self.pooled(examples.batch(rows, device)).cpu()
        return vectors

    @cached_property
    def _compiled(self) -> compiled.Compiled | None:
        if self.is_format_1 or not compiled.serves(self.device):
            return None
        folder = self.compiled_folder()
        return compiled.Compiled(folder) if (folder / compiled.FILE).exists() else None

    def compiled_folder(self) -> Path:
        """Where the compiled encoder and its tokenizer are, made now if need be."""
        return self._saved / "encoder" if self._saved else Path(self._scratch.name)

    @cached_property
    def _scratch(self) -> tempfile.TemporaryDirectory[str]:
        from sarcflow.embed.export import export

        scratch = tempfile.TemporaryDirectory()
        export(self.encoder_, Path(scratch.name))
        return scratch

    def save(self, folder: Path) -> None:
        self.save_encoder(folder)
        (folder / "weights.safetensors").write_bytes(save(self.head_))
        write_json(folder / "history.json", self.history_)

    def save_encoder(self, folder: Path) -> None:
        if not self._saved:
            self.encoder_.save(folder / "encoder")
        for file in self.compiled_folder().iterdir():
            (folder / "encoder").mkdir(exist_ok=True)
            shutil.copyfile(file, folder / "encoder" / file.name)

    def load(self, folder: Path) -> Self:
        self._saved = folder.absolute()
        self.head_ = load_file(folder / "weights.safetensors")
        self.history_ = read_json(folder / "history.json")
        return self

    def resources(self) -> dict[str, int]:
        return super().resources() | {"mem_mb": 5000}


def own_tokens(batch: Batch) -> torch.Tensor:
    positions = torch.arange(batch["mask"].shape[1], device=batch["mask"].device)
    return positions < batch["own_length"].unsqueeze(1)
