"""The posts that the starters learn from: a part of each of many public corpora."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.evaluation.copies import copy_keys
from sarcflow.evaluation.holdout import shuffle_keys
from sarcflow.evaluation.texts import own_words, text_keys
from sarcflow.ingest.source import Source
from sarcflow.params import Params
from sarcflow.posts import as_posts
from sarcflow.preprocess.marks import Marks

# `hashes_of` the texts of the test sets that have no named download. scripts/bar_texts.py makes it.
BARRED = Path(__file__).parents[1] / "starters" / "barred.npy"
# In "I am #not #ashamed" the tag is a word of the sentence, and no label.
_NOT_AS_A_WORD = re.compile(r"#not\s+(?!#sarcas|#yeahright)#?\w", re.IGNORECASE)


def mixed(params: Params, paths: Mapping[str, str]) -> pd.DataFrame:
    """The starters' posts, with their `corpus` and `split`.

    A source is read from its entry in `paths`, if it has one. Which posts are drawn follows from
    their texts, and not from their ids or order.
    """
    recipe, marks = params.starter, params.marks
    corpora = {source: _read(paths.get(source, source)) for source in recipe.sources()}
    tests = [_test_rows(posts, source in recipe.tests) for source, posts in corpora.items()]
    taken = np.append(np.load(BARRED), hashes_of(pd.concat(tests)["text"], marks))
    parts = []
    for source, most in recipe.mix.items():
        posts = _shuffled(corpora[source].dropna(subset="label"), taken, marks, params.split.seed)
        if posts.empty:
            raise SarcflowError(f"starter: {source} has no labelled posts outside the test sets.")
        held = min(recipe.validation_posts, len(posts) // 4)
        posts = posts.head(held + most).assign(corpus=source, split="train")
        posts.loc[posts["thread"].isin(posts["thread"].head(held)), "split"] = "validation"
        if not posts["label"].any():
            # SIGN's sarcasm is lower-case praise. Without sincere praise written so, all would be.
            every_other = np.arange(len(posts)) % 2 == 1
            posts["text"] = posts["text"].mask(every_other, posts["text"].str.lower())
        parts += [posts] + [posts[posts["split"] == "train"]] * (source in recipe.twice)
        taken = np.append(taken, hashes_of(posts["text"], marks))
    return as_posts(pd.concat(parts)[["text", "label", "thread", "split", "corpus"]])


def hashes_of(texts: pd.Series, marks: Marks) -> np.ndarray:
    """Two for each text: of its letters, and of what its copies share. Either shows a copy."""
    said = own_words(texts, marks)
    keys = np.array([form(said).fillna("") for form in (text_keys, copy_keys)], object)
    return pd.util.hash_array(keys.ravel(), categorize=False).reshape(keys.shape)


def _read(source: str) -> pd.DataFrame:
    """A source's posts, with labels for the sincere ones that its other columns point to."""
    own, posts = (
        pd.concat(part, ignore_index=True)
        for part in zip(*Source(source=source).batches(), strict=True)
    )
    if "thread" not in own:  # replies to one parent have only that in common, and it is not read
        posts["thread"] = pd.Series(dtype="str")
    if "sentiment" in own and posts["label"].isna().all():  # angry posts hold some sarcasm
        posts.loc[own["sentiment"].isin(["positive", "neutral"]), "label"] = 0
    if "rephrase" in own:  # the same thing, said sincerely by the same author
        posts["thread"] = posts.index.astype("str")
        twins = posts.assign(text=own["rephrase"], label=0)[own["rephrase"].fillna("") != ""]
        posts = pd.concat([posts, twins], ignore_index=True)
    return posts


def _test_rows(posts: pd.DataFrame, is_tested_on: bool) -> pd.DataFrame:
    testing = posts["split"] == "test"
    return posts if is_tested_on and not testing.any() else posts[testing]


def _shuffled(posts: pd.DataFrame, taken: np.ndarray, marks: Marks, seed: int) -> pd.DataFrame:
    """The distinct posts that are not `taken`, with whole threads in a random order."""
    keys, hashes = text_keys(own_words(posts["text"], marks)), hashes_of(posts["text"], marks)
    unfit = keys.isna() | np.isin(hashes, taken).any(0) | posts["text"].str.contains(_NOT_AS_A_WORD)
    posts = posts.assign(key=keys, copy=hashes[1])[~unfit]
    posts = posts.sort_values(["text", "label"]).drop_duplicates("key").drop_duplicates("copy")
    order = shuffle_keys(posts["key"], seed, "starter")
    threads = order.groupby(posts["thread"].fillna("post " + posts["key"])).transform("min")
    # A thread gives one post of each kind, so that a tweet is not outvoted by its five rewrites.
    posts = posts.assign(thread=threads.astype("str"), order=order).sort_values("order")
    posts = posts.drop_duplicates(["thread", "label"])
    return posts.assign(order=shuffle_keys(posts["thread"], seed, "starter")).sort_values(
        "order", kind="stable"
    )
