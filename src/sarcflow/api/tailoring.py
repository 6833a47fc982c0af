"""`train --from`: a detector that has been corrected by a few labels, and whether that helped."""

import logging
import os
from collections.abc import Mapping
from typing import Any

import pandas as pd

from sarcflow.api import DEFAULT_MODEL
from sarcflow.api.data import Data
from sarcflow.api.labelled import Labelled, report_left_out
from sarcflow.api.predictor import Predictor, load
from sarcflow.errors import SarcflowError
from sarcflow.evaluation.figures import figures, roc_auc_gain
from sarcflow.models.detector import Detector
from sarcflow.models.tailored import Tailored
from sarcflow.params.defaults import params_for

_FEWEST_OF_A_KIND = 3
_COMPARED = ("macro_f1", "calibration_error", "roc_auc")
_SETTABLE = ("seed", "device", "split.")

log = logging.getLogger(__name__)


def tailor(
    start: str | os.PathLike[str] | Predictor,
    data: Data,
    reading: Mapping[str, Any],
    settings: Mapping[str, Any],
) -> Detector:
    for key in settings:
        if not key.startswith(_SETTABLE):
            raise SarcflowError(
                f"'{key}' cannot be set for a detector to start from; seed, device and split's "
                "keys can."
            )
    if not isinstance(start, Predictor):
        start = load(start, settings.get("device", "auto"))
    marks = {"steps.clean.marks": start.detector.marks.settings()}
    params = params_for(DEFAULT_MODEL, {**marks, **settings})
    labelled = Labelled(data, reading, params)
    posts = labelled.for_training()
    testing = posts["split"] == "test"
    posts = _new_to(start.detector, posts[~testing], labelled.name)
    log.info(f"Tailoring {start.detector.name} to {len(posts):,} labelled posts.")
    detector = tailored(start.detector, posts, params.seeds[0], labelled.name)
    detector.trained_on["test_posts"] = int(testing.sum())
    return detector


def tailored(start: Detector, posts: pd.DataFrame, seed: int, source: str) -> Detector:
    """Every post fits the correction, and is a validation post too, by cross-validation."""
    posts = start.features(posts).assign(split="validation")
    model = Tailored.around(start.model, seed)
    steps = {key: step for key, step in start.steps.items() if step is not start.model}
    steps[model.key] = model.after(steps).fit(posts)
    name = start.name if isinstance(start.model, Tailored) else f"tailored {start.name}"
    detector = Detector.from_fitted(name, steps, posts, source)
    detector.inherit(start)
    known = detector.trained_on
    known |= {"posts": len(posts), "sarcastic": int(posts["label"].sum())}
    known["languages"] = sorted({*known["languages"], *start.trained_on.get("languages", [])})

    before, after = model.starting_scores(), detector.seen["validation_scores"]
    earlier = figures(posts, before, start.thresholds(posts))
    detector.cross_validated = (
        figures(posts, after, detector.thresholds(posts), cross_validated=True)
        | {f"{metric}_before": earlier[metric] for metric in _COMPARED}
        | roc_auc_gain(posts, before, after)
    )
    return detector


def _new_to(start: Detector, posts: pd.DataFrame, source: str) -> pd.DataFrame:
    """A detector is too sure of the posts that it learned from, so they would miscalibrate it."""
    learned = start.has_learned(posts)
    report_left_out({f"{start.name}_has_learned_from_them": int(learned.sum())})
    posts = posts[~learned].reset_index(drop=True)
    sarcastic = int(posts["label"].sum())
    if min(sarcastic, len(posts) - sarcastic) < _FEWEST_OF_A_KIND:
        raise SarcflowError(
            f"{source} has {sarcastic} sarcastic and {len(posts) - sarcastic} sincere posts that "
            f"are new to {start.name}, and it takes {_FEWEST_OF_A_KIND} of each; label more posts."
        )
    return posts
