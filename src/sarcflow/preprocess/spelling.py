"""Cautious spelling correction with PyEnchant."""

import os
import shutil
import sys
import tempfile
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sarcflow.errors import SarcflowError

# Hunspell's last resort compares the word with its whole dictionary, which is most of its time.
_NO_DISTANT_GUESSES = b"\nMAXNGRAMSUGS 0\n"


class Speller:
    """Corrects likely typos and nothing else: Enchant's first guess ruins names and slang."""

    def __init__(self, language: str, max_edits: int, trusted: Container[str]) -> None:
        self._dictionary = open_dictionary(language, distant_guesses=max_edits > 1)
        self._max_edits = max_edits
        self._trusted = trusted
        self._corrections: dict[str, str] = {}  # a suggestion takes milliseconds

    def correct(self, word: str) -> str:
        """`word` or its correction. A capital may mean a name, so such words stay."""
        if not (word.isascii() and word.isalpha() and word.islower() and 3 < len(word) <= 20):
            return word
        if word not in self._corrections:
            self._corrections[word] = word if self._is_right(word) else self._nearest(word)
        return self._corrections[word]

    def _is_right(self, word: str) -> bool:
        return word in self._trusted or self._dictionary.check(word.upper())  # in any letter case

    def _nearest(self, word: str) -> str:
        from nltk.metrics import edit_distance

        for guess in self._dictionary.suggest(word):
            near = edit_distance(word, guess, transpositions=True) <= self._max_edits
            if near and guess.isalpha() and guess.islower():
                return guess
        return word


def open_dictionary(language: str, *, distant_guesses: bool = True) -> Any:
    """An Enchant dictionary, also under conda, whose Enchant does not look in its own prefix."""
    dictionaries = Path(sys.prefix, "share", "hunspell_dictionaries")
    with tempfile.TemporaryDirectory() as config, _environment_restored():
        if dictionaries.is_dir():
            (hunspell := Path(config, "hunspell")).mkdir()
            for file in dictionaries.glob(f"{language[:2]}*"):
                copy = shutil.copyfile(file, hunspell / file.name)
                if file.suffix == ".aff" and not distant_guesses:
                    copy.write_bytes(file.read_bytes() + _NO_DISTANT_GUESSES)
            os.environ["ENCHANT_CONFIG_DIR"] = config
            for library in Path(sys.prefix, "lib").glob("libenchant-2.*[ob]"):  # .so or .dylib
                os.environ["PYENCHANT_LIBRARY_PATH"] = str(library)
        try:
            import enchant
        except ImportError:
            raise SarcflowError(
                "Spelling needs the Enchant library: `conda install -c conda-forge enchant "
                "hunspell-en`, `apt install libenchant-2-2 hunspell-en-us` or "
                "`brew install enchant`."
            ) from None
        broker = enchant.Broker()
        if not broker.dict_exists(language):
            raise SarcflowError(
                f"Enchant has no '{language}' dictionary: `conda install -c conda-forge "
                "hunspell-en` or `apt install hunspell-en-us` adds the English ones."
            )
        return broker.request_dict(language)


@contextmanager
def _environment_restored() -> Iterator[None]:
    """Enchant takes its folders only from the environment, which is the calling program's too."""
    before = dict(os.environ)
    try:
        yield
    finally:
        for name in os.environ.keys() - before.keys():
            del os.environ[name]
        os.environ.update(before)
