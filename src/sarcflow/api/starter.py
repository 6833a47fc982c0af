"""The starter detector, for people with no labels: public corpora, and a cautious threshold."""

import dataclasses

import pandas as pd

from sarcflow.api.labelled import Labelled
from sarcflow.evaluation.holdout import shuffle_keys
from sarcflow.evaluation.metrics import summary, threshold_flagging
from sarcflow.ingest.source import Source
from sarcflow.models.detector import Detector
from sarcflow.params import Params
from sarcflow.posts import as_posts, labels, thread_of
from sarcflow.project.template import ROOT

NAME = "starter"
_CUSTOMERS = ROOT / "data" / "sample" / "customers.csv"
# The corpora hold next to no sincere praise, so these invented posts supply it.
_BUILT_IN = {"everyday": str(ROOT / "data" / "sample" / "everyday.csv")}


def mixed_posts(params: Params) -> pd.DataFrame:
    """Training and validation rows of each corpus. Only their text travels to other domains."""
    parts = []
    for source, most in params.starter.mix.items():
        posts = Labelled(_BUILT_IN.get(source, source), {}, params).for_training()
        posts = posts[posts["split"] != "test"].assign(thread=thread_of)
        order = shuffle_keys(posts["thread"], params.split.seed, NAME).sort_values(kind="stable")
        chosen = posts.loc[order.index[:most], ["text", "label", "thread", "split"]]
        parts.append(chosen.assign(thread=f"{source} " + chosen["thread"]))
    return as_posts(pd.concat(parts))


def for_ordinary_posts(detector: Detector, false_alarms: float) -> Detector:
    """Raise the threshold until it flags only this share of sincere customer posts.

    The corpora hold far more sarcasm than ordinary posts do, and far less sincere praise.
    """
    posts = Source(source=str(_CUSTOMERS)).read().query("split == 'validation'")
    truth, scores = labels(posts).to_numpy(), detector.score(posts)
    threshold = max(detector.threshold, threshold_flagging(false_alarms, scores[truth == 0]))
    validation = summary(truth, scores, threshold)
    return dataclasses.replace(detector, threshold=threshold, validation=validation)
