"""From DATA to labelled posts, by the workflow's own rules."""

import dataclasses
import logging
from collections.abc import Mapping
from typing import Any

import pandas as pd

from sarcflow.api.data import Data, name_of, posts_of
from sarcflow.api.sampling import checked_sample
from sarcflow.errors import SarcflowError
from sarcflow.evaluation.tweets import TweetSplit
from sarcflow.params import Params
from sarcflow.params.presets import Dataset, Tweets
from sarcflow.posts import WEIGHT

log = logging.getLogger(__name__)


class Labelled:
    """`posts` as they were read, and the `split` that suits them."""

    def __init__(self, data: Data, reading: Mapping[str, Any], params: Params) -> None:
        self.name = name_of(data)
        dataset = Tweets.checked({"source": self.name, **reading}, "")
        self.posts = posts_of(data, dataset)
        if WEIGHT in self.posts:
            self.posts = checked_sample(self.posts, self.name)
        if self.posts["label"].isna().all() and not dataset.label_by_keyword:
            raise SarcflowError(
                f"There are no labels in {self.name}; set label_column to the column that holds "
                "them, or set label_by_keyword to take them from hashtags such as #sarcasm."
            )
        are_tweets = dataset.label_by_keyword or "is_retweet" in self.posts
        plain = Dataset.checked(dataset.reading() | {"train_pairs": dataset.train_pairs}, "")
        self.split = params.split_for(dataset if are_tweets else plain)

    def for_training(self) -> pd.DataFrame:
        """The rows that the split keeps, each marked train, validation or test."""
        kept, dropped = self.split.apply(self.posts, self.name)
        report_left_out(dropped)
        return kept

    def for_evaluation(self) -> pd.DataFrame:
        """Unsplit tweets are filtered as in training, or retweets would pass for new posts."""
        if not isinstance(self.split, TweetSplit) or self.posts["split"].notna().any():
            return self.every_row()
        kept, dropped = dataclasses.replace(self.split, pooled=True).apply(self.posts, self.name)
        report_left_out(dropped)
        return kept.assign(split=None)

    def every_row(self) -> pd.DataFrame:
        if isinstance(self.split, TweetSplit):
            return self.split.labelled(self.posts, self.name)
        return self.posts


def report_left_out(counts: Mapping[str, int]) -> None:
    if reasons := [f"{n:,} ({why.replace('_', ' ')})" for why, n in counts.items() if n]:
        log.warning("Rows left out: %s.", ", ".join(reasons))
