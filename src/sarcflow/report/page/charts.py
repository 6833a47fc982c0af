"""The geometry of the page's charts. templates/charts.html draws it as SVG."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from sarcflow.report.paper_tables import Reports

_SIDE = 200  # of a curve's square, in pixels
_SCATTER_SIDE = 320
_LINE = 14  # a label's height
_INSTANT = 0.1  # seconds; a logarithm needs a floor
_CURVES = [  # report, title, and the two axes' columns
    ("roc", "ROC", "false_positive_rate", "true_positive_rate"),
    ("calibration", "Calibration", "mean_score", "sarcastic_share"),
    ("learning", "Learning: validation", "epoch", "validation_roc_auc"),
    ("learning", "Learning: training", "epoch", "training_loss"),
]

Point = tuple[float, float]


class Axis(NamedTuple):
    title: str
    ticks: dict[float, str]  # their labels, by value; the first and last are the axis's ends
    pixels: int  # negative for an axis that points up

    def at(self, value: float) -> float:
        low, high = min(self.ticks), max(self.ticks)
        return round(float(self.pixels * (value - low) / (high - low)), 1)


class Curves(NamedTuple):
    title: str
    x: Axis
    y: Axis
    lines: dict[str, list[Point]]  # by model
    diagonal: bool


class Dot(NamedTuple):
    model: str
    x: float
    y: float
    label_y: float


class Scatter(NamedTuple):
    x: Axis
    y: Axis
    dots: list[Dot]


def curves(reports: Reports) -> dict[str, list[Curves]]:
    """Each dataset's charts."""
    charts: dict[str, list[Curves]] = {}
    for report, title, across, up in _CURVES:
        shares = report != "learning"
        points = reports[report].reindex(columns=["dataset", "model", across, up]).dropna()
        for dataset, rows in points.groupby("dataset", sort=False):
            x = axis(across, [0, 1] if shares else [0, *rows[across], 4], _SIDE)
            y = axis(up, [0, 1] if shares else rows[up], -_SIDE)
            lines = {
                model: list(zip(map(x.at, own[across]), map(y.at, own[up]), strict=True))
                for model, own in rows.groupby("model", sort=False)
            }
            charts.setdefault(dataset, []).append(Curves(title, x, y, lines, diagonal=shares))
    return charts


def speed(scores: pd.DataFrame) -> dict[str, Scatter]:
    """Each dataset's models, by accuracy and the logarithm of their training time."""
    return {dataset: _scatter(rows) for dataset, rows in scores.groupby("dataset", sort=False)}


def axis(column: str, values: Iterable[float], pixels: int) -> Axis:
    """An axis with round ticks that enclose the values."""
    low, high = np.quantile(list(values), [0, 1])
    locator = MaxNLocator(6, steps=[1, 2, 5, 10])
    found = np.round(locator.tick_values(low, high if high > low else low + 0.1), 9)
    ticks = {float(value): f"{value + 0:g}" for value in found}
    title = column.replace("_", " ").capitalize().replace("roc auc", "ROC AUC")
    return Axis(title, ticks, pixels)


def _scatter(rows: pd.DataFrame) -> Scatter:
    """Dots crowd together, so their labels are spread down the right side, in the same order."""
    rows = rows.sort_values(["accuracy", "train_seconds"], ascending=[False, True])
    powers = np.log10(rows["train_seconds"].clip(lower=_INSTANT))
    decades = range(math.floor(powers.min()), math.floor(powers.max()) + 2)
    ticks: dict[float, str] = {power: f"{10**power:,g}" for power in decades}
    height = max(_SCATTER_SIDE, _LINE * len(rows))
    x = Axis("Seconds of training", ticks, _SCATTER_SIDE)
    y = axis("accuracy", rows["accuracy"], -height)
    labels = ((np.arange(len(rows)) + 0.5) / len(rows) - 1) * height
    dots = map(
        Dot,
        rows["model"],
        powers.map(x.at),
        rows["accuracy"].map(y.at),
        labels.round(1),
        strict=True,
    )
    return Scatter(x, y, list(dots))
