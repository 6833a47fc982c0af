"""Weka's five classifiers, as nearly as scikit-learn has them."""

import math
import warnings
from typing import Annotated, Any, Literal, get_args

import numpy as np
import pandas as pd
from pydantic import Field

from sarcflow.evaluation.logistic import logistic_regression
from sarcflow.models.twitter.fitted import Fitted, Linear, Neighbours, Trees
from sarcflow.models.twitter.pruning import tuned_alpha
from sarcflow.settings import Count, NonNegative, Positive, Settings

Kind = Literal["svm", "lr", "knn", "dt", "rf"]
KINDS: tuple[Kind, ...] = get_args(Kind)
# Scores for the same posts, by the name of a feature set and of a classifier.
Cells = dict[tuple[str, str], np.ndarray]


class Classifiers(Settings):
    svm_c: Positive
    lr_c: Positive
    neighbours: Count
    leaf_posts: Count  # the fewest in a leaf of the decision tree
    leaf_bits: Annotated[list[NonNegative], Field(min_length=1)]  # strengths of pruning to try
    trees: Count
    tree_levels: Count | None = None  # see `rounded`; with none, a tree tries every cut

    def fit(self, kind: Kind, features: Any, labels: pd.Series, seed: int) -> Fitted:
        """A classifier fitted to a table or a sparse matrix, for `scores` to use."""
        from sklearn.preprocessing import StandardScaler

        matrix, truth = _matrix(features), labels.to_numpy(int)
        if kind in ("dt", "rf") and self.tree_levels and isinstance(matrix, np.ndarray):
            matrix = rounded(matrix, self.tree_levels)
        match kind:
            case "svm":
                return self._svm(matrix, truth, seed)
            case "lr":
                scaler = StandardScaler(with_mean=isinstance(matrix, np.ndarray))
                model = logistic_regression(scaler.fit_transform(matrix), truth, self.lr_c)
                return Linear.of([scaler], model)
            case "knn":
                scaler, voters = _to_unit(matrix), min(self.neighbours, len(truth))
                return Neighbours.of(scaler, scaler.fit_transform(matrix), truth, voters)
            case "dt":
                return self._tree(matrix, truth, seed)
            case "rf":
                return self._forest(matrix, truth, seed)

    def _svm(self, matrix: Any, labels: np.ndarray, seed: int) -> Linear:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        from sklearn.svm import LinearSVC

        # Centring moves only the intercept, and liblinear ends five times sooner for it.
        centre = StandardScaler(with_mean=isinstance(matrix, np.ndarray), with_std=False)
        scalers = _to_unit(matrix), centre
        svm = LinearSVC(loss="hinge", C=self.svm_c, random_state=seed)
        with warnings.catch_warnings():
            # Where the classes overlap, liblinear ends at its limit with the boundary settled.
            warnings.filterwarnings("ignore", "Liblinear", ConvergenceWarning)
            make_pipeline(*scalers, svm).fit(matrix, labels)
        return Linear.of(scalers, svm)

    def _tree(self, matrix: Any, labels: np.ndarray, seed: int) -> Trees:
        from sklearn.tree import DecisionTreeClassifier

        tree = DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=self.leaf_posts, random_state=seed
        )
        tree.set_params(ccp_alpha=tuned_alpha(tree, matrix, labels, self.leaf_bits))
        return Trees.of([tree.fit(matrix, labels).tree_], tree.classes_)

    def _forest(self, matrix: Any, labels: np.ndarray, seed: int) -> Trees:
        from sklearn.ensemble import RandomForestClassifier

        tried = int(math.log2(matrix.shape[1])) + 1
        forest = RandomForestClassifier(
            self.trees, criterion="entropy", max_features=tried, random_state=seed
        ).fit(matrix, labels)
        return Trees.of((tree.tree_ for tree in forest.estimators_), forest.classes_)


def scores(classifier: Fitted, features: Any) -> np.ndarray:
    """From 0 to 1, and above a half where it says sarcastic. The SVM's are no probabilities."""
    return classifier.scores(_matrix(features)) if features.shape[0] else np.empty(0)


def rounded(matrix: np.ndarray, levels: int) -> np.ndarray:
    """Each value moved to the nearest of its column's quantiles, so a tree has few cuts to try.

    A tree cuts midway between two levels, so new posts need no rounding.
    """
    columns = np.array(matrix, np.float32, order="F")
    shares = (np.arange(levels) + 0.5) / levels
    for column in columns.T:
        if len(distinct := np.unique(column)) > levels:
            # Those of the distinct values too, or a column that is nearly all 0 would be lost.
            found = [np.quantile(each, shares, method="nearest") for each in (column, distinct)]
            kept = np.unique(found if len(distinct) < len(column) / 2 else found[0])
            column[:] = kept[np.searchsorted((kept[:-1] + kept[1:]) / 2, column)]
    return columns


def _matrix(features: Any) -> Any:
    return features.to_numpy(float) if isinstance(features, pd.DataFrame) else features


def _to_unit(matrix: Any) -> Any:
    """A scaler to the range 0 to 1. The two do the same to weights that start from 0."""
    from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler

    return MinMaxScaler() if isinstance(matrix, np.ndarray) else MaxAbsScaler()
