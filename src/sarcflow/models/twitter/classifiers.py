"""Weka's five classifiers, as nearly as scikit-learn has them."""

import math
import warnings
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import numpy as np
import pandas as pd
from pydantic import Field

from sarcflow.errors import SarcflowError
from sarcflow.models.twitter.pruning import tuned_alpha
from sarcflow.settings import Count, NonNegative, Positive, Settings

Kind = Literal["svm", "lr", "knn", "dt", "rf"]
KINDS: tuple[Kind, ...] = get_args(Kind)
# Scores for the same posts, by the name of a feature set and of a classifier.
Cells = dict[tuple[str, str], np.ndarray]

# All that a saved classifier may hold, beyond the types that skops trusts by itself.
_TRUSTED = ["scipy.sparse._csr.csr_array", "sklearn.tree._tree.Tree"]


class Classifiers(Settings):
    svm_c: Positive
    lr_c: Positive
    neighbours: Count
    leaf_posts: Count  # the fewest in a leaf of the decision tree
    leaf_bits: Annotated[list[NonNegative], Field(min_length=1)]  # strengths of pruning to try
    trees: Count

    def fit(self, kind: Kind, features: Any, labels: pd.Series, seed: int) -> Any:
        """A classifier fitted to a table or a sparse matrix, for `scores` to use."""
        from sklearn.exceptions import ConvergenceWarning

        matrix, truth = _matrix(features), labels.to_numpy(int)
        with warnings.catch_warnings():
            # Where the classes overlap, liblinear ends at its limit with the boundary settled.
            warnings.filterwarnings("ignore", "Liblinear", ConvergenceWarning)
            return self._build(kind, matrix, truth, seed).fit(matrix, truth)

    def _build(self, kind: Kind, matrix: Any, labels: np.ndarray, seed: int) -> Any:
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.linear_model import LogisticRegression
        from sklearn.neighbors import KNeighborsClassifier
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, StandardScaler
        from sklearn.svm import LinearSVC
        from sklearn.tree import DecisionTreeClassifier

        posts, columns = matrix.shape
        dense = isinstance(matrix, np.ndarray)
        to_unit = MinMaxScaler() if dense else MaxAbsScaler()  # the same, on weights from 0
        match kind:
            case "svm":
                svm = LinearSVC(loss="hinge", C=self.svm_c, random_state=seed)
                # Centring moves only the intercept, and liblinear ends five times sooner for it.
                return make_pipeline(to_unit, StandardScaler(with_mean=dense, with_std=False), svm)
            case "lr":
                logistic = LogisticRegression(C=self.lr_c, max_iter=10_000)
                return make_pipeline(StandardScaler(with_mean=dense), logistic)
            case "knn":
                knn = KNeighborsClassifier(min(self.neighbours, posts), algorithm="brute")
                return make_pipeline(to_unit, knn)
            case "dt":
                tree = DecisionTreeClassifier(
                    criterion="entropy", min_samples_leaf=self.leaf_posts, random_state=seed
                )
                return tree.set_params(ccp_alpha=tuned_alpha(tree, matrix, labels, self.leaf_bits))
            case "rf":
                return RandomForestClassifier(
                    self.trees,
                    criterion="entropy",
                    max_features=int(math.log2(columns)) + 1,
                    random_state=seed,
                )


def scores(classifier: Any, features: Any) -> np.ndarray:
    """From 0 to 1, and above a half where it says sarcastic. The SVM's are no probabilities."""
    from scipy.special import expit
    from sklearn import config_context

    if not features.shape[0]:
        return np.empty(0)
    if hasattr(classifier, "predict_proba"):
        with config_context(working_memory=32):  # MB of distances at a time; the default takes 2 GB
            return classifier.predict_proba(_matrix(features))[:, 1]
    return expit(classifier.decision_function(_matrix(features)))


def _matrix(features: Any) -> Any:
    return features.to_numpy(float) if isinstance(features, pd.DataFrame) else features


def write_classifier(classifier: Any, path: Path) -> None:
    import zipfile

    import skops.io

    skops.io.dump(classifier, path, compression=zipfile.ZIP_DEFLATED, compresslevel=1)


def read_classifier(path: Path) -> Any:
    import skops.io
    from skops.io.exceptions import UntrustedTypesFoundException

    try:
        return skops.io.load(path, trusted=_TRUSTED)
    except UntrustedTypesFoundException:
        raise SarcflowError(
            f"{path} holds something other than a classifier, so it was not opened: train anew."
        ) from None
