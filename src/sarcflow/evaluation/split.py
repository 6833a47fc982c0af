"""From every row that was read to a dataset's training, validation and test rows."""

from collections.abc import Callable

import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.evaluation.copies import copy_keys, tie_copies
from sarcflow.evaluation.holdout import hold_out, in_excess
from sarcflow.evaluation.texts import among, has_text, is_too_long
from sarcflow.posts import thread_of
from sarcflow.settings import Count, Rate, Seed, Settings, Share

Filter = Callable[[pd.DataFrame], pd.Series]  # marks the rows to drop
Filters = dict[str, Filter]  # by the reason under which their rows are counted


class Split(Settings):
    seed: Seed
    validation_share: Share  # of the training rows
    test_share: Rate  # for data that has no test set
    sarcastic_share: Share | None = None  # sample every split to this balance
    train_pairs: Count | None = None  # keep only the first so many training pairs

    def apply(self, posts: pd.DataFrame, source: str) -> tuple[pd.DataFrame, dict[str, int]]:
        """The rows kept, each with its `split`, and how many were dropped for each reason."""
        dropped: dict[str, int] = {}
        kept = posts.assign(split=posts["split"].fillna("train"), _copy=copy_keys(posts["text"]))
        for reason, applies_to in self.filters().items():
            rows = applies_to(kept)
            kept, dropped[reason] = kept[~rows], int(rows.sum())
        if copies := sum(dropped[reason] for reason in COPY_FILTERS):
            source += f", less the copies of its test or validation texts ({copies:,}),"
        _check_classes(kept, "train", source)
        kept = tie_copies(kept.drop(columns="_copy"), kept["_copy"])
        return self.hold_out(kept, source).reset_index(drop=True), dropped

    def filters(self) -> Filters:
        """In the order in which they run. A row is counted under the first that drops it."""
        filters: Filters = {
            "no_label": lambda posts: posts["label"].isna(),
            "too_long": is_too_long,
        }
        if pairs := self.train_pairs:
            filters["past_train_pairs"] = lambda posts: _past(posts, pairs)
        filters |= self.text_filters()
        if share := self.sarcastic_share:
            filters["class_in_excess"] = lambda posts: in_excess(posts, share, self.seed)
        return filters

    def text_filters(self) -> Filters:
        return {"no_text": sparing_test(lambda posts: ~has_text(posts)), **COPY_FILTERS}

    def hold_out(self, posts: pd.DataFrame, source: str) -> pd.DataFrame:
        """Take from the training rows whichever of test and validation the data lacks."""
        for split, share in (("test", self.test_share), ("validation", self.validation_share)):
            if share and not (posts["split"] == split).any():
                posts = hold_out(posts, split, share, self.seed)
        for split in ("train", "validation"):
            _check_classes(posts, split, source)
        return posts


def sparing_test(applies_to: Filter) -> Filter:
    """The same filter, for all but an official test set, which stays whole."""

    def outside_test(posts: pd.DataFrame) -> pd.Series:
        rows = applies_to(posts[posts["split"] != "test"]).astype(bool)
        return rows.reindex(posts.index, fill_value=False)

    return outside_test


def _copying(split: str, giving_way: list[str]) -> Filter:
    def copies(posts: pd.DataFrame) -> pd.Series:
        held = posts["_copy"][posts["split"] == split]
        return posts["split"].isin(giving_way) & among(posts["_copy"], held)

    return copies


# The data's own test and validation sets stay as they are, so their copies in training go.
COPY_FILTERS: Filters = {
    "also_in_test": _copying("test", ["train", "validation"]),
    "also_in_validation": _copying("validation", ["train"]),
}


def _past(posts: pd.DataFrame, train_pairs: int) -> pd.Series:
    pairs = posts["pair"].where(posts["split"] == "train")
    return pd.Series(pd.factorize(pairs)[0] >= train_pairs, posts.index)


def _check_classes(posts: pd.DataFrame, split: str, source: str) -> None:
    found = posts.loc[posts["split"] == split, "label"]
    sarcastic, sincere = (int((found == label).sum()) for label in (1, 0))
    if not (sarcastic and sincere):
        raise SarcflowError(
            f"{source} leaves {sarcastic} sarcastic and {sincere} sincere labelled posts for the "
            f"{split} split, which needs both kinds: {_remedy(posts)}."
        )


def _remedy(posts: pd.DataFrame) -> str:
    posts = posts[posts["split"] != "test"]
    threads = thread_of(posts).nunique()
    if posts["label"].nunique() < 2 or threads >= len(posts) / 2:
        return "add labelled posts, from more threads"
    if (texts := copy_keys(posts["text"]).nunique()) < len(posts) / 2:
        return (
            f"its {len(posts):,} posts are copies of {texts:,} texts, but for numbers, links and "
            "the like, and copies stay together; add labelled posts with other words"
        )
    return (
        f"its thread column has too few values ({threads:,} for {len(posts):,} posts), and a "
        'thread stays together; add more threads, or set thread_column to "" to ignore it'
    )
