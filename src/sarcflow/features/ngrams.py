"""Word and character n-grams, hashed for a whole batch of texts at once in NumPy."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np

BITS = 20
BUCKETS = 1 << BITS
WORD_ORDERS = 3
CHARACTER_ORDERS = 5

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # odd, with bits spread: 2**64 over the golden ratio
_WORD = re.compile(r"\w+(?:'\w+)?|[^\w\s]")


class Frequencies(NamedTuple):
    """A sparse matrix with a row for each text and a column for each bucket, sorted by row."""

    rows: np.ndarray
    buckets: np.ndarray
    values: np.ndarray


def word_ngrams(texts: Sequence[str]) -> Frequencies:
    """Words and punctuation in lower case. The text's start and end count as words too."""
    words = [["", *_WORD.findall(text.lower()), ""] for text in texts]
    symbols = np.fromiter(map(crc32, map(str.encode, chain.from_iterable(words))), np.uint64)
    return _count(symbols, list(map(len, words)), WORD_ORDERS)


def character_ngrams(texts: Sequence[str]) -> Frequencies:
    """Characters in their own letter case, across words."""
    symbols = np.frombuffer("".join(f"\n{text}\n" for text in texts).encode("utf-32-le"), np.uint32)
    return _count(symbols.astype(np.uint64), [len(text) + 2 for text in texts], CHARACTER_ORDERS)


def _count(symbols: np.ndarray, lengths: list[int], orders: int) -> Frequencies:
    narrowest = np.min_scalar_type(len(lengths) << BITS | BUCKETS)  # 32 bits sort twice as fast
    rows = np.repeat(np.arange(len(lengths), dtype=narrowest) << BITS, lengths)
    cells = [
        (rows[: len(buckets)] | buckets.astype(narrowest))[rows[: len(buckets)] == rows[order:]]
        for order, buckets in enumerate(_buckets(symbols, orders))
    ]
    unique, counts = np.unique(np.concatenate(cells), return_counts=True)
    return Frequencies(
        (unique >> BITS).astype(np.intp), (unique & BUCKETS - 1).astype(np.intp), counts
    )


def _buckets(symbols: np.ndarray, orders: int) -> Iterator[np.ndarray]:
    """For n from 1, the bucket of the n-gram that starts at each position."""
    hashes = np.ones(len(symbols) + 1, np.uint64)
    for order in range(orders):
        hashes = (hashes[:-1] + symbols[order:]) * _MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
        yield hashes * _MULTIPLIER >> np.uint64(64 - BITS)
