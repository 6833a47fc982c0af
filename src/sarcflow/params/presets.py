"""A preset: the inputs of a run."""

from dataclasses import field
from typing import Annotated, Literal

from pydantic import StringConstraints

from sarcflow.evaluation.tweets import Labelling
from sarcflow.ingest.source import Source
from sarcflow.settings import Count, Settings, Share

# Names become folders and column headings.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]


class Dataset(Source):
    """A source, and how much of it a run uses. An `unbalanced` one is sampled when it is split."""

    sampled: bool = True  # false keeps every row of an `unbalanced` dataset
    train_pairs: Count | None = None
    first_seed_only: bool = False

    def reading(self) -> dict[str, object]:
        """The settings of the source alone."""
        return {key: value for key, value in self.settings().items() if key in Source.names()}


class Tweets(Dataset, Labelling):
    """A dataset for the Twitter paper, which is filtered as tweets when it is split."""


class Scoring(Settings):
    """Files to score, each in so many parts."""

    files: dict[Name, Source] = field(default_factory=dict)
    detector: str = "starter"
    threshold: Share | None = None  # in place of the detector's own
    parts: Count = 8
    to: Literal["csv", "tsv", "jsonl", "parquet", "xlsx"] = "parquet"


class Preset(Settings):
    datasets: dict[Name, Dataset] = field(default_factory=dict)  # for the Reddit paper
    tweets: dict[Name, Tweets] = field(default_factory=dict)
    score: Scoring = field(default_factory=Scoring)
    fasttext: str | None = None
    glove: str | None = None
    encoder: str | None = None
    best_encoder: str | None = None  # for `best`, if not the same
    best_start: str | None = None  # the starter on that encoder from which `best` trains on

    def __post_init__(self) -> None:
        if not (self.datasets or self.tweets or self.score.files):
            raise ValueError("it names no data. Add an entry to its datasets or its tweets.")
        for name in self.datasets.keys() & self.tweets.keys():
            raise ValueError(f"'{name}' is in both datasets and tweets. Rename one of them.")

    def encoder_for(self, step: str) -> str:
        """Empty where the preset has no `encoder`."""
        if step == "best" and self.encoder and self.best_encoder:
            return self.best_encoder
        return self.encoder or ""
