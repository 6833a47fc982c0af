"""The feature groups that are counts: all but the lexical and the embedding one."""

import functools
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self, get_args

import pandas as pd

from sarcflow.features.lexicon import Lexicon
from sarcflow.features.word_list import ListName, WordList, read_entries
from sarcflow.files import read_json, write_json
from sarcflow.preprocess.tokenize import ADDRESSES, PLACEHOLDERS, without_addresses
from sarcflow.step import Needs, Step

_WORD = re.compile(r"\w+(?:['\u2019]\w+)*")
_ELLIPSIS = re.compile(r"\.{2,}|\u2026")
_QUOTATION = re.compile(
    r"""["\u201c][^"\u201c\u201d]+["\u201d]"""
    r"|(?<!\w)['\u2018][^'\u2018\u2019]+['\u2019](?!\w)"  # single marks, where no apostrophes
)
_REPEATED_VOWEL = re.compile(r"([aeiou])\1\1", re.IGNORECASE)
_EMOTIONAL = {"ADJ", "ADV", "VERB"}


class Cues(Step):
    """Adds a column for each count, whose name starts with its group's.

    Case and punctuation are counted in the text as it was written, less its label marks.
    """

    lexicon: Path | None
    word_lists: dict[ListName, Path]  # files in place of the built-in ones
    addresses: tuple[re.Pattern[str], ...] = ADDRESSES  # in which nothing is counted

    def needs(self) -> Needs:
        return {"annotate": {}}

    def fit(self, posts: pd.DataFrame) -> Self:
        self.lexicon_ = Lexicon.open(self.lexicon)
        self.entries_ = {
            name: read_entries(name, self.word_lists.get(name)) for name in get_args(ListName)
        }
        return self

    def transform(self, posts: pd.DataFrame) -> pd.DataFrame:
        lists = {name: WordList(entries) for name, entries in self.entries_.items()}
        polarity = functools.cache(self.lexicon_.polarity)
        texts = (without_addresses(text, self.addresses) for text in posts["text"])
        forms = (posts[form] for form in ("spelled", "lemmas", "pos"))
        rows = [_count(lists, polarity, *post) for post in zip(texts, *forms, strict=True)]
        return pd.DataFrame(rows, posts.index, COLUMNS).astype("int32")

    def save(self, folder: Path) -> None:
        self.lexicon_.write(folder / "lexicon.json")
        write_json(folder / "lists.json", self.entries_)

    def load(self, folder: Path) -> Self:
        self.lexicon_ = Lexicon.read(folder / "lexicon.json")
        self.entries_ = read_json(folder / "lists.json")
        return self


def _count(
    lists: dict[str, WordList], polarity: Callable[[str], float], text: str, *forms: Iterable[str]
) -> dict[str, int]:
    listed = Counter({name: found.count(text.lower()) for name, found in lists.items()})
    words = [
        (tag, polarity(word) or polarity(lemma))
        for word, lemma, tag in zip(*forms, strict=True)
        if word[0].isalpha() and word not in PLACEHOLDERS
    ]
    tags = Counter(tag for tag, _ in words)
    return _written(text) | _parts_of_speech(tags) | _listed(listed) | _sentiment(words, listed)


def _listed(listed: dict[str, int]) -> dict[str, int]:
    return {
        "hashtag_positive": listed["positive_hashtags"],
        "hashtag_negative": listed["negative_hashtags"],
        "hashtag_contrast": bool(listed["positive_hashtags"] and listed["negative_hashtags"]),
        "discourse_temporal_compression": listed["temporal_compression"],
        "discourse_counter_factuality": listed["counter_factuality"],
        "emoticon_positive": listed["positive_emoticons"],
        "emoticon_negative": listed["negative_emoticons"],
        "emoticon_sarcastic": listed["sarcastic_emoticons"],
        "syntactic_laughter": listed["laughter"],
        "syntactic_interjections": listed["interjections"],
        # Only the fourth baseline reads these two.
        "slang_words": listed["slang"],
        "hyperbolic_intensifiers": listed["intensifiers"],
    }


def _written(text: str) -> dict[str, int]:
    words = _WORD.findall(text)
    return {
        "length_words": len(words),
        "pragmatic_exclamation_marks": text.count("!"),
        "pragmatic_question_marks": text.count("?"),
        "pragmatic_ellipses": len(_ELLIPSIS.findall(text)),
        "pragmatic_quoted_words": len(_WORD.findall(" ".join(_QUOTATION.findall(text)))),
        "pragmatic_all_capitals": sum(word.isupper() and len(word) > 1 for word in words),
        "pragmatic_repeated_vowels": sum(bool(_REPEATED_VOWEL.search(word)) for word in words),
    }


def _parts_of_speech(tags: Counter[str]) -> dict[str, int]:
    return {
        "syntactic_nouns": tags["NOUN"] + tags["PROPN"],
        "syntactic_verbs": tags["VERB"],
        "syntactic_adjectives": tags["ADJ"],
        "syntactic_adverbs": tags["ADV"],
    }


def _sentiment(words: list[tuple[str, float]], listed: dict[str, int]) -> dict[str, int]:
    positive = [tag for tag, polarity in words if polarity > 0]
    negative = [tag for tag, polarity in words if polarity < 0]

    def opposed(signs: str) -> bool:
        return bool(
            (positive and listed[f"negative_{signs}"]) or (negative and listed[f"positive_{signs}"])
        )

    return {
        "sentiment_positive_words": len(positive),
        "sentiment_negative_words": len(negative),
        "sentiment_highly_positive": bool(_EMOTIONAL.intersection(positive)),
        "sentiment_highly_negative": bool(_EMOTIONAL.intersection(negative)),
        "sentiment_word_contrast": bool(positive and negative),
        "sentiment_hashtag_contrast": opposed("hashtags"),
        "sentiment_emoticon_contrast": opposed("emoticons"),
    }


COLUMNS = list(_count({}, lambda word: 0, ""))
