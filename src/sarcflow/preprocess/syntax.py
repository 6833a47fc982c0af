"""spaCy's English model, run on our own tokens so that its output lines up with them."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sarcflow.errors import SarcflowError


class Word(NamedTuple):
    text: str
    lemma: str  # in lower case
    pos: str


class Analysis(NamedTuple):
    words: list[Word]
    heads: list[int]  # each word's head as a position, if the text was parsed


def analyse(texts: Iterable[Sequence[str]], *, parse: bool) -> Iterator[Analysis]:
    """Tags, lemmas and, if asked, a parse, for each list of tokens."""
    from spacy.tokens import Doc

    english = _english(parse)
    lemmatize = english.get_pipe("lemmatizer").lemmatize
    known: dict[tuple[int, ...], Word] = {}  # a lemma follows from the word and its tags alone
    docs = (Doc(english.vocab, words=list(text)) for text in texts)
    for doc in english.pipe(docs, batch_size=256, disable=["lemmatizer"]):
        keys = list(map(tuple, doc.to_array(["ORTH", "POS", "MORPH", "LEMMA"]).tolist()))
        for position, key in enumerate(keys):
            if key not in known:
                token = doc[position]
                lemma = token.lemma_ or lemmatize(token)[0]
                known[key] = Word(token.text, lemma.lower(), token.pos_)
        yield Analysis([known[key] for key in keys], [t.head.i for t in doc] if parse else [])


@functools.cache
def _english(parse: bool) -> Any:
    try:
        import en_core_web_sm
    except ImportError:
        raise SarcflowError(
            "Tags, lemmas and parses need spaCy's English model: "
            "`python -m spacy download en_core_web_sm`."
        ) from None
    from thinc.api import use_ops

    with use_ops("numpy", use_blis=False):  # NumPy's matrix products are the faster
        return en_core_web_sm.load(exclude=["ner", "senter"] + ([] if parse else ["parser"]))
