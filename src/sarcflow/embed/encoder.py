"""A pretrained transformer encoder, by its Hugging Face name or from a folder."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from sarcflow.embed.hub import limit_waiting
from sarcflow.embed.tokens import Tokens
from sarcflow.errors import SarcflowError
from sarcflow.lazy import torch

_BASE_WIDTH = 768


class Encoder:
    """A tokenizer and its `network`. Nothing but safetensors and JSON is read from `source`.

    An encoder that a detector `saved` is opened whatever its kind, since it was trained as it is.
    """

    def __init__(self, source: str | Path, saved: bool = False) -> None:
        import transformers

        for cache in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
            os.environ.setdefault(cache, "16")  # kernels for 1,024 shapes of batch take gigabytes
        transformers.logging.set_verbosity_error()  # it would list the unused pretraining heads
        self.source, self._stored_as = source, torch.float32
        with _loading(source):
            config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
            if not saved:
                _check_kind(config, source)
            self.network = transformers.AutoModel.from_pretrained(
                source,
                use_safetensors=True,
                trust_remote_code=False,
                use_kernels=False,  # it would fetch programs from the Hub
                dtype=torch.float32,
            )
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                source, trust_remote_code=False
            )
        self.width: int = config.hidden_size
        self.tokens = Tokens(
            self._tokenizer.backend_tokenizer.to_str(),
            positions=_positions(self.network),
            typed=getattr(config, "type_vocab_size", 0) > 1,
        )

    def check_fits(self, tokens: int, setting: str) -> None:
        if self.tokens.positions and (over := tokens - self.tokens.positions) > 0:
            raise SarcflowError(
                f"The encoder '{self.source}' reads at most {self.tokens.positions} tokens, and "
                f"these settings give it up to {tokens}: lower {setting} by {over}."
            )

    def token_ids(self, texts: Iterable[str], limit: int) -> list[list[int]]:
        return self.tokens.inputs(texts, limit)["token_ids"]

    def states(
        self, token_ids: torch.Tensor, mask: torch.Tensor, types: torch.Tensor | None = None
    ) -> torch.Tensor:
        """The last layer's vector for each token."""
        from sarcflow.embed.onednn import where_it_helps

        typed = {} if types is None else {"token_type_ids": types}
        with where_it_helps(token_ids.device):
            return self.network(input_ids=token_ids, attention_mask=mask, **typed).last_hidden_state

    def halved(self) -> Self:
        """With its weights rounded to 16 bits, in which it is then saved."""
        self._stored_as = torch.float16
        self.network.to(self._stored_as).float()
        return self

    def save(self, folder: Path) -> None:
        with _no_progress_bars():
            self.network.to(self._stored_as).save_pretrained(folder)
        self.network.float()
        self._tokenizer.save_pretrained(folder)


def is_large(source: str | Path) -> bool:
    """Whether it is wider than BERT's base size. Only its configuration is read."""
    import transformers

    with _loading(source):
        config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
    return getattr(config, "hidden_size", 0) > _BASE_WIDTH


@contextmanager
def _no_progress_bars() -> Iterator[None]:
    """Turning off those of transformers turns off the Hub's too, so they are turned back on."""
    from transformers.utils import logging

    shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if shown:
            logging.enable_progress_bar()


@contextmanager
def _loading(source: str | Path) -> Iterator[None]:
    limit_waiting()
    try:
        with _no_progress_bars():
            yield
    except (OSError, ValueError) as error:
        raise SarcflowError(
            f"The encoder '{source}' cannot be loaded ({str(error).splitlines()[0]}) Set the "
            "preset's `encoder` to a local folder that holds the model, or to null to leave "
            "out the rows that need it."
        ) from None


def _check_kind(config: Any, source: str | Path) -> None:
    from transformers.models.auto import modeling_auto as kinds

    only_writes = (
        config.model_type in kinds.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES
        and config.model_type not in kinds.MODEL_FOR_MASKED_LM_MAPPING_NAMES
    )
    if config.is_encoder_decoder or only_writes or getattr(config, "is_decoder", False):
        kind = "an encoder-decoder" if config.is_encoder_decoder else "a decoder-only"
        raise SarcflowError(
            f"'{source}' is {kind} model ({config.model_type}), and would be misread: name an "
            "encoder, such as FacebookAI/roberta-base."
        )


def _positions(network: Any) -> int | None:
    """How many tokens it can read. RoBERTa numbers them from after its padding's row."""
    rows = getattr(network.config, "max_position_embeddings", None)
    table = getattr(getattr(network, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return rows if rows is None or padding is None else rows - padding - 1
