"""From every row that was read to a dataset's training, validation and test rows."""

from collections.abc import Callable

import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.evaluation.holdout import hold_out, in_excess, tie_repeats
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
        kept = posts.assign(split=posts["split"].fillna("train"))
        for reason, applies_to in self.filters().items():
            rows = applies_to(kept)
            kept, dropped[reason] = kept[~rows], int(rows.sum())
        _check_classes(kept, "train", source)
        return self.hold_out(tie_repeats(kept), source).reset_index(drop=True), dropped

    def filters(self) -> Filters:
        """In the order in which they run. A row is counted under the first that drops it."""
        filters: Filters = {"no_label": lambda posts: posts["label"].isna()}
        if pairs := self.train_pairs:
            filters["past_train_pairs"] = lambda posts: _past(posts, pairs)
        filters |= self.text_filters()
        if share := self.sarcastic_share:
            filters["class_in_excess"] = lambda posts: in_excess(posts, share, self.seed)
        return filters

    def text_filters(self) -> Filters:
        blank = ["", "[deleted]", "[removed]"]
        return {"no_text": sparing_test(lambda posts: posts["text"].str.strip().isin(blank))}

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


def _past(posts: pd.DataFrame, train_pairs: int) -> pd.Series:
    pairs = posts["pair"].where(posts["split"] == "train")
    return pd.Series(pd.factorize(pairs)[0] >= train_pairs, posts.index)


def _check_classes(posts: pd.DataFrame, split: str, source: str) -> None:
    found = posts.loc[posts["split"] == split, "label"]
    sarcastic, sincere = (int((found == label).sum()) for label in (1, 0))
    if not (sarcastic and sincere):
        raise SarcflowError(
            f"{source} leaves {sarcastic} sarcastic and {sincere} sincere labelled posts for the "
            f"{split} split, which needs both kinds: add labelled posts, from more threads."
        )
