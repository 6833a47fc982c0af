import bz2
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sarcflow.corpora import sarc
from sarcflow.errors import SarcflowError
from sarcflow.ingest.source import Source

COMMENTS = {id: {"text": f"say {id}", "author": f"u{id}", "subreddit": "pets"} for id in "abcdefgh"}
COMMENTS["c"]["author"] = "[deleted]"
FILES = {
    "comments.json": json.dumps(COMMENTS),
    "train-balanced.csv": "a|b c|1 0\r\na d|e f g|0 1 0\r\n",
    "test-balanced.csv": "d|h b|0 1\r\n",
}


@pytest.fixture
def folder(save, tmp_path):
    for name, content in FILES.items():
        save(name, content)
    return tmp_path


def test_every_response_is_a_post_with_its_context(folder, read):
    assert read(folder) == {
        "id": ["b", "c", "e", "f", "g", "h", "b#2"],
        "text": ["say b", "say c", "say e", "say f", "say g", "say h", "say b"],
        "label": [1, 0, 0, 1, 0, 0, 1],
        "author": ["ub", None, "ue", "uf", "ug", "uh", "ub"],
        "forum": ["pets"] * 7,
        "parent": ["say a"] * 2 + ["say d"] * 5,
        "thread": ["a"] * 5 + ["d"] * 2,
        "pair": ["train-1", "train-1", None, None, None, "test-1", "test-1"],
        "split": ["train"] * 5 + ["test"] * 2,
    }


def test_compressed_files_give_the_same(folder, read, save):
    packed = [save(f"z/{name}.bz2", bz2.compress(text.encode())) for name, text in FILES.items()]
    assert read(folder / "z") == read(folder)
    assert Source(source=str(folder / "z")).files() == packed


def test_one_split_file_is_read_with_the_comments_beside_it(folder, read):
    assert read(folder / "test-balanced.csv")["text"] == ["say h", "say b"]


def test_unbalanced_files_are_asked_for_and_never_replaced(folder, read, save):
    save("train-unbalanced.csv", "a|b|0\n")
    with pytest.raises(SarcflowError, match=r"test-unbalanced\.csv is missing"):
        read(folder, unbalanced=True)
    save("test-unbalanced.csv", "a|c|1\n")
    assert read(folder, unbalanced=True)["label"] == [0, 1]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("test-balanced.csv", "a|b|1\na|zz|0\n", r"line 2: the id 'zz' is absent from .*comments"),
        ("test-balanced.csv", "a|b c|1\n", r"test-balanced\.csv, line 1 is not"),
        ("test-balanced.csv", "a|b|2\n", "line 1 is not"),
        ("test-balanced.csv", " |b|1\n", "line 1 is not"),
        ("comments.json", FILES["comments.json"][:-1], r"comments\.json is truncated"),
        ("comments.json", '{"a": 3}', "'a' has no text"),
    ],
)
def test_damage_is_named(folder, read, save, name, content, message):
    save(name, content)
    with pytest.raises(SarcflowError, match=message):
        read(folder)


LIKE_JSON = st.lists(st.sampled_from(["}, ", '"x": {', '"', "\\", ": {", "é"])).map("".join)


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(LIKE_JSON, min_size=6), st.integers(10, 90), st.sampled_from([None, 1]))
def test_comments_survive_being_cut_into_chunks_anywhere(
    monkeypatch, save, read, texts, chunk, indent
):
    monkeypatch.setattr(sarc, "CHUNK_CHARACTERS", chunk)
    entries = {f"c{i}": {"text": text, "author": "}, "} for i, text in enumerate(texts)}
    save("comments.json", json.dumps(entries, indent=indent))
    assert read("train.csv", "".join(f"c0|{id}|1\n" for id in entries))["text"] == texts
