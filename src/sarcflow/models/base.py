"""The interface of a model: the last step of a chain."""

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd

from sarcflow.evaluation.metrics import threshold_flagging
from sarcflow.settings import Seed
from sarcflow.step import Needs, Step

if TYPE_CHECKING:
    from sarcflow.models.start import Start


class Model(Step):
    """A step that gives each post a score from 0 (sincere) to 1 (sarcastic).

    `fit` is shown training and validation rows, told apart by `split`: it learns from the first
    and makes its choices on the second.
    """

    learns_from: ClassVar[tuple[str, ...]] = ("train", "validation")
    # Whether the validation rows' labels also fit its weights, beyond making its choices.
    fits_validation: ClassVar[bool] = False

    seed: Seed
    first_seed_only: bool = False  # for models that are costly to train, or have no randomness

    def __post_init__(self) -> None:
        # A file in which a long `fit` may keep its progress, and from which it resumes.
        self.checkpoint: Path | None = None
        self.earlier_seconds = 0.0  # what the work that it resumed from had taken

    def needs(self) -> Needs:
        return {"clean": {}}

    def outside_data(self) -> Start | None:
        """The detector that its training starts from, if any."""
        return None

    def divided(self, posts: pd.DataFrame) -> pd.DataFrame:
        """`posts` with the rows that it will train and validate on. Test rows stay as they are."""
        return posts

    def score(self, posts: pd.DataFrame) -> np.ndarray:
        raise NotImplementedError

    def validation_scores(self, posts: pd.DataFrame) -> np.ndarray:
        """Scores for `posts`, the validation rows that `fit` was just shown, as for new posts.

        A model that goes on to learn from those rows returns scores that it made without them.
        One that `knows` authors or forums is asked again, with those columns emptied.
        """
        return self.score(posts)

    def test_scores(self, posts: pd.DataFrame) -> np.ndarray:
        """Scores for a table's held-out rows, which owe nothing to having met them elsewhere."""
        return self.score(posts)

    def knows(self, posts: pd.DataFrame) -> dict[str, np.ndarray]:
        """For `author` and `forum`, if it reads them, whether it has learned of each post's."""
        return {}

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame({"score": self.score(posts)}, index=posts.index, dtype="float64")

    def choose_threshold(self, labels: np.ndarray, scores: np.ndarray) -> float:
        """The score from which a post is called sarcastic, chosen on validation rows.

        It flags as many of them as are sarcastic. That is near the best macro F1 at any class
        balance, and far steadier than searching a few thousand rows for the best.
        """
        return threshold_flagging(labels.mean(), scores)
