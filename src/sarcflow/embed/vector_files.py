"""Reading published word vectors: fastText's .bin and .vec, and GloVe's text format."""

import codecs
import shutil
import tempfile
from collections.abc import Collection
from pathlib import Path

import numpy as np

from sarcflow.embed.doc2vec import gensim_models
from sarcflow.embed.vectors import Vectors
from sarcflow.errors import SarcflowError
from sarcflow.ingest.streams import open_bytes


def read_vectors(file: Path, words: Collection[str], common: int) -> Vectors:
    """The vectors of `words`, and of the file's first `common` words, which are its commonest."""
    read = _read_binary if ".bin" in file.suffixes else _read_text
    found = read(file, words, common)
    if not found:
        raise SarcflowError(f"{file} holds no word vectors.")
    return Vectors(found, np.stack(list(found.values())))


def megabytes_held(file: Path) -> int:
    """While reading. A .bin is loaded whole, and may unpack to twice its size; text streams."""
    if ".bin" not in file.suffixes:
        return 0
    return (file.stat().st_size >> 20) * (1 if file.suffix == ".bin" else 2)


def _read_text(file: Path, words: Collection[str], common: int) -> dict[str, np.ndarray]:
    wanted = {word.encode() for word in words}
    found: dict[str, np.ndarray] = {}
    promised = dimensions = seen = 0
    with open_bytes(file) as lines:
        for number, line in enumerate(lines, start=1):
            line = line.removeprefix(codecs.BOM_UTF8).rstrip()
            if number == 1 and len(sizes := line.split()) == 2 and b"".join(sizes).isdigit():
                promised, dimensions = map(int, sizes)  # fastText's header; GloVe has none
            elif line:
                seen += 1
                dimensions = dimensions or line.count(b" ")
                if line.count(b" ") < max(dimensions, 1):
                    raise SarcflowError(f"{file}, line {number}: the vector is cut off or missing.")
                if seen <= common or line.partition(b" ")[0] in wanted:
                    word, *numbers = line.rsplit(b" ", dimensions)  # a few words hold spaces
                    vector = _parse(numbers, f"{file}, line {number}")
                    found.setdefault(word.decode(errors="replace"), vector)
    if seen < promised:
        raise SarcflowError(f"{file} is cut off: it holds {seen:,} of its {promised:,} words.")
    return found


def _parse(numbers: list[bytes], where: str) -> np.ndarray:
    try:
        return np.asarray_chkfinite(numbers, dtype=np.float32)
    except ValueError:
        raise SarcflowError(f"{where}: this is not a word followed by its numbers.") from None


def _read_binary(file: Path, words: Collection[str], common: int) -> dict[str, np.ndarray]:
    """A .bin holds character n-grams too, so it has a vector even for words that it never saw."""
    fasttext = gensim_models().fasttext
    with open_bytes(file) as source, tempfile.NamedTemporaryFile() as plain:
        shutil.copyfileobj(source, plain)
        plain.flush()
        try:
            model = fasttext.load_facebook_vectors(plain.name)
        except Exception as error:  # gensim reports a damaged file in many ways
            raise SarcflowError(f"{file} is not a whole fastText model ({error}).") from None
    known = sorted(word for word in words if word in model)
    return {word: model[word] for word in [*model.index_to_key[:common], *known]}
