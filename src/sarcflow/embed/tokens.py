"""Texts as an encoder's token ids. It needs neither PyTorch nor transformers, which load slowly."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from sarcflow.files import read_json, write_json

# By post: `token_ids`, the `own_length` of those that are not the parent's, and perhaps `types`.
Inputs = dict[str, list[Any]]
FILE = "tokens.json"


class Tokens:
    """A tokenizer, with how many `positions` its encoder has and whether it takes token types."""

    def __init__(self, tokenizer: str, positions: int | None, typed: bool) -> None:
        from tokenizers import Tokenizer

        self.positions, self.typed = positions, typed
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def markers(self, pair: bool = False) -> int:
        """How many tokens, such as [CLS], it adds to a text or to a pair of them."""
        return self._tokenizer.num_special_tokens_to_add(pair)

    def starts(self, text: str) -> list[int]:
        """Where each token begins, in characters."""
        return [at for at, _ in self._tokenizer.encode(text, add_special_tokens=False).offsets]

    def inputs(self, texts: Iterable[str], limit: int) -> Inputs:
        """Each text alone, cut to `limit` tokens with its markers."""
        limit = min(limit, self.positions or limit)
        marked = map(self._tokenizer.post_process, self._cut(texts, limit - self.markers()))
        ids = [tokens.ids for tokens in marked]
        return {"token_ids": ids, "own_length": list(map(len, ids))}

    def pairs(
        self, texts: Iterable[str], limit: int, parents: Iterable[str], parent_limit: int
    ) -> Inputs:
        """Each text and then its parent, if it has one, joined as the encoder was trained."""
        own = list(self._cut(texts, limit - self.markers()))
        joined = [
            self._tokenizer.post_process(first, second if len(second) else None)
            for first, second in zip(own, self._cut(parents, parent_limit), strict=True)
        ]
        return {
            "token_ids": [tokens.ids for tokens in joined],
            "own_length": [len(tokens) + self.markers() for tokens in own],
            **({"types": [tokens.type_ids for tokens in joined]} if self.typed else {}),
        }

    def _cut(self, texts: Iterable[str], limit: int) -> Iterator[Any]:
        for text in texts:
            tokens = self._tokenizer.encode(text, add_special_tokens=False)
            if len(tokens) > limit:
                # Cutting keeps the rest, in pieces, and joining would pair every two of them.
                tokens.truncate(limit + 1)
                tokens.truncate(max(limit, 0))
            yield tokens

    def save(self, folder: Path) -> None:
        self._tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        write_json(folder / FILE, {"positions": self.positions, "typed": self.typed})

    @classmethod
    def load(cls, folder: Path) -> Self:
        tokenizer = (folder / "tokenizer.json").read_text(encoding="utf-8")
        return cls(tokenizer, **read_json(folder / FILE))
