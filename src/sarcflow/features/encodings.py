"""A frozen encoder's vector for each text, computed once for every epoch and seed."""

import shutil
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from tqdm import tqdm

from sarcflow.batches import Device, Examples, Threads, choose_device, needs_of, repeatable
from sarcflow.embed.encoder import Encoder
from sarcflow.files import read_json, write_json
from sarcflow.lazy import torch
from sarcflow.settings import Count
from sarcflow.step import Needs, Step


class Encodings(Step):
    """Adds `encoding`, the [CLS] vector."""

    encoder: str
    device: Device
    threads: Threads
    max_tokens: Count

    def __post_init__(self) -> None:
        self._saved: Path | None = None

    def needs(self) -> Needs:
        return {"clean": {}}

    @cached_property
    def encoder_(self) -> Encoder:
        """Opened when first used, since training a head on stored encodings never needs it."""
        return Encoder(self._saved or self.encoder, saved=bool(self._saved))

    def fit(self, posts: pd.DataFrame) -> Self:
        self.encoder_.check_fits(self.max_tokens, "steps.encodings.max_tokens")
        return self

    def width(self) -> int:
        return read_json(self._saved / "width.json") if self._saved else self.encoder_.width

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        rows, texts = pd.factorize(posts["text"])
        examples = Examples({"token_ids": self.encoder_.token_ids(texts, self.max_tokens)})
        device = choose_device(self.device)
        self.encoder_.network.to(device).eval()
        vectors = np.empty((len(texts), self.encoder_.width), np.float32)
        with repeatable(self.threads), torch.inference_mode():
            for batch in tqdm(
                examples.by_length(device), "encoding", leave=False, delay=2, disable=None
            ):
                vectors[batch] = self.encoder_.first_vector(examples.batch(batch, device)).cpu()
        return pd.DataFrame({"encoding": list(vectors[rows])}, index=posts.index)

    def save(self, folder: Path) -> None:
        if self._saved:
            shutil.copytree(self._saved, folder / "encoder")
        else:
            self.encoder_.save(folder / "encoder")
            write_json(folder / "encoder" / "width.json", self.width())

    def load(self, folder: Path) -> Self:
        self._saved = folder.absolute() / "encoder"
        return self

    def resources(self) -> dict[str, int]:
        return needs_of(self.device, self.threads, mem_mb=2500)
