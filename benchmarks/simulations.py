"""`python -m benchmarks.simulations NAME CORPUS LABELS [DETECTOR]` labels a corpus many times over.

Each time it draws posts as `sarcflow sample` does, and answers with the corpus's own labels.
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd

import sarcflow
from benchmarks.inputs import real
from sarcflow.evaluation import shares
from sarcflow.evaluation.metrics import summary
from sarcflow.models.detector import Detector
from sarcflow.models.tailored import Evidence

_INTERVALS, _TAILORINGS = 2_000, 50
_GROUPS = [0.02, 0.1, 0.4]  # where the posts are cut, in order of length


def coverage(detector: Detector, posts: pd.DataFrame, size: int) -> str:
    """How often intervals hold the truth, and their width beside random labels with no detector."""
    truth, scores = posts["label"].to_numpy(int), detector.score(posts)
    group = np.digitize(posts["text"].str.len().rank(method="first", pct=True), _GROUPS)
    parts = [group >= 0, *(group == number for number in np.unique(group))]
    true = np.array([truth[part].mean() for part in parts])
    ours = _intervals(truth, scores, parts, size)
    alone = _intervals(truth, np.full(len(truth), 0.5), parts[:1], size)
    whole, *groups = ((ours[..., 1] <= true) & (true <= ours[..., 2])).mean(0)
    width, width_alone = ((found[:, 0, 2] - found[:, 0, 1]).mean() for found in (ours, alone))
    return (
        f"{len(posts):,} posts, {true[0]:.1%} sarcastic, "
        f"{np.mean(scores >= detector.thresholds(posts)):.1%} flagged, "
        f"mean estimate {ours[:, 0, 0].mean():.1%}; covers {whole:.1%} "
        f"(groups {min(groups):.1%} to {max(groups):.1%}); "
        f"width {width:.1%}, against {width_alone:.1%} ({1 - width / width_alone:.0%} narrower)"
    )


def tailoring(detector: Detector, posts: pd.DataFrame, size: int) -> str:
    """What `train --from` changes on the posts that were not labelled, on average."""
    truth = posts["label"].to_numpy(int)
    evidence = Evidence.of(detector.model, detector.features(posts))
    scores, before, after = evidence.scores, [], []
    for rows, weights in _draws(scores, size, _TAILORINGS):
        rest = np.setdiff1d(np.arange(len(posts)), rows)
        change = evidence.among(rows).correction(truth[rows], weights)
        before.append(summary(truth[rest], scores[rest], 0.5))
        after.append(summary(truth[rest], evidence.corrected(change)[rest], 0.5))
    old, new = pd.DataFrame(before), pd.DataFrame(after)
    gains = new["roc_auc"] - old["roc_auc"]
    return (
        f"ROC AUC {old['roc_auc'].mean():.3f} to {new['roc_auc'].mean():.3f} "
        f"({gains.mean():+.3f}; worse in {(gains < 0).mean():.0%} of draws); calibration error "
        f"{old['calibration_error'].mean():.3f} to {new['calibration_error'].mean():.3f}"
    )


def _intervals(
    truth: np.ndarray, scores: np.ndarray, parts: list[np.ndarray], size: int
) -> np.ndarray:
    """For each draw and each part of the posts: the estimate, and the interval's two ends."""
    levels, found = shares.levels_of(scores), []
    counts = [np.bincount(levels[part], minlength=len(shares.LEVELS)) for part in parts]
    for rows, weights in _draws(scores, size, _INTERVALS):
        labels = shares.Labels(levels[rows], truth[rows], weights)
        curve = shares.curve(labels)
        own = (labels.of(part[rows]) for part in parts)
        found.append([shares.share(*each, curve) for each in zip(counts, own, strict=True)])
    return np.array(found)


def _draws(scores: np.ndarray, size: int, times: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    random, chances = np.random.default_rng(0), shares.relative_chances(scores)
    for _ in range(times):
        yield shares.draw(random.random(len(scores)) / chances, chances, size)


def main(name: str, corpus: str, size: str, detector: str = "starter") -> None:
    """Of a corpus with a test set, only that is used."""
    posts = real(corpus).dropna(subset="label")
    if (testing := posts["split"] == "test").any():
        posts = posts[testing]
    simulate = {"coverage": coverage, "tailoring": tailoring}[name]
    print(simulate(sarcflow.load(detector).detector, posts.reset_index(drop=True), int(size)))


if __name__ == "__main__":
    main(*sys.argv[1:])
