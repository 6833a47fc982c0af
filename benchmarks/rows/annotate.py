"""Spelling, stems, lemmas and parts of speech: the workflow's `annotate` rule, on one thread."""

from collections.abc import Iterator

import pandas as pd

from benchmarks.inputs import posts_csv
from benchmarks.measure import Result, check, once, peer
from benchmarks.project import RUN, joined, project

_PEER_TWEETS = 2_000  # it keeps nothing between tweets, so its time for the rest follows from these
_FORMS = ["spelled", "stems", "lemmas", "pos"]


def tweets(size: int) -> Iterator[Result]:
    folder = project("annotate", {"tweets": {"ghosh": {"source": str(posts_csv("ghosh", size))}}})
    text = RUN / "text" / "ghosh.pooled"
    tokens, annotated = [text / "tokens.parquet"], [text / "annotations.parquet"]
    once("snakemake", "--cores=1", *tokens, cwd=folder)
    ours = once("snakemake", "--cores=1", *annotated, cwd=folder)
    posts = joined(folder, tokens + annotated).sample(frac=1, random_state=0, ignore_index=True)
    posts[["words"]].to_parquet(given := folder / "words.parquet")
    for rule, name in {"cautious": "token by token", "every": "correcting every word"}.items():
        theirs = once(*peer("token_by_token"), given, rule, _PEER_TWEETS, folder / "peer.parquet")
        found = pd.read_parquet(folder / "peer.parquet")
        rest = float(theirs.output.split()[-1]) * (len(posts) / len(found) - 1)
        same = (found[_FORMS].map(tuple) == posts[_FORMS][: len(found)].map(tuple)).all(axis=1)
        theirs = theirs._replace(seconds=theirs.seconds + rest)
        check(rule == "every" or same.mean() > 0.99, f"only {same.mean():.1%} of tweets agree")
        note = f"{same.mean():.1%} of tweets the same" + "; the peer's time is scaled up" * bool(
            rest
        )
        yield Result(
            f"Spelling, stems, lemmas and tags, against {name}", len(posts), ours, theirs, note
        )
