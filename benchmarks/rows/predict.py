"""`sarcflow predict`, from CSV to CSV."""

import functools
import shutil
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.inputs import WORK, posts_csv, real, split_csv
from benchmarks.measure import Result, check, measure, once, peer
from sarcflow.models import shipped
from sarcflow.models.detector import Detector
from sarcflow.posts import as_posts

_OURS, _THEIRS = WORK / "ours.csv", WORK / "theirs.csv"
_ENCODER_POSTS = 400  # enough training to tell whether both sides score alike


@functools.cache
def _fast() -> tuple[Path, Path]:
    """Our detector and the peer's, from the text of Pol's training posts."""
    posts, ours, theirs = split_csv("sarc-pol", "train"), WORK / "fast", WORK / "peer.joblib"
    once("sarcflow", "train", posts, "-o", ours)
    once(*peer("sklearn_ngrams"), "train", posts, theirs)
    return ours, theirs


def fast(size: int) -> Iterator[Result]:
    """Both learn from Reddit, and are timed on tweets, which neither has met."""
    detector, model = _fast()
    ours = functools.partial(measure, "sarcflow", "predict", detector, "-o", _OURS)
    theirs = functools.partial(measure, *peer("sklearn_ngrams"), "predict", model, _THEIRS)
    costs = [side(posts_csv("ghosh", size)) for side in (ours, theirs)]
    for side in (ours, theirs):
        side(split_csv("sarc-pol", "test"))
    yield Result(
        "`predict` with `fast`, against scikit-learn's TF-IDF",
        size,
        *costs,
        note=f"On Pol's test text, {_accuracies()}",
    )


@functools.cache
def _encoder(model: str) -> Path:
    training = real("sarc-pol").query("split == 'train'")[:_ENCODER_POSTS]
    training[["text", "label"]].to_csv(file := WORK / "encoder-posts.csv", index=False)
    alone = ["--set=epochs=1", "--set=ngrams=false", "--set=history=false"]  # as the peer is
    once("sarcflow", "train", file, "--model", model, "-o", WORK / model, *alone)
    return WORK / model


def _against_the_pipeline(name: str, detector: Path, posts: Path, size: int) -> Result:
    ours = measure("sarcflow", "predict", detector, posts, "-o", _OURS, "--device=cpu")
    theirs = measure(*peer("transformers_pipeline"), detector, _THEIRS, posts)
    flags = [pd.read_csv(file)["predicted_sarcastic"] for file in (_OURS, _THEIRS)]
    same = (flags[0] == flags[1]).mean()  # 8 bits move a few scores across the threshold
    check(same >= 0.95, f"only {same:.1%} of the verdicts agree")
    note = f"{same:.1%} of verdicts the same; {_accuracies()}"
    return Result(
        f"`predict` with `{name}`, against the transformers pipeline", size, ours, theirs, note
    )


def best(size: int, model: str = "best") -> Iterator[Result]:
    yield _against_the_pipeline(model, _encoder(model), posts_csv("sarc-pol", size), size)


best_small = functools.partial(best, model="best-small")


@functools.cache
def _starter(name: str) -> tuple[Path, Detector]:
    """A copy that the peer can open too. Our own first use, which is slow, is not timed."""
    once("sarcflow", "predict", name, "--text", "oh great", "--device=cpu")
    folder = shutil.copytree(shipped.folder_of(name), WORK / name, dirs_exist_ok=True)
    Detector.load(folder).model.encoder_.save(folder / "merged")
    return folder, Detector.load(folder)


def starter(size: int, name: str = "starter") -> Iterator[Result]:
    """Both sides get tweets that are already clean, since the peer would read their label tags."""
    folder, detector = _starter(name)
    posts = as_posts(pd.read_csv(posts_csv("ghosh", size), keep_default_na=False))
    clean = posts[["label"]].assign(text=detector.features(posts)["uniform"].replace("", "."))
    clean.to_csv(file := WORK / "clean-tweets.csv", index=False)
    yield _against_the_pipeline(name, folder, file, size)


starter_large = functools.partial(starter, name="starter-large")


def starter_text(_: int) -> Iterator[Result]:
    command = "sarcflow", "predict", "starter", "--text", "oh great, more rain"
    once(*command)
    yield Result("`predict --text` with `starter`, start to answer", None, measure(*command))


def stream(size: int) -> Iterator[Result]:
    cost = once("sarcflow", "predict", _fast()[0], posts_csv("ghosh", size), "-o", _OURS)
    yield Result(
        "`predict` with `fast`, on a large file",
        size,
        cost,
        note=f"{size / cost.seconds:,.0f} a second",
    )


def one_text(_: int) -> Iterator[Result]:
    command = "sarcflow", "predict", _fast()[0], "--text", "oh great, more rain"
    yield Result("`predict --text` with `fast`, start to answer", None, measure(*command))


def _accuracies() -> str:
    tables = map(pd.read_csv, (_OURS, _THEIRS))
    found = ((table["predicted_sarcastic"] == table["label"]).mean() for table in tables)
    return "accuracy {:.3f} and {:.3f}".format(*found)
