"""An epoch of `best` on a CPU. Each time is the size over the training speed."""

from collections.abc import Iterator

from benchmarks.inputs import WORK, posts_csv
from benchmarks.measure import Result, once, posts_a_second


def epoch(size: int) -> Iterator[Result]:
    file = posts_csv("sarc-pol", size, ("text", "label"))
    train = ["sarcflow", "train", file, "--model=best", "-o", WORK / "adapters"]
    train += ["--set=device=cpu", "--set=epochs=1"]
    ours, plain = once(*train), once(*train, "--set=mixed_precision=false")
    costs = (cost._replace(seconds=size / posts_a_second(cost.output)) for cost in (ours, plain))
    yield Result("`best` epoch, against its encoder in 32 bits", size, *costs)
