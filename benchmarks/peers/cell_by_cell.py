"""`FEATURES OUT`: one `cross_validate` for each cell of Tables 8 to 11, on all cores.

To give the same results, its estimator is made of sarcflow's parts, and meets the same folds. Its
trees are scikit-learn's as they come, with a decision tree's pruning tuned by a grid search.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from sklearn.base import BaseEstimator
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_validate
from sklearn.tree import DecisionTreeClassifier

from sarcflow.evaluation.folds import fold_numbers
from sarcflow.models.twitter.classifiers import KINDS, Classifiers
from sarcflow.models.twitter.fitted import Trees
from sarcflow.models.twitter.selection import SELECTIONS
from sarcflow.models.twitter.two_stage import TwoStage
from sarcflow.params import Params


class Searching(Classifiers):
    def _tree(self, matrix, labels, seed):
        tree = DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=self.leaf_posts, random_state=seed
        )
        shuffled = np.random.default_rng(seed).permutation(len(labels))
        quarter, rest = np.split(shuffled, [-(-len(labels) // 4)])
        grid = {"ccp_alpha": np.divide(self.leaf_bits, len(quarter))}
        search = GridSearchCV(tree, grid, cv=[(quarter, rest)], refit=False).fit(matrix, labels)
        tree.set_params(ccp_alpha=self.leaf_bits[search.best_index_] / len(labels))
        return Trees.of([tree.fit(matrix, labels).tree_], tree.classes_)


class Cell(BaseEstimator):
    def __init__(self, settings, features, kind):
        self.settings, self.features, self.kind = settings, features, kind

    def fit(self, posts, _):
        selection = self.features if self.features in SELECTIONS else None
        model = TwoStage(**self.settings | {"stage2": self.kind, "selection": selection})
        model.classifiers = Searching(**self.settings["classifiers"] | {"tree_levels": None})
        lexical = self.features == "lexical"
        self.model_ = model.fit_lexical(self.kind, posts) if lexical else model.fit(posts)
        return self

    def score(self, posts, labels):
        """How many are right, since folds differ in size."""
        scores = self.model_.score(posts["terms"] if self.features == "lexical" else posts)
        return ((scores > 0.5) == labels).sum()


params = Params.read(yaml.safe_load(Path("params.yaml").read_bytes()))
settings = params.model("two_stage", params.seeds[0]).settings()
posts = pd.read_parquet(sys.argv[1]).assign(split="train")
folds = PredefinedSplit(fold_numbers(posts, params.twitter.folds, params.split.seed))
rows = []
for features in ("lexical", "fused", *SELECTIONS):
    for kind in KINDS:
        cell, labels = Cell(settings, features, kind), posts["label"].to_numpy(int)
        found = cross_validate(cell, posts, labels, cv=folds, n_jobs=-1, error_score="raise")
        rows.append((features, kind, found["test_score"].sum() / len(posts)))
pd.DataFrame(rows, columns=["features", "classifier", "accuracy"]).to_csv(sys.argv[2], index=False)
