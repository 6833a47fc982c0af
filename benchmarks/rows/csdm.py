"""An epoch of CSDM, on one CPU thread. Each time is the size over the training speed."""

from collections.abc import Iterator

from benchmarks.inputs import WORK, posts_csv
from benchmarks.measure import Result, once, peer, posts_a_second

_SETTINGS = ["device=cpu", "epochs=1", "steps.word_vectors.epochs=1", "steps.doc2vec.epochs=1"]


def epoch(size: int, *more_settings: str, title: str = "CSDM epoch") -> Iterator[Result]:
    file = posts_csv("sarc-pol", size, ("text", "label", "author", "forum"))
    settings = [f"--set={setting}" for setting in (*_SETTINGS, *more_settings)]
    ours = once("sarcflow", "train", file, "--model=csdm", "-o", WORK / "csdm", *settings)
    for recipe, name in {"padded": "padding to 100 words", "packed": "packed sequences"}.items():
        theirs = once(*peer("plain_csdm"), file, recipe)
        speeds = {cost: posts_a_second(cost.output) for cost in (ours, theirs)}
        note = f"{speeds[ours]:,.0f} and {speeds[theirs]:,.0f} posts a second"
        costs = (cost._replace(seconds=size / speed) for cost, speed in speeds.items())
        yield Result(f"{title}, against {name}", size, *costs, note=note)


def full_precision_epoch(size: int) -> Iterator[Result]:
    """As the peers train, and as we do on a processor without bfloat16."""
    return epoch(size, "mixed_precision=false", title="CSDM epoch in 32 bits")
