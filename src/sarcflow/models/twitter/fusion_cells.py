"""One fold of Tables 8 to 11 and of the ablation, scored with the two-stage model's own parts."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from sarcflow.features.groups import GROUPS, group_of
from sarcflow.models.twitter.classifiers import KINDS, Cells, Kind, scores
from sarcflow.models.twitter.selection import SELECTIONS, merits, strongest
from sarcflow.models.twitter.two_stage import TwoStage


class Fused(NamedTuple):
    """A fold's nine feature groups, once stage 1 has scored its posts."""

    training: pd.DataFrame
    labels: pd.Series
    test: pd.DataFrame

    def scores(self, model: TwoStage, kind: Kind, columns: list[str]) -> np.ndarray:
        fitted = model.classifiers.fit(kind, self.training[columns], self.labels, model.seed)
        return scores(fitted, self.test[columns])


def fusion_cells(
    model: TwoStage, training: pd.DataFrame, test: pd.DataFrame
) -> tuple[Cells, pd.DataFrame, Fused]:
    """Tables 8 to 11 on one stage 1, how the features ranked, and what stage 2 was given."""
    fused = Fused(model.fit_stage1(training), training["label"], model.fuse(test))
    cells: Cells = {}
    for kind in KINDS:
        lexical = model.stage1_ if kind == model.stage1 else model.fit_lexical(kind, training)
        cells["lexical", kind] = lexical.score(test["terms"])
    del lexical  # a forest of words is large

    chosen = {"fused": list(fused.training)}
    ranking = pd.DataFrame(index=fused.training.columns.rename("feature"))
    for selection in SELECTIONS:
        ranking[selection] = merits(selection, fused.training, fused.labels)
        chosen[selection] = strongest(ranking[selection], model.kept)
        ranking[f"{selection}_kept"] = ranking.index.isin(chosen[selection])
    for name, columns in chosen.items():
        cells |= {(name, kind): fused.scores(model, kind, columns) for kind in KINDS}
    return cells, ranking, fused


def ablation_cells(model: TwoStage, fused: Fused) -> Cells:
    """Logistic regression without each group in turn."""
    return {
        (f"without_{group}", "lr"): fused.scores(
            model, "lr", [name for name in fused.training if group_of(name) != group]
        )
        for group in GROUPS
    }
