"""A starter that a model trains on from. What it learned may neither validate nor test that one."""

from typing import Self

import numpy as np
import pandas as pd

from sarcflow.batches import Device
from sarcflow.errors import SarcflowError
from sarcflow.evaluation.holdout import thread_positions
from sarcflow.models.adapted import Adapted
from sarcflow.models.detector import Detector
from sarcflow.models.shipped import folder_of
from sarcflow.posts import labels, thread_of

_MOST_TEST_POSTS = 0.05  # stock phrases recur in any two corpora, but more is one corpus
_INSTEAD = "Use best-unaided, which has no start."


class Start:
    def __init__(self, name: str, device: Device = "auto") -> None:
        self.name, self.detector = name, Detector.load(folder_of(name), device)
        if not isinstance(model := self.detector.model, Adapted):
            raise SarcflowError(
                f"{name} is no starter, so no model can start from it or be taught by it. Name a "
                "starter, or null."
            )
        self.model = model

    def on(self, encoder: str) -> Self:
        if self.model.encoder != encoder:
            raise SarcflowError(
                f"{self.name} fits only the encoder {self.model.encoder}, and not {encoder}. Name "
                "that encoder, or set the start to null."
            )
        return self

    def learned(self, posts: pd.DataFrame) -> np.ndarray:
        """Whether it learned each post's text, or a copy."""
        return self.detector.has_learned(posts)

    def check_test(self, test: pd.DataFrame) -> None:
        if (learned := self.learned(test)).mean() > _MOST_TEST_POSTS:
            raise SarcflowError(
                f"{self.name} was trained on {learned.sum():,} of the {len(test):,} posts that are "
                f"held out here, so they cannot test a model that starts from it. {_INSTEAD}"
            )


def validating_on(most: int, posts: pd.DataFrame, start: Start | None, seed: int) -> pd.DataFrame:
    """`posts` with at most about so many validation rows, all from threads new to `start`.

    The other validation rows are trained on. Where too few are left, training rows fill in.
    """
    usable = posts[posts["split"] != "test"]
    held = usable["split"] == "validation"
    learned = pd.Series(start.learned(usable) if start else False, usable.index)
    new = ~learned.groupby(thread_of(usable)).transform("any")
    parts = usable[new & held], usable[new & ~held]
    order = pd.concat(
        turn + thread_positions(rows, seed, "new validation") for turn, rows in enumerate(parts)
    )
    chosen = order.index[order.rank(method="min") <= min(most, held.sum())]
    if labels(posts.loc[chosen]).nunique() < 2:
        raise SarcflowError(
            f"Validation needs posts of both kinds, and {start.name} was trained on "
            f"{learned.sum():,} of these {len(usable):,}. {_INSTEAD}"
            if start and learned.any()
            else "Validation needs posts of both kinds: raise validation_posts."
        )
    split = posts["split"].mask(posts["split"] == "validation", "train")
    return posts.assign(split=split.mask(posts.index.isin(chosen), "validation"))
