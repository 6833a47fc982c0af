"""A fitted classifier as plain arrays, which mean the same whatever scikit-learn's version."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from safetensors.numpy import load_file, save_file

_LEAF = -1
_ROWS_AT_ONCE = 1024  # which go down the trees as a dense matrix


class Linear(NamedTuple):
    """Logistic regression, or an SVM whose margin goes through the same curve."""

    weights: np.ndarray
    intercept: np.ndarray

    @classmethod
    def of(cls, scalers: Sequence[Any], model: Any) -> Self:
        scale, shift = _scaling(scalers, model.coef_.shape[1])
        return cls(model.coef_[0] * scale, model.coef_ @ shift + model.intercept_)

    def scores(self, matrix: Any) -> np.ndarray:
        from scipy.special import expit

        return expit(matrix @ self.weights + self.intercept)


class Neighbours(NamedTuple):
    """The training posts, scaled, as the three arrays of a CSR matrix."""

    scale: np.ndarray
    shift: np.ndarray
    values: np.ndarray
    columns: np.ndarray
    starts: np.ndarray
    labels: np.ndarray
    voters: np.ndarray

    @classmethod
    def of(cls, scaler: Any, scaled: Any, labels: np.ndarray, voters: int) -> Self:
        from scipy.sparse import csr_array

        rows = csr_array(scaled)
        scaling = _scaling([scaler], rows.shape[1])
        return cls(*scaling, rows.data, rows.indices, rows.indptr, labels, np.array([voters]))

    def scores(self, matrix: Any) -> np.ndarray:
        from scipy.sparse import csr_array
        from sklearn import config_context
        from sklearn.neighbors import NearestNeighbors

        shape = len(self.labels), len(self.scale)
        points = csr_array((self.values, self.columns, self.starts), shape)
        if isinstance(matrix, np.ndarray):
            points, matrix = points.toarray(), matrix * self.scale + self.shift
        else:
            matrix = csr_array(matrix * self.scale)
        search = NearestNeighbors(n_neighbors=self.voters.item(), algorithm="brute").fit(points)
        with config_context(working_memory=32):  # MB of distances at a time; the default takes 2 GB
            return self.labels[search.kneighbors(matrix, return_distance=False)].mean(axis=1)


class Trees(NamedTuple):
    """The nodes of one or more decision trees, end to end."""

    roots: np.ndarray
    left: np.ndarray  # where a post goes whose `feature` is at most `threshold`
    right: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    sarcastic: np.ndarray  # the share of the node's training posts

    @classmethod
    def of(cls, trees: Iterable[Any], classes: np.ndarray) -> Self:
        parts, root = [], 0
        for tree in trees:
            children = np.array([tree.children_left, tree.children_right], np.int32)
            left, right = np.where(children == _LEAF, _LEAF, children + root)
            sarcastic = tree.value[:, 0] @ classes / tree.value[:, 0].sum(axis=1)
            feature = tree.feature.astype(np.int32)
            parts.append(([root], left, right, feature, tree.threshold, sarcastic))
            root += len(left)
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def scores(self, matrix: Any) -> np.ndarray:
        starts = range(0, matrix.shape[0], _ROWS_AT_ONCE)
        return np.concatenate([self._vote(matrix[at : at + _ROWS_AT_ONCE]) for at in starts])

    def _vote(self, matrix: Any) -> np.ndarray:
        matrix = matrix.astype(np.float32)  # as the trees were grown
        dense = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
        nodes = np.repeat(self.roots, len(dense))  # where each post stands in each tree
        moving = np.arange(len(nodes))
        while len(moving := moving[self.left[nodes[moving]] != _LEAF]):
            at = nodes[moving]
            is_low = dense[moving % len(dense), self.feature[at]] <= self.threshold[at]
            nodes[moving] = np.where(is_low, self.left[at], self.right[at])
        return self.sarcastic[nodes].reshape(len(self.roots), -1).mean(axis=0)


Fitted = Linear | Neighbours | Trees


def write_classifier(classifier: Fitted, path: Path) -> None:
    arrays = classifier._asdict()
    save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, path)


def read_classifier(path: Path) -> Fitted:
    arrays = load_file(path)
    kinds = {frozenset(kind._fields): kind for kind in (Linear, Neighbours, Trees)}
    return kinds[frozenset(arrays)](**arrays)


def _scaling(scalers: Sequence[Any], columns: int) -> tuple[np.ndarray, np.ndarray]:
    """The `scale` and `shift` by which `x * scale + shift` does what these fitted scalers do."""
    scale, shift = np.ones(columns), np.zeros(columns)
    for scaler in scalers:
        if hasattr(scaler, "min_"):  # a MinMaxScaler multiplies, and the others divide
            scale, shift = scale * scaler.scale_, shift * scaler.scale_ + scaler.min_
            continue
        if getattr(scaler, "with_mean", False):
            shift = shift - scaler.mean_
        if scaler.scale_ is not None:
            scale, shift = scale / scaler.scale_, shift / scaler.scale_
    return scale, shift
