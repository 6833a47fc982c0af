"""Each small corpus's layout, on invented rows."""

import json

import pytest

from sarcflow.corpora.catalogue import COLLECTED
from sarcflow.errors import SarcflowError
from sarcflow.ingest.source import Source


def reply(text, *ratings):
    entry = {
        "text": {"context": "Rain.", "response": text},
        "annotations": dict(enumerate(ratings)),
    }
    return json.dumps({"1": entry})


SNARK = {"input": "Which?\nOptions:\n(A) Rain is wet\n(B) Rain is fun", "target": "(B)"}
LINE = {"utterance": "Lovely.", "context": ["It rains.", "Again."], "sarcasm": True}
LABELLED = {
    "iac2": (
        [f"class,id,text\n{row}\n" for row in ("sarc,1,Sure", "notsarc,1,null", "sarc,7,Sure")],
        [("Sure", 1), ("null", 0)],
    ),
    "sign": (
        [" so fun, so dull\n so fun, so fun\n", " yay, oh no\n", " yay, alas\n"],
        [("so fun", 1), ("yay", 1), ("so dull", 0), ("oh no", 0), ("alas", 0)],
    ),
    "csc": ([reply("Great", "3", "5"), reply("Pity", "3", "4")], [("Great", 1), ("Pity", 0)]),
    "sarc-main-22k": (
        ['post_id\tpost\treply\tsarcasm\na\tRain\t"So ""dry"""\t1\na\tRain\tWet\t0\n'],
        [('So "dry"', 1), ("Wet", 0)],
    ),
    "wallace": (['comment_text,label\n"One\ntwo",-1\nSure,1\n'], [("One\ntwo", 0), ("Sure", 1)]),
    "mustard": ([json.dumps({"1_1": LINE})], [("Lovely.", 1)]),
    "snarks": (
        [json.dumps({"examples": [SNARK, {"input": "(A) Alone", "target": "(A)"}]})],
        [("Rain is wet", 0), ("Rain is fun", 1)],
    ),
}
SINCERE = {
    "goemotions": (
        ["neutral\npositive", "Thanks\t1\ta\nHi [NAME]\t0\tb\nHm\t0,1\tc\n"],
        [("Thanks", "positive"), ("Hm", "ambiguous")],
    ),
    "uci-sentiment": (
        ['"Good\t1\n', "Bad\t0\n", "Fine\t1\n"],
        [('"Good', "positive"), ("Bad", "negative"), ("Fine", "positive")],
    ),
    "tweeteval-sentiment": (
        ["1\n2\n", "A bus\nYes\n"],
        [("A bus", "neutral"), ("Yes", "positive")],
    ),
    "complaints": (
        ["1,Late,1,cars\n2,Hello,0,cars\n"],
        [("Late", "negative"), ("Hello", "neutral")],
    ),
    "app-reviews": (["Slow\n", "Neat\n"], [("Slow", "negative"), ("Neat", "positive")]),
}


@pytest.fixture
def corpus(save, tmp_path, monkeypatch):
    monkeypatch.setenv("SARCFLOW_DATA", str(tmp_path))

    def corpus(name, contents):
        for remote, content in zip(COLLECTED[name], contents, strict=True):
            save(f"{name}/{remote.name}", content)
        return Source(source=name)

    return corpus


def test_every_corpus_is_tested_and_credited(request):
    credits = (request.config.rootpath / "docs" / "corpora.md").read_text()
    assert COLLECTED.keys() == LABELLED.keys() | SINCERE.keys()
    assert all(f"`{name}`" in credits for name in COLLECTED)


@pytest.mark.parametrize("name", LABELLED)
def test_a_labelled_corpus(corpus, name):
    contents, expected = LABELLED[name]
    posts = corpus(name, contents).read()
    assert list(zip(posts["text"], posts["label"], strict=True)) == expected


@pytest.mark.parametrize("name", SINCERE)
def test_a_sentiment_is_not_taken_for_a_label(corpus, name):
    contents, expected = SINCERE[name]
    [(rows, posts)] = corpus(name, contents).batches()
    assert list(zip(posts["text"], rows["sentiment"], strict=True)) == expected
    assert posts["label"].isna().all()


def test_a_tweet_shares_a_thread_with_its_rewrites(corpus):
    threads = corpus("sign", LABELLED["sign"][0]).read()["thread"]
    assert threads.factorize()[0].tolist() == [0, 1, 0, 1, 1]


def test_snarks_are_test_pairs(corpus):
    posts = corpus("snarks", LABELLED["snarks"][0]).read()
    assert (posts["split"].tolist(), posts["pair"].nunique()) == (["test", "test"], 1)


def test_other_files_under_a_corpus_name_are_refused(corpus):
    with pytest.raises(SarcflowError, match="does not hold the published files of wallace"):
        corpus("wallace", ["a,b\n1,2\n"]).read()
