"""BERT-FCL, fine-tuned: a linear layer on the [CLS] vector, trained together with the encoder."""

import pandas as pd

from sarcflow.embed.tokens import Inputs
from sarcflow.models.neural.pretrained import PretrainedNetwork


class BertFclFinetuned(PretrainedNetwork):
    def inputs(self, posts: pd.DataFrame) -> Inputs:
        return self.first_tokens(posts["text"])
