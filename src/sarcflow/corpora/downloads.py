"""Named datasets and word vectors, downloaded once into the data folder."""

import os
import sys
from pathlib import Path

import platformdirs

from sarcflow.corpora.catalogue import (
    COLLECTED,
    NAMES,
    SARC,
    TWEETS,
    VECTORS,
    Remote,
    sarc_names,
)
from sarcflow.errors import SarcflowError
from sarcflow.files import atomic
from sarcflow.ingest.streams import open_bytes, stored

RETRIES = 2


def data_folder() -> Path:
    chosen = os.environ.get("SARCFLOW_DATA")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("sarcflow")


def folder_name(name: str) -> str:
    """The folder that holds a named download's files, within the data folder."""
    return VECTORS[name][0] if name in VECTORS else name


def remote_files(name: str, unbalanced: bool = False) -> list[Remote]:
    if name in VECTORS:
        return [VECTORS[name][1]]
    if name in SARC:
        return [Remote(f"{SARC[name]}/{file}.bz2") for file in sarc_names(unbalanced)]
    return (TWEETS | COLLECTED)[name]


def is_download(source: str) -> bool:
    """A user's own `complaints` or `sign` is not hidden by the corpus of that name."""
    return source in NAMES and not (source in COLLECTED and Path(source).exists())


def locate(name_or_path: str, unbalanced: bool = False) -> Path:
    """A dataset's folder or a word-vector file, downloaded if need be. Anything else is a path."""
    name = name_or_path
    if is_download(name):
        files = [fetch(name, remote.name) for remote in remote_files(name, unbalanced)]
        return files[0] if name in VECTORS else files[0].parent
    # Path.expanduser raises for a name such as ~$posts.xlsx, which Excel leaves beside a workbook.
    if not (path := Path(os.path.expanduser(name))).exists():  # noqa: PTH111
        raise SarcflowError(
            f"{path} does not exist; give a file, a folder, or one of {', '.join(NAMES)}."
        )
    return path


def fetch(name: str, file_name: str) -> Path:
    """One file of a named download. A copy that is already there may be packed differently."""
    remotes = [*remote_files(name), *remote_files(name, unbalanced=True)]
    remote = next(remote for remote in remotes if remote.name == file_name)
    target = data_folder() / folder_name(name) / file_name
    if present := stored(target):
        return present
    try:
        with atomic(target) as draft:
            _download(remote, draft)
        return target
    except ValueError:
        cause = "its checksum is not the published file's"
    except OSError as error:
        cause = error.strerror or str(error)
    raise SarcflowError(
        f"Could not download {file_name} ({cause}); fetch {remote.url} and save it as {target}, "
        f"or set SARCFLOW_DATA to a folder that holds {target.parent.name}/{file_name}."
    )


def _download(remote: Remote, file: Path) -> None:
    import pooch

    pooch.create(
        path=file.parent,
        base_url="",
        registry={file.name: remote.sha256},
        urls={file.name: remote.url},
        retry_if_failed=RETRIES,
    ).fetch(file.name, progressbar=sys.stderr.isatty())
    if not remote.sha256:
        _check_whole(file)


def _check_whole(file: Path) -> None:
    """With no checksum, only an archive's own end shows that all of it came."""
    try:
        with open_bytes(file) as content:
            while content.read(2**24):
                pass
    except SarcflowError:
        cause = "the server sent an error page, or a file that is broken or cut short"
        raise OSError(cause) from None
