"""The classifiers of format-1 detectors: scikit-learn's objects, which skops wrote to a zip.

They are read as the JSON and arrays that they are, since a later scikit-learn cannot rebuild them.
"""

import io
import json
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from zipfile import ZipFile

import numpy as np

from sarcflow.models.twitter.fitted import Fitted, Linear, Neighbours, Trees


def read_skops(path: Path) -> Fitted:
    with ZipFile(path) as archive:
        stored = _value(json.loads(archive.read("schema.json")), archive)
    if not hasattr(stored, "steps"):
        trees = getattr(stored, "estimators_", [stored])
        return Trees.of((_tree(each.tree_) for each in trees), stored.classes_)
    *scalers, model = (step for _, step in stored.steps)
    if hasattr(model, "coef_"):
        return Linear.of(scalers, model)
    held = vars(model)
    return Neighbours.of(scalers[0], held["_fit_X"], model.classes_[held["_y"]], model.n_neighbors)


def _tree(tree: Any) -> SimpleNamespace:
    return SimpleNamespace(
        children_left=tree.nodes["left_child"],
        children_right=tree.nodes["right_child"],
        feature=tree.nodes["feature"],
        threshold=tree.nodes["threshold"],
        value=tree.values,
    )


def _value(node: dict[str, Any], archive: ZipFile) -> Any:
    """What a node of the schema holds. An object is only its attributes, so no code runs."""
    from scipy.sparse import load_npz

    match node["__loader__"]:
        case "JsonNode":
            return json.loads(node["content"])
        case "NdArrayNode":
            return np.load(io.BytesIO(archive.read(node["file"])), allow_pickle=False)
        case "SparseMatrixNode":
            return load_npz(io.BytesIO(archive.read(node["file"])))
        case "ListNode" | "TupleNode":
            return [_value(item, archive) for item in node["content"]]
        case "DictNode":
            return {key: _value(item, archive) for key, item in node["content"].items()}
        case "ObjectNode" | "TreeNode":
            return SimpleNamespace(**_value(node["content"], archive))
    raise ValueError(f"{archive.filename} holds something other than a classifier")
