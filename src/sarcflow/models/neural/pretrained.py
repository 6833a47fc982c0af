"""The base of the models that tune a pretrained encoder."""

from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save

from sarcflow.batches import Batch
from sarcflow.embed.reading import ReadsWithEncoder
from sarcflow.evaluation.logistic import sigmoid
from sarcflow.files import read_json, write_json
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.network import Network
from sarcflow.settings import Rate


class PretrainedNetwork(ReadsWithEncoder, Network):
    """An encoder, and a linear head for a post's vector."""

    dropout: Rate

    def longest_input(self) -> int:
        return self.max_tokens

    def build(self) -> None:
        self.transformer = self.encoder_.network
        self.output = nn.Sequential(nn.Dropout(self.dropout), nn.Linear(self.encoder_.width, 1))

    def tokens_at_once(self) -> float:
        """Each holds about a megabyte until the backward pass, and a CPU gains nothing by more."""
        return 1024 if self.device_.type == "cpu" else super().tokens_at_once()

    def word_tables(self) -> list[nn.Embedding]:
        table = self.transformer.get_input_embeddings()
        return [table] if isinstance(table, nn.Embedding) and table.weight.requires_grad else []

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

    def score(self, posts: pd.DataFrame) -> np.ndarray:
        return sigmoid(self.log_odds(self.vectors(self.inputs(posts))))

    def log_odds(self, vectors: np.ndarray) -> np.ndarray:
        return (vectors * self.head_["1.weight"].astype(float)).sum(1) + self.head_["1.bias"]

    def save(self, folder: Path) -> None:
        self.save_encoder(folder)
        (folder / "weights.safetensors").write_bytes(save(self.head_))
        write_json(folder / "history.json", self.history_)

    def load(self, folder: Path) -> Self:
        self.head_ = load_file(folder / "weights.safetensors")
        self.history_ = read_json(folder / "history.json")
        return super().load(folder)

    def resources(self) -> dict[str, int]:
        return super().resources() | {"mem_mb": 5000}
