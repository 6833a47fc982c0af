import gzip
import zipfile

import numpy as np
import pandas as pd
import pytest

from sarcflow.embed.corpora import Corpora
from sarcflow.embed.doc2vec import Doc2Vec
from sarcflow.embed.vector_files import read_vectors
from sarcflow.embed.vectors import Vectors
from sarcflow.errors import SarcflowError
from sarcflow.features.lexicon import Lexicon
from sarcflow.models.detector import Detector

GLOVE = b'the 1 2\n" 3 4\nnull 5 6\n. . . 7 8\nrare 9 10\n'


def as_dict(vectors):
    return {name: vectors.matrix[row].tolist() for name, row in vectors.rows.items()}


def test_corpora_gather_each_users_and_forums_comments():
    posts = pd.DataFrame(
        {
            "author": ["al", "bo", "al", None, None],
            "forum": ["x", "x", "y", "y", None],
            "tokens": [["a"], ["b"], ["c", "d"], ["e"], ["f"]],
        }
    )
    assert Corpora(min_comments=2).fit(posts).corpora_.to_numpy().tolist() == [
        ["author", "al", 2, ["a", "c", "d"]],
        ["forum", "x", 2, ["a", "b"]],
        ["forum", "y", 2, ["c", "d", "e"]],
    ]


def test_doc2vec_reads_past_ten_thousand_tokens():
    def vector(ending):
        tokens = [f"w{number}" for number in range(12_000)] + ending
        table = pd.DataFrame({"author": ["al"], "forum": [None], "tokens": [tokens]})
        step = Doc2Vec(dimensions=4, epochs=1, seed=1)
        step.after({"corpora": Corpora(min_comments=1).fit(table)}).fit(table)
        return step.vectors_["author"].matrix.tolist()

    assert vector(["x", "y", "x"]) == vector(["x", "y", "x"])
    assert vector(["x", "y", "x"]) != vector(["x", "x", "y"])


def test_validation_text_shapes_no_vector(small_chain, trained, posts):
    changed = posts.copy()
    changed.loc[changed["split"] == "validation", ["text", "parent"]] = "zebra zebra"
    steps = Detector.train("csdm", small_chain("csdm"), changed, "sample").steps
    before = trained("csdm").steps
    assert as_dict(steps["word_vectors"].vectors_) == as_dict(before["word_vectors"].vectors_)
    for context, vectors in steps["doc2vec"].vectors_.items():
        assert as_dict(vectors) == as_dict(before["doc2vec"].vectors_[context])


def test_trained_word_vectors_keep_their_own_lengths(small_chain, monkeypatch):
    monkeypatch.setattr(Vectors, "standardised", lambda vectors: vectors)
    posts = pd.DataFrame({"tokens": [["oh", "great", "more", "rain"]] * 3, "parent": None})
    vectors = small_chain("cbow")["word_vectors"].fit(posts).vectors_
    # Barely trained, they are near their start, where each of 12 numbers is within 1/12 of 0.
    assert 0 < np.linalg.norm(vectors.matrix, axis=1).max() < 12**-0.5


def test_a_detector_holds_nobodys_comments(trained):
    assert "corpora" not in trained("csdm").steps


@pytest.mark.parametrize("form", ["plain", "crlf", "bom", "gz", "zip", "header"])
def test_text_vectors_keep_the_common_and_the_wanted_words(tmp_path, form):
    file = tmp_path / f"vectors.{form}"
    if form == "zip":
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("glove.txt", GLOVE)
    else:
        forms = {
            "crlf": GLOVE.replace(b"\n", b" \r\n"),
            "bom": b"\xef\xbb\xbf" + GLOVE,
            "gz": gzip.compress(GLOVE),
            "header": b"5 2\n" + GLOVE,
        }
        file.write_bytes(forms.get(form, GLOVE))
    found = as_dict(read_vectors(file, {"null", "absent"}, common=2))
    assert found == {"the": [1, 2], '"': [3, 4], "null": [5, 6]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (GLOVE + b"cut 1", "line 6: the vector is cut off"),
        (b"9 2\n" + GLOVE, "holds 5 of its 9 words"),
        (b"the one two\n", "line 1: this is not a word followed by its numbers"),
        (b"<!DOCTYPE html><html><body>Not found</body></html>", "HTML"),
    ],
)
def test_a_bad_vector_file_is_named_with_the_cause(tmp_path, content, cause):
    (tmp_path / "bad.vec").write_bytes(content)
    with pytest.raises(SarcflowError, match=f"bad.vec.*{cause}"):
        read_vectors(tmp_path / "bad.vec", set(), common=9)


def test_a_bin_file_gives_fasttexts_own_vectors_for_unseen_words_too(tmp_path):
    import fasttext

    (tmp_path / "corpus").write_text("the cat sat on the mat\n" * 50)
    model = fasttext.train_unsupervised(
        str(tmp_path / "corpus"), dim=20, bucket=50, thread=1, verbose=0
    )
    model.save_model(str(tmp_path / "model.bin"))
    found = as_dict(read_vectors(tmp_path / "model.bin", {"cat", "cats"}, common=1))
    assert list(found) == ["the", "cat", "cats"]
    for word, vector in found.items():
        subwords = [model.get_input_vector(row) for row in model.get_subwords(word)[1]]
        np.testing.assert_allclose(vector, np.mean(subwords, axis=0), atol=1e-6)

    (tmp_path / "cut.bin").write_bytes((tmp_path / "model.bin").read_bytes()[:900])
    with pytest.raises(SarcflowError, match=r"cut\.bin is not a whole fastText model"):
        read_vectors(tmp_path / "cut.bin", {"cat"}, common=1)


def test_a_sentistrength_file_has_wildcards_and_a_neutral_one(tmp_path):
    (tmp_path / "terms.txt").write_text(
        "abus*\t-3\tnote\r\nabusive\t-5\r\nfine\t1\r\n\r\nlove\t3\r\n"
    )
    polarity = Lexicon.open(tmp_path / "terms.txt").polarity
    words = ["abused", "abusive", "fine", "love", "lovely"]
    assert [polarity(word) for word in words] == [-0.5, -1, 0, 0.5, 0]


@pytest.mark.parametrize("saved", ["caf\xe9\t3\n".encode("utf-16"), '"caf\xe9"\t"3.0"'.encode()])
def test_a_lexicon_saved_by_a_spreadsheet_reads_the_same(tmp_path, saved):
    (tmp_path / "terms.txt").write_bytes(saved)
    assert Lexicon.open(tmp_path / "terms.txt").polarity("caf\xe9") == 0.5


@pytest.mark.parametrize(
    ("content", "cause"), [("", "is empty"), ("ok\t2\nlove\t30\n", "line 2"), ("a,3\n", "line 1")]
)
def test_a_bad_lexicon_is_refused(tmp_path, content, cause):
    (tmp_path / "terms.txt").write_text(content)
    with pytest.raises(SarcflowError, match=f"terms.txt.*{cause}"):
        Lexicon.open(tmp_path / "terms.txt")
