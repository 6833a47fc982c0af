"""Rebuilding the detectors that come with the package. docs/starter.md describes the recipe."""

import dataclasses
import logging
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from sarcflow.api.mix import mixed
from sarcflow.batches import Threads
from sarcflow.evaluation.figures import figures
from sarcflow.evaluation.metrics import threshold_flagging
from sarcflow.models.detector import Detector, model_of
from sarcflow.models.start import Start
from sarcflow.params import Params
from sarcflow.posts import labels

log = logging.getLogger(__name__)


def train(
    name: str,
    params: Params,
    model: str | None = None,
    paths: Mapping[str, str] | None = None,
    checkpoint: Path | None = None,
) -> Detector:
    """Train `starter` or `starter-large`. `paths` says where its sources are kept."""
    model = model or params.starter.entry_of(name)
    chain, posts = params.chain(model, params.seeds[0]), mixed(params, paths or {})
    learner = model_of(chain)
    learner.checkpoint = checkpoint
    if teacher := params.starter.teacher_of(name):
        posts = _taught(posts, Start(teacher, params.device), getattr(learner, "threads", 1))
    log.info(f"Training {model} on {(posts['split'] == 'train').sum():,} posts.")
    detector = Detector.train(model, chain, posts, "public corpora")
    detector.trained_on["languages"] = ["en"]
    return cautious(detector, posts, params.starter.false_alarms)


def _taught(posts: pd.DataFrame, teacher: Start, threads: Threads) -> pd.DataFrame:
    """`posts` with the teacher's score of each one that is trained on."""
    teacher.model.threads, training = threads, posts[posts["split"] == "train"]
    log.info(f"Scoring the posts with {teacher.name}.")
    scores = teacher.model.lesson(teacher.detector.features(training)["uniform"])
    return posts.assign(taught=pd.Series(scores, training.index))


def cautious(detector: Detector, posts: pd.DataFrame, false_alarms: float) -> Detector:
    """Set the threshold to flag this share of the labelled corpora's sincere validation posts.

    The corpora hold far more sarcasm than ordinary posts do, so their own balance is no guide.
    """
    held = posts[posts["split"] == "validation"]
    held = held[labels(held).groupby(held["corpus"]).transform("any")]
    truth, scores = labels(held).to_numpy(), detector.validation_scores(held)
    threshold = threshold_flagging(false_alarms, scores[truth == 0])
    validation = figures(held, scores, threshold)
    return dataclasses.replace(detector, threshold=threshold, validation=validation)
