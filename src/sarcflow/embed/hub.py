"""The files of a pretrained encoder at one fixed revision."""

from pathlib import Path

from sarcflow.corpora.downloads import data_folder
from sarcflow.errors import SarcflowError

# Adapters fit only the weights that they were trained on.
REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "FacebookAI/roberta-large": "722cf37b1afa9454edce342e7895e588b6ff1d59",
}


def pinned(encoder: str) -> str | Path:
    """The folder of an encoder in `REVISIONS`: the user's own copy, or else a download."""
    if encoder not in REVISIONS:
        return encoder
    own = data_folder() / "encoders" / encoder.partition("/")[2]
    if own.is_dir():
        return own
    import huggingface_hub

    revision, wanted = REVISIONS[encoder], ["*.json", "merges.txt", "model.safetensors"]
    try:
        return huggingface_hub.snapshot_download(encoder, revision=revision, allow_patterns=wanted)
    except OSError as error:
        raise SarcflowError(
            f"Could not download {encoder} ({str(error).splitlines()[0]}) Save the files of "
            f"https://huggingface.co/{encoder}/tree/{revision} in {own}."
        ) from None
