"""The posts that the starters learn from: a part of each of many public corpora."""

import html
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.evaluation.holdout import shuffle_keys
from sarcflow.evaluation.texts import text_keys
from sarcflow.ingest.source import Source
from sarcflow.params import Params
from sarcflow.posts import as_posts
from sarcflow.preprocess.marks import Marks

# `hashes_of` the texts of the test sets that have no named download. scripts/bar_texts.py makes it.
BARRED = Path(__file__).parents[1] / "starters" / "barred.npy"
# The draw and those hashes both follow from this, so it stays apart from the splits' own pattern.
_ADDRESS = re.compile(r"(?:https?://|\bwww\.)\S+|(?<!\w)@\w+", re.IGNORECASE)
# In "I am #not #ashamed" the tag is a word of the sentence, and no label.
_NOT_AS_A_WORD = re.compile(r"#not\s+(?!#sarcas|#yeahright)#?\w", re.IGNORECASE)


def mixed(params: Params, paths: Mapping[str, str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The labelled posts with their `corpus` and `split`, and the posts for a teacher to score.

    A source is read from its entry in `paths`, if it has one. Which posts are drawn follows from
    their texts, and not from their ids or order.
    """
    recipe, marks = params.starter, params.marks
    corpora = {name: _read(paths.get(name, name)) for name in recipe.sources()}
    tests = [_test_rows(posts, name in recipe.tests) for name, posts in corpora.items()]
    taken = np.append(np.load(BARRED), hashes_of(pd.concat(tests)["text"], marks))
    labelled, for_teacher = [], []
    for name, most in recipe.mix.items():
        posts = _shuffled(corpora[name], taken, marks, params.split.seed).assign(corpus=name)
        usable = posts.dropna(subset="label")
        if usable.empty:
            raise SarcflowError(f"starter.mix: {name} has no labelled posts outside the test sets.")
        held = min(recipe.validation_posts, len(usable) // 4)
        held_out = posts["thread"].isin(usable["thread"].head(held))
        chosen = usable.head(held + most).assign(
            split=held_out.map({True: "validation", False: "train"})
        )
        labelled += [chosen] + [chosen[chosen["split"] == "train"]] * (name in recipe.twice)
        for_teacher.append(posts[~held_out].tail(recipe.taught.get(name, 0)))  # new ones first
        taken = np.append(taken, chosen["hash"])
    posts, others = pd.concat(labelled), pd.concat(for_teacher).drop_duplicates("hash")
    others = others[~others["hash"].isin(posts.loc[posts["split"] == "validation", "hash"])]
    kept = ["text", "label", "thread", "split", "corpus"]
    return as_posts(posts[kept]), as_posts(others[["text"]].assign(split="train"))


def hashes_of(texts: pd.Series, marks: Marks) -> np.ndarray:
    """Equal for texts that differ only in case, punctuation, links, mentions and label marks."""
    return _hashed(_keys(texts, marks))


def _keys(texts: pd.Series, marks: Marks) -> pd.Series:
    said = [marks.remove(_ADDRESS.sub(" ", html.unescape(text))) for text in texts]
    return text_keys(pd.Series(said, texts.index, "str"))


def _hashed(keys: pd.Series) -> np.ndarray:
    return pd.util.hash_array(keys.fillna("").to_numpy(object), categorize=False)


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
    keys = _keys(posts["text"], marks)
    posts = posts.assign(key=keys, hash=_hashed(keys))
    unfit = keys.isna() | posts["hash"].isin(taken) | posts["text"].str.contains(_NOT_AS_A_WORD)
    posts = posts[~unfit].sort_values("label", key=pd.isna, kind="stable").drop_duplicates("key")
    order = shuffle_keys(posts["key"], seed, "starter")
    threads = order.groupby(posts["thread"].fillna("post " + posts["key"])).transform("min")
    # A thread gives one post of each kind, so that a tweet is not outvoted by its five rewrites.
    posts = posts.assign(thread=threads.astype("str"), order=order).sort_values("order")
    posts = posts.drop_duplicates(["thread", "label"])
    return posts.assign(order=shuffle_keys(posts["thread"], seed, "starter")).sort_values(
        "order", kind="stable"
    )
