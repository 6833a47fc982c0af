"""The files of a pretrained encoder at one fixed revision."""

from pathlib import Path
from typing import NamedTuple

from sarcflow.corpora.downloads import data_folder
from sarcflow.errors import SarcflowError

_WEIGHTS = "model.safetensors"


class Revision(NamedTuple):
    commit: str
    sha256: str  # of its weights


# Adapters fit only the weights that they were trained on.
REVISIONS = {
    "FacebookAI/roberta-base": Revision(
        "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
    ),
    "FacebookAI/roberta-large": Revision(
        "722cf37b1afa9454edce342e7895e588b6ff1d59",
        "047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38",
    ),
}


def pinned(encoder: str) -> str | Path:
    """The folder of an encoder in `REVISIONS`: the user's own copy, or else a download."""
    if encoder not in REVISIONS:
        return encoder
    commit, sha256 = REVISIONS[encoder]
    own = data_folder() / "encoders" / encoder.partition("/")[2]
    remedy = f"Save the files of https://huggingface.co/{encoder}/tree/{commit} in {own}."
    if own.is_dir():
        import pooch

        if not (own / _WEIGHTS).is_file() or pooch.file_hash(own / _WEIGHTS) != sha256:
            raise SarcflowError(f"{own / _WEIGHTS} is missing, damaged or another model. {remedy}")
        return own
    import huggingface_hub

    wanted = ["*.json", "merges.txt", _WEIGHTS]
    try:
        return huggingface_hub.snapshot_download(encoder, revision=commit, allow_patterns=wanted)
    except OSError as error:
        cause = str(error).splitlines()[0]
        raise SarcflowError(f"Could not download {encoder} ({cause}) {remedy}") from None
