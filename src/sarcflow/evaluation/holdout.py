"""Random choices of rows. Each follows from a row's own id or thread, never from row order."""

import pandas as pd

from sarcflow.posts import labels, thread_of


def shuffle_keys(names: pd.Series, seed: int, purpose: str) -> pd.Series:
    """A number for each name, by which sorting is a shuffle. Purposes do not share an order."""
    salted = (f"{purpose} {seed} " + names).astype(object)
    return pd.util.hash_pandas_object(salted, index=False)


def thread_positions(posts: pd.DataFrame, seed: int, purpose: str) -> pd.Series:
    """Spread the threads evenly from 0 to 1, so that any range of that is a stratified sample.

    Sincere, mixed and sarcastic threads are each shuffled and spread on their own.
    """
    keys = shuffle_keys(thread_of(posts), seed, purpose)
    table = labels(posts).groupby(keys).agg(["mean", "size"])
    sizes = table["size"].groupby((2 * table["mean"]).round())
    return keys.map((sizes.cumsum() - table["size"] / 2) / sizes.transform("sum"))


def hold_out(posts: pd.DataFrame, split: str, share: float, seed: int) -> pd.DataFrame:
    """Move a share of the training rows to `split`, in whole threads."""
    positions = thread_positions(posts[posts["split"] == "train"], seed, split)
    held = posts.index.isin(positions.index[positions < share])
    return posts.assign(split=posts["split"].mask(held, split))


def in_excess(posts: pd.DataFrame, sarcastic_share: float, seed: int) -> pd.Series:
    """The rows to drop, from the class in excess, to leave each split at `sarcastic_share`."""
    excess = pd.Series(False, posts.index)
    for _, part in posts.groupby("split"):
        shares = {0: 1 - sarcastic_share, 1: sarcastic_share}
        classes = {label: part[part["label"] == label] for label in shares}
        total = min(len(classes[label]) / share for label, share in shares.items())
        for label, rows in classes.items():
            shuffled = shuffle_keys(rows["id"], seed, "sample").sort_values()
            excess[shuffled.index[round(total * shares[label]) :]] = True
    return excess
