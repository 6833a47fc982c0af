"""BERT-FCL: a linear layer on a frozen encoder's [CLS] vector."""

from typing import Any

import pandas as pd

from sarcflow.batches import Batch
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.network import Network
from sarcflow.step import Needs


class BertFcl(Network):
    def needs(self) -> Needs:
        return {"encodings": {}}

    def inputs(self, posts: pd.DataFrame) -> dict[str, Any]:
        return {"encoding": posts["encoding"]}

    def build(self) -> None:
        self.output = nn.Linear(self.upstream["encodings"].width(), 1)

    def logits(self, batch: Batch) -> torch.Tensor:
        return self.output(batch["encoding"]).squeeze(1)
