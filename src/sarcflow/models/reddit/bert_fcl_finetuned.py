"""BERT-FCL, fine-tuned: a linear layer on the [CLS] vector, trained together with the encoder."""

from __future__ import annotations

from typing import Any

import pandas as pd

from sarcflow.batches import Batch
from sarcflow.lazy import torch
from sarcflow.models.neural.pretrained import PretrainedNetwork


class BertFclFinetuned(PretrainedNetwork):
    def inputs(self, posts: pd.DataFrame) -> dict[str, Any]:
        return {"token_ids": self.encoder_.token_ids(posts["text"], self.max_tokens)}

    def logits(self, batch: Batch) -> torch.Tensor:
        return self.output(self.encoder_.first_vector(batch)).squeeze(1)
