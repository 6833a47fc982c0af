"""How well a detector does on labelled posts that it has not learned from."""

import logging
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from sarcflow.api import DEFAULT_MODEL
from sarcflow.api.data import Data
from sarcflow.api.labelled import Labelled, report_left_out
from sarcflow.errors import SarcflowError
from sarcflow.evaluation.copies import tie_copies
from sarcflow.evaluation.figures import figures
from sarcflow.evaluation.metrics import Measure
from sarcflow.evaluation.texts import has_text, is_too_long
from sarcflow.models.detector import Detector
from sarcflow.params.defaults import params_for
from sarcflow.posts import WEIGHT, labels, weights_of

_ENOUGH_POSTS = 200

log = logging.getLogger(__name__)


def evaluate(
    detector: Detector, data: Data, reading: Mapping[str, Any], threshold: float | None
) -> dict[str, Any]:
    params = params_for(DEFAULT_MODEL, {"steps.clean.marks": detector.marks.settings()})
    labelled = Labelled(data, reading, params)
    source = labelled.name
    posts, left_out = _fair_rows(detector, labelled.for_evaluation(), source)
    report_left_out(left_out)
    truth = labels(posts).to_numpy()
    sarcastic = int(truth.sum())
    if sarcastic in (0, len(posts)):
        raise SarcflowError(
            f"{source} leaves {sarcastic} sarcastic and {len(posts) - sarcastic} sincere posts to "
            "evaluate on, and both kinds are needed; add labelled posts that training did not use."
        )
    if WEIGHT in posts:
        log.info("This is a sample, so each row counts for as many posts as it stands for.")
    _warn_of_doubts(detector, posts)
    scores = _fair_scores(detector, posts)
    cuts = detector.thresholds(posts) if threshold is None else np.full(len(posts), threshold)
    usual = float(pd.Series(cuts).mode()[0])
    fitted = detector.threshold_for(posts, scores)
    macro_f1 = {
        cut: Measure(truth, scores, scores >= cut)(weights_of(posts))["macro_f1"]
        for cut in (usual, fitted)
    }
    recommended = max(macro_f1, key=macro_f1.__getitem__)
    return {
        "posts": len(posts),
        "sarcastic_posts": sarcastic,
        "threshold": usual,
        **figures(tie_copies(posts), scores, cuts),
        "recommended_threshold": recommended,
        "macro_f1_at_recommended": macro_f1[recommended],
    }


def _fair_rows(
    detector: Detector, posts: pd.DataFrame, source: str
) -> tuple[pd.DataFrame, dict[str, int]]:
    """The rows to score, and how many others there were for each reason."""
    reasons = {"no_label": posts["label"].isna(), "too_long": is_too_long(posts)}
    if posts["split"].notna().any():  # a test set is scored whole, as the workflow scores it
        if not (testing := posts["split"] == "test").any():
            raise SarcflowError(
                f"{source} has a split with no test rows; mark some as test, or set split_column "
                'to "" to ignore the split.'
            )
        reasons["not_in_the_test_split"] = ~testing
    else:
        reasons["no_text"] = ~has_text(posts)
        reasons["used_in_training"] = detector.saw(posts, "train")
        if detector.trained_on["test_posts"]:  # or else these are all that is left of its own file
            reasons["used_in_validation"] = detector.saw(posts, "validation")
    kept, counts = pd.Series(True, posts.index), {}
    for reason, rows in reasons.items():
        counts[reason] = int((kept & rows).sum())
        kept &= ~rows
    return posts[kept].reset_index(drop=True), counts


def _fair_scores(detector: Detector, posts: pd.DataFrame) -> np.ndarray:
    """Some models end by learning from their validation rows, so those keep their old scores."""
    scores = detector.score(posts)
    if posts["split"].notna().any():
        return scores
    earlier = detector.validation_scores(posts)
    return np.where(np.isnan(earlier), scores, earlier)


def _warn_of_doubts(detector: Detector, posts: pd.DataFrame) -> None:
    for split, use in (("train", "training"), ("validation", "choosing the threshold")):
        if seen := detector.saw(posts, split).sum():
            log.warning(
                f"{seen:,} of these {len(posts):,} texts were also used in {use}, which flatters "
                "the figures."
            )
    if len(posts) < _ENOUGH_POSTS:
        log.warning(
            f"With only {len(posts)} posts, the figures and the recommended threshold are rough; "
            "a few hundred make them steady."
        )
