"""Figures 3 to 5: a table's four scores as bars, with their intervals and the paper's figures."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sarcflow.report.folds import OWN, SCORES
from sarcflow.report.twitter import PAPER_SCORES

_LABELS = ["Precision", "Recall", "F-measure", "Accuracy"]
_COLOURS = ["#0072b2", "#56b4e9", "#009e73", "#e69f00"]  # told apart with colour blindness too
_BAR = 0.21
_LEGEND: dict[str, Any] = {"frameon": False, "fontsize": 9, "handlelength": 1, "columnspacing": 1.5}


def draw(scores: pd.DataFrame, title: str, preset: str, file: Path) -> None:
    from matplotlib.figure import Figure

    datasets = list(scores.groupby("dataset", sort=False))
    figure = Figure((9, 1 + 3 * len(datasets)), dpi=150, layout="constrained")
    figure.suptitle(title if datasets else f"The preset {preset} has no tweets", weight="bold")
    for place, (dataset, rows) in enumerate(datasets, start=1):
        axes = figure.add_subplot(len(datasets), 1, place)
        about = f"{dataset} (preset {preset}; word vectors: {rows['word_vectors'].iloc[0]})"
        axes.set_title(about, loc="left", size=10, pad=10)
        handles = _draw(axes, rows)
    if datasets:
        names = [*_LABELS, "95% interval", "The paper, on its own tweets"]
        figure.legend(handles, names, loc="outside lower center", ncols=6, **_LEGEND)
    figure.savefig(file)


def _draw(axes: Any, rows: pd.DataFrame) -> list[Any]:
    """Draw one dataset, and return what the legend shows."""
    groups, bars = np.arange(len(rows)), []
    for place, (metric, paper) in enumerate(zip(SCORES, PAPER_SCORES, strict=True)):
        name, at = metric.__name__, groups + (place - 1.5) * _BAR
        bars.append(axes.bar(at, rows[name], 0.92 * _BAR, color=_COLOURS[place]))
        for x, score in zip(at, rows[name], strict=True):
            shade = "black" if place % 2 else "white"
            axes.text(x, 0.03, f"{score:.3f}", rotation=90, ha="center", size=8, color=shade)
        interval = axes.vlines(at, rows[f"{name}_low"], rows[f"{name}_high"], "#333333", lw=1.2)
        printed = axes.scatter(
            at, rows[paper], 18, "white", marker="D", edgecolors="black", zorder=3
        )
    names = rows["classifier"].str.upper()
    if "model" in rows:
        names = rows["model"] + ("\n" + names).mask(rows["features"] == OWN, "")
    axes.set_xticks(groups, names)
    axes.set(ylim=(0, 1), ylabel="Weighted score", axisbelow=True)
    axes.grid(axis="y", color="#e4e4e4")
    axes.tick_params(length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
    return [*bars, interval, printed]
