"""Named datasets and word vectors, downloaded once into the data folder."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

import platformdirs

from sarcflow.errors import SarcflowError
from sarcflow.files import atomic
from sarcflow.ingest.streams import open_bytes, stored

RETRIES = 2


class Remote(NamedTuple):
    url: str
    sha256: str | None = None

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


def sarc_names(unbalanced: bool) -> list[str]:
    kind = "unbalanced" if unbalanced else "balanced"
    return ["comments.json", f"train-{kind}.csv", f"test-{kind}.csv"]


_SARC = "https://nlp.cs.princeton.edu/old/SARC/2.0"
_GITHUB = "https://raw.githubusercontent.com"
_GHOSH = f"{_GITHUB}/AniSkywalker/SarcasmDetection/c830b82fbe59ec7f6e02e29f14ebbe845b618d3d"
_ISARCASMEVAL = f"{_GITHUB}/iabufarha/iSarcasmEval/dfc708b53bde1bb571abfb5692f63231c2232195"

SARC = {"sarc-pol": f"{_SARC}/pol", "sarc-main": f"{_SARC}/main"}
# Each holds its training file, then its test file.
TWEETS = {
    "ghosh": [
        Remote(
            f"{_GHOSH}/resource/train/Train_v1.txt",
            "de50d95e0fdea9ffc931daa21a9f9647682e8ce704b347de67fbeeb6e7095e06",
        ),
        Remote(
            f"{_GHOSH}/resource/test/Test_v1.txt",
            "d28276e679c2f5038346df755759b37492c6b48e7151b1364c261f8e8df25af0",
        ),
    ],
    "isarcasmeval": [
        Remote(
            f"{_ISARCASMEVAL}/train/train.En.csv",
            "fde737b69caffbcf81ebe79858ad16ac21881573c308343cd5219c4f7a800ae7",
        ),
        Remote(
            f"{_ISARCASMEVAL}/test/task_A_En_test.csv",
            "0ea25619ca3358ecc8440daac1b9bba4d18455bf5b76d874d8dd6a959e72fc49",
        ),
    ],
}
# Each is one file, in the subfolder given first.
VECTORS = {
    "fasttext-cc": (
        "fasttext",
        Remote("https://dl.fbaipublicfiles.com/fasttext/vectors-crawl/cc.en.300.vec.gz"),
    ),
    "glove-42b": ("glove", Remote("https://nlp.stanford.edu/data/glove.42B.300d.zip")),
}
DATASETS = (*SARC, *TWEETS)
NAMES = (*DATASETS, *VECTORS)


def data_folder() -> Path:
    chosen = os.environ.get("SARCFLOW_DATA")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("sarcflow")


def locate(name_or_path: str, unbalanced: bool = False) -> Path:
    """A dataset's folder or a word-vector file, downloaded if need be. Anything else is a path."""
    name = name_or_path
    if name in VECTORS:
        subfolder, remote = VECTORS[name]
        return _fetch(remote, data_folder() / subfolder)
    if name in SARC:
        remotes = [Remote(f"{SARC[name]}/{file}.bz2") for file in sarc_names(unbalanced)]
    elif name in TWEETS:
        remotes = TWEETS[name]
    elif (path := Path(name).expanduser()).exists():
        return path
    else:
        raise SarcflowError(
            f"{path} does not exist; give a file, a folder, or one of {', '.join(NAMES)}."
        )
    for remote in remotes:
        _fetch(remote, data_folder() / name)
    return data_folder() / name


def _fetch(remote: Remote, folder: Path) -> Path:
    target = folder / remote.name
    if present := stored(target):
        return present
    import pooch

    try:
        with atomic(target) as draft:
            pooch.create(
                path=draft.parent,
                base_url="",
                registry={remote.name: remote.sha256},
                urls={remote.name: remote.url},
                retry_if_failed=RETRIES,
            ).fetch(remote.name, progressbar=sys.stderr.isatty())
            with open_bytes(draft):  # most files have no checksum to expose an error page
                return target
    except SarcflowError:
        cause = "the server sent an error page or a broken file"
    except ValueError:
        cause = "its checksum is not the published file's"
    except OSError as error:
        cause = error.strerror or str(error)
    raise SarcflowError(
        f"Could not download {remote.name} ({cause}); fetch {remote.url} and save it as {target}, "
        f"or set SARCFLOW_DATA to a folder that holds {folder.name}/{remote.name}."
    )


def official(name: Path) -> tuple[str, str] | tuple[None, None]:
    """The tweet corpus that has a file of this name, and that file's split."""
    for corpus, remotes in TWEETS.items():
        for split, remote in zip(("train", "test"), remotes, strict=True):
            if name.name.lower() == remote.name.lower():
                return corpus, split
    return None, None
