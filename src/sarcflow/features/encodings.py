"""A frozen encoder's vector for each text, computed once for every epoch and seed."""

from pathlib import Path
from typing import Self

import pandas as pd

from sarcflow.batches import needs_of
from sarcflow.embed.reading import ReadsWithEncoder
from sarcflow.files import read_json, write_json
from sarcflow.step import Needs


class Encodings(ReadsWithEncoder):
    """Adds `encoding`, the [CLS] vector."""

    def needs(self) -> Needs:
        return {"clean": {}}

    def fit(self, posts: pd.DataFrame) -> Self:
        self.encoder_.check_fits(self.max_tokens, "steps.encodings.max_tokens")
        return self

    def width(self) -> int:
        """Training a head on stored encodings does not open the encoder."""
        if self._saved:
            return read_json(self._saved / "encoder" / "width.json")
        return self.encoder_.width

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        rows, texts = pd.factorize(posts["text"])
        vectors = self.vectors(self.first_tokens(texts))
        return pd.DataFrame({"encoding": list(vectors[rows])}, index=posts.index)

    def save(self, folder: Path) -> None:
        self.save_encoder(folder)
        write_json(folder / "encoder" / "width.json", self.width())

    def resources(self) -> dict[str, int]:
        return needs_of(self.device, self.threads, mem_mb=2500)
