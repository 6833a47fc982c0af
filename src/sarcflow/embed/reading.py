"""The one way from texts to an encoder's vectors, for every step that has an encoder."""

import shutil
import tempfile
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Self, cast

import numpy as np

from sarcflow.batches import (
    Batch,
    Device,
    Examples,
    Threads,
    choose_device,
    count_threads,
    repeatable,
)
from sarcflow.embed import compiled, tokens
from sarcflow.embed.encoder import Encoder
from sarcflow.embed.tokens import Inputs, Tokens
from sarcflow.lazy import torch
from sarcflow.settings import Count
from sarcflow.step import Step


class ReadsWithEncoder(Step):
    """A post's vector is the mean over its first `own_length` tokens.

    On a GPU, PyTorch computes it. On a CPU the encoder's compiled copy does, with no PyTorch.
    """

    encoder: str
    device: Device
    threads: Threads = 1
    max_tokens: Count

    _saved = cast("Path | None", None)  # the folder that it was loaded from

    @cached_property
    def encoder_(self) -> Encoder:
        return self.open_encoder()

    def open_encoder(self) -> Encoder:
        return (
            Encoder(self._saved / "encoder", saved=True) if self._saved else Encoder(self.encoder)
        )

    def forget_encoder(self) -> None:
        for name in ("encoder_", "tokens_", "_compiled", "_scratch"):
            vars(self).pop(name, None)

    @cached_property
    def tokens_(self) -> Tokens:
        if self._saved and self._compiled:
            return Tokens.load(self.compiled_folder())
        return self.encoder_.tokens

    @property
    def is_format_1(self) -> bool:
        """Such a detector reads its posts, and scores them, as it did when it was saved."""
        return bool(self._saved and not (self._saved / "encoder" / tokens.FILE).exists())

    def attended(self, batch: Batch) -> torch.Tensor:
        """The tokens that the encoder may look at."""
        return batch["mask"]

    def pooled(self, batch: Batch) -> torch.Tensor:
        states = self.encoder_.states(batch["token_ids"], self.attended(batch), batch.get("types"))
        length = batch["own_length"].unsqueeze(1)
        return ((own_tokens(batch) / length).unsqueeze(1) @ states).squeeze(1)

    def first_tokens(self, texts: Iterable[str]) -> Inputs:
        """Inputs whose vector is that of [CLS]."""
        inputs = self.tokens_.inputs(texts, self.max_tokens)
        return inputs | {"own_length": [1] * len(inputs["token_ids"])}

    def vectors(self, inputs: Inputs) -> np.ndarray:
        if self._compiled:
            return self._compiled.vectors(inputs, count_threads(self.threads))
        examples, device = Examples(inputs), choose_device(self.device)
        self.encoder_.network.to(device).eval()
        vectors = np.empty((len(examples), self.encoder_.width), np.float32)
        with repeatable(self.threads), torch.no_grad():
            for rows in compiled.progress(examples.by_length(device)):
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

    def save_encoder(self, folder: Path) -> None:
        if not self._saved:
            self.encoder_.save(folder / "encoder")
        for file in self.compiled_folder().iterdir():
            (folder / "encoder").mkdir(exist_ok=True)
            shutil.copyfile(file, folder / "encoder" / file.name)

    def load(self, folder: Path) -> Self:
        self._saved = folder.absolute()
        return self


def own_tokens(batch: Batch) -> torch.Tensor:
    positions = torch.arange(batch["mask"].shape[1], device=batch["mask"].device)
    return positions < batch["own_length"].unsqueeze(1)
