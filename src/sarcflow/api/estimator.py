"""Any of sarcflow's models as a scikit-learn classifier."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d

from sarcflow.api.predictor import load
from sarcflow.api.training import train
from sarcflow.errors import SarcflowError
from sarcflow.ingest.columns import Columns
from sarcflow.ingest.values import YES, spelling

_LEARNED_FROM = ["text", "author", "forum", "parent", "thread"]


class SarcasmClassifier(ClassifierMixin, BaseEstimator):
    """Takes texts, or a DataFrame with a text column and any of author, forum and parent.

    `model`, `start`, `settings` and `params` are those of `sarcflow.train`, and `detector_` is what
    that returns. `columns` says which column is which, as in `{"text_column": "Review"}`.

    As in `evaluate`, only the score counts, so that a mark such as #sarcasm earns nothing.
    """

    def __init__(
        self,
        model: str | None = None,
        *,
        start: str | os.PathLike[str] | None = None,
        settings: Mapping[str, Any] | None = None,
        params: str | os.PathLike[str] | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> None:
        self.model = model
        self.start = start
        self.settings = settings
        self.params = params
        self.columns = columns

    def fit(self, X: Any, y: Any) -> Self:
        posts = self._posts(X)
        y = column_or_1d(y, warn=True)
        if len(found := pd.unique(y)) != 2 or pd.isna(found).any():
            raise SarcflowError(f"y must hold two classes and no gaps, but has {found[:5]}.")
        classes, numbers = np.unique(y, return_inverse=True)
        if len(numbers) != len(posts):
            raise SarcflowError(f"X has {len(posts):,} posts, but y has {len(numbers):,} labels.")
        sarcastic = _sarcastic_class(classes)
        labelled = posts[_LEARNED_FROM].assign(label=(numbers == sarcastic).astype(int))
        self.detector_ = train(
            labelled, model=self.model, start=self.start, settings=self.settings, params=self.params
        )
        self.classes_, self._sarcastic = classes, sarcastic
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """A column for each of `classes_`."""
        check_is_fitted(self)
        scores = self.detector_.detector.score(self._posts(X))
        return np.column_stack([1 - scores, scores] if self._sarcastic else [scores, 1 - scores])

    def predict(self, X: Any) -> np.ndarray:
        """Sarcastic from the detector's own threshold, which need not be 0.5."""
        check_is_fitted(self)
        detector, posts = self.detector_.detector, self._posts(X)
        flagged = detector.score(posts) >= detector.thresholds(posts)
        return self.classes_[np.where(flagged, self._sarcastic, 1 - self._sarcastic)]

    def _posts(self, X: Any) -> pd.DataFrame:
        if not isinstance(X, pd.DataFrame):
            texts = np.asarray(X, object)
            if texts.ndim == 0 or texts.shape[1:] not in ((), (1,)):
                raise SarcflowError(
                    "X must be a list of texts, one column of them, or a DataFrame."
                )
            X = pd.DataFrame({"text": texts.ravel()})
        return Columns.checked({**(self.columns or {}), "ignore_labels": True}, "").to_posts(X, "X")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.classifier_tags.multi_class = False
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """The detector goes as the files that it saves, since not all its parts can be pickled."""
        state = {name: value for name, value in super().__getstate__().items() if name != "_folder"}
        if "detector_" in state:
            with tempfile.TemporaryDirectory() as scratch:
                self.detector_.detector.save(folder := Path(scratch, "detector"))
                files = filter(Path.is_file, folder.rglob("*"))
                state["detector_"] = {
                    f.relative_to(folder).as_posix(): f.read_bytes() for f in files
                }
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "detector_" in state:
            self._folder = tempfile.TemporaryDirectory()  # kept, as a model may read it when used
            for name, content in state["detector_"].items():
                (file := Path(self._folder.name, name)).parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
            self.detector_ = load(self._folder.name)


def _sarcastic_class(classes: np.ndarray) -> int:
    """The second, as scikit-learn has it, unless the first is a word such as `sarcastic`."""
    return 0 if isinstance(classes[0], str) and spelling(classes[0]) in YES else 1
