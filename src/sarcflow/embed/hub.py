"""The files of a pretrained encoder at one fixed revision."""

from pathlib import Path
from typing import NamedTuple

from sarcflow.corpora.downloads import data_folder
from sarcflow.errors import SarcflowError

_ROBERTA_TOKENIZER = {
    "tokenizer.json": "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
    "tokenizer_config.json": "994f46754c5bf4014f1aa92d34b1374319c3a6b3f702105cd5b742beaecd18ce",
    "vocab.json": "9e7f63c2d15d666b52e21d250d2e513b87c9b713cfa6987a82ed89e5e6e50655",
    "merges.txt": "1ce1664773c50f3e0cc8842619a93edc4624525b728b188a9e0be33b7726adc5",
}


class Revision(NamedTuple):
    commit: str
    files: dict[str, str]  # the SHA-256 of each, by its name


# Adapters fit only the weights and the tokens that they were trained on.
REVISIONS = {
    "FacebookAI/roberta-base": Revision(
        "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        {
            "model.safetensors": "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
            "config.json": "ef0185e2aae6e06c5f105a285006952c340e20c7dbf43c86ec82601b13fc45e9",
            **_ROBERTA_TOKENIZER,
        },
    ),
    "FacebookAI/roberta-large": Revision(
        "722cf37b1afa9454edce342e7895e588b6ff1d59",
        {
            "model.safetensors": "047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38",
            "config.json": "82ba49810e6441735e696033ac2512ee09da555507b2917ac3865b202d592cc3",
            **_ROBERTA_TOKENIZER,
        },
    ),
}


def limit_waiting() -> None:
    """Wait a day at most for the Hub: httpx2 crashes on a timeout of more than 24 days."""
    from huggingface_hub import constants

    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 60 * 60)


def pinned(encoder: str) -> str | Path:
    """The folder of an encoder in `REVISIONS`: the user's own copy, or else a download."""
    if encoder not in REVISIONS:
        return encoder
    commit, files = REVISIONS[encoder]
    own = data_folder() / "encoders" / encoder.partition("/")[2]
    remedy = f"Save the files of https://huggingface.co/{encoder}/tree/{commit} in {own}."
    if own.is_dir():
        import pooch

        for name, sha256 in files.items():
            if not (own / name).is_file() or pooch.file_hash(own / name) != sha256:
                raise SarcflowError(f"{own / name} is missing, damaged or another model. {remedy}")
        return own
    import huggingface_hub

    limit_waiting()
    try:
        return huggingface_hub.snapshot_download(encoder, revision=commit, allow_patterns=[*files])
    except OSError as error:
        cause = str(error).splitlines()[0]
        raise SarcflowError(f"Could not download {encoder} ({cause}) {remedy}") from None
