"""Tuning a decision tree's cost-complexity pruning, with one trial tree for every strength."""

from typing import Any

import numpy as np


def tuned_alpha(tree: Any, matrix: Any, labels: np.ndarray, leaf_bits: list[float]) -> float:
    """The `ccp_alpha` for these training posts: a tree grows on a quarter, and the rest judge it.

    A strength is the entropy that a leaf must save over all its posts. Unlike alpha, that carries
    over from the quarter to the whole.
    """
    shuffled = np.random.default_rng(tree.random_state).permutation(len(labels))
    grown_on, judges = np.split(shuffled, [-(-len(labels) // 4)])
    tree.fit(matrix[grown_on], labels[grown_on])
    errors = errors_when_pruned(tree, matrix[judges], labels[judges], leaf_bits)
    return leaf_bits[errors.argmin()] / len(labels)


def errors_when_pruned(
    tree: Any, matrix: Any, labels: np.ndarray, leaf_bits: list[float]
) -> np.ndarray:
    """How many of these posts a fitted tree would get wrong if it were pruned at each strength."""
    nodes, reached = tree.tree_, tree.decision_path(matrix)
    verdicts = tree.classes_[nodes.value[:, 0].argmax(1)]
    wrong = np.where(verdicts, (1 - labels) @ reached, labels @ reached)
    # Both start as they would be if the node were a leaf, with a column for each strength.
    errors = np.tile(wrong[:, None], len(leaf_bits))
    costs = (nodes.impurity * nodes.n_node_samples)[:, None] + leaf_bits
    for node in np.flatnonzero(nodes.children_left > 0)[::-1]:  # children come after their parent
        children = [nodes.children_left[node], nodes.children_right[node]]
        stays = costs[children].sum(0) < costs[node]
        for table in (costs, errors):
            table[node, stays] = table[children].sum(0)[stays]
    return errors[0]
