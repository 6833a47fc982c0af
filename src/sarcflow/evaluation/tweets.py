"""The split of a tweet dataset: labels by keyword, and the filters of the paper's section 3.2."""

from typing import Annotated

import pandas as pd
from pydantic import Field

from sarcflow.errors import SarcflowError
from sarcflow.evaluation.holdout import shuffle_keys
from sarcflow.evaluation.split import COPY_FILTERS, Filters, Split, sparing_test
from sarcflow.evaluation.texts import has_marks, own_words, text_keys
from sarcflow.preprocess.language import not_english
from sarcflow.preprocess.marks import Marks
from sarcflow.preprocess.tokenize import LINK
from sarcflow.settings import Settings

Odds = Annotated[float, Field(ge=1, allow_inf_nan=False)]


class Labelling(Settings):
    label_by_keyword: bool = False  # for a file with no labels
    untagged_sincere: bool = False  # then a tweet with neither kind of tag is kept, as sincere


class TweetSplit(Split, Labelling):
    marks: Marks
    foreign_odds: Odds
    pooled: bool = False  # for cross-validation: every row is filtered, and none is held out

    def apply(self, posts: pd.DataFrame, source: str) -> tuple[pd.DataFrame, dict[str, int]]:
        posts = self.labelled(posts, source)
        if self.pooled:
            posts = posts.assign(split="train")
        said = own_words(posts["text"], self.marks)
        kept, dropped = super().apply(posts.assign(_said=said, _key=text_keys(said)), source)
        return kept.drop(columns=["_said", "_key"]), dropped

    def labelled(self, posts: pd.DataFrame, source: str) -> pd.DataFrame:
        """`posts` with its own labels, or with those that its hashtags give."""
        has_labels = posts["label"].notna().any()
        if has_labels and self.label_by_keyword:
            raise SarcflowError(f"{source} has labels of its own: turn label_by_keyword off.")
        if not (has_labels or self.label_by_keyword):
            raise SarcflowError(
                f"{source} has no labels: add a label column, or turn label_by_keyword on to take "
                "them from hashtags such as #sarcasm."
            )
        if has_labels:
            return posts
        return posts.assign(label=pd.array(list(map(self._label, posts["text"])), "Int8"))

    def _label(self, text: str) -> int | None:
        unmarked = self.untagged_sincere and not has_marks(text, self.marks)
        return 0 if unmarked else self.marks.label(text)

    def text_filters(self) -> Filters:
        """None reads a label, and those that read the text do not see its marks."""
        return {
            "retweet": sparing_test(_is_retweet),
            "url_only": sparing_test(_is_only_links),
            "no_text": sparing_test(lambda posts: posts["_said"] == ""),
            "not_english": sparing_test(self._not_english),
            **COPY_FILTERS,
            "duplicate": sparing_test(self._is_repeat),
        }

    def hold_out(self, posts: pd.DataFrame, source: str) -> pd.DataFrame:
        return posts if self.pooled else super().hold_out(posts, source)

    def _not_english(self, posts: pd.DataFrame) -> pd.Series:
        stated = posts.reindex(columns=["lang"])["lang"]
        return not_english(posts["_said"], stated, self.foreign_odds)

    def _is_repeat(self, posts: pd.DataFrame) -> pd.Series:
        """All but one of each text. Keeping the first would favour a label in a sorted file."""
        shuffled = shuffle_keys(posts["id"], self.seed, "duplicates").sort_values().index
        return posts.loc[shuffled, "_key"].duplicated()


def _is_retweet(posts: pd.DataFrame) -> pd.Series:
    flagged = posts.reindex(columns=["is_retweet"])["is_retweet"].isin([True])
    return flagged | posts["text"].str.startswith("RT @")


def _is_only_links(posts: pd.DataFrame) -> pd.Series:
    linked = posts["text"].map(LINK.search).notna()
    return linked & ~posts["_said"].map(lambda said: any(map(str.isalnum, said))).astype(bool)
