import pandas as pd
import pytest

from sarcflow.errors import SarcflowError
from sarcflow.ingest.columns import Columns
from sarcflow.posts import SCHEMA


def posts(table, **settings):
    return Columns(**settings).to_posts(pd.DataFrame(table))


def test_usual_names_in_any_case_and_no_other_columns():
    table = pd.DataFrame(
        [["hi", True, "ann", "pets", "hello", 3]],
        columns=[" Body", "Is Sarcastic", "USER", "SubReddit", "parent-comment", 0],
        index=["x"],
    )
    result = Columns().to_posts(table)
    assert list(result) == list(SCHEMA)
    assert result.iloc[0].tolist()[:6] == ["1", "hi", 1, "ann", "pets", "hello"]
    assert table.index.tolist() == ["x"]


def test_label_spellings():
    yes = [1, 1.0, "1.00E+00", True, "TRUE", " Yes ", "Sarcastic"]
    no = [0, "0.0", False, "no", "Not sarcastic", "non-sarcastic", "not_sarcastic"]
    labels = posts({"text": "hi", "label": [*yes, *no, None, "", "NA"]})["label"]
    assert labels.fillna(-1).tolist() == [1] * 7 + [0] * 7 + [-1] * 3


@pytest.mark.parametrize("odd", ["maybe", 2, 0.5, 10, "1,000"])
def test_an_unknown_label_is_named_unless_labels_are_ignored(odd):
    table = {"text": "hi", "label": [1, odd], "split": "fold 3"}
    with pytest.raises(SarcflowError, match=f"row 2: the label '{odd}' is unknown"):
        posts(table)
    assert posts(table, ignore_labels=True)[["label", "split"]].isna().all(axis=None)


def test_split_spellings():
    splits = posts({"text": "hi", "split": ["Train", "dev", "TEST"]})["split"]
    assert splits.tolist() == ["train", "validation", "test"]


def test_two_candidates_for_the_text_need_a_choice():
    table = {"tweet": ["a"], "comment": ["b"]}
    with pytest.raises(SarcflowError, match=r"'tweet', 'comment'.*set text_column"):
        posts(table)
    assert posts(table, text_column="Comment")["text"][0] == "b"
    assert posts(table, parent_column="tweet")["text"][0] == "b"
    assert posts(table | {"Text": ["c"]})["text"][0] == "c"


def test_a_chosen_column_must_exist_and_an_empty_choice_means_none():
    table = {"text": ["a"], "user": ["ann"]}
    with pytest.raises(SarcflowError, match="no 'who' column among 'text', 'user'"):
        posts(table, author_column="who")
    assert posts(table, author_column="")["author"].isna().all()


def test_replies_to_one_parent_share_a_thread():
    parents = ["p", "q", "p", "", "[deleted]"]
    threads = posts({"comment": "hi", "parent_comment": parents})["thread"]
    assert threads[0] == threads[2] != threads[1]
    assert threads.isna().tolist() == [False, False, False, True, True]


def test_an_over_long_text_is_kept_whole():
    assert len(posts({"text": ["a" * 100_001]})["text"][0]) == 100_001


def test_a_text_must_not_be_a_list():
    with pytest.raises(SarcflowError, match="row 1: 'text' holds a list"):
        posts({"text": [["a", "b"]]})


@pytest.mark.parametrize(
    "name", ["Review", "Message", "Content", "Feedback", "Snippet", "Comments", "reviewText", "Q7"]
)
def test_a_column_that_is_plainly_the_text(name):
    others = {} if name == "Q7" else {"Stars": [5], "Town": ["Hull"]}
    assert posts({name: ["Fine"], **others})["text"][0] == "Fine"


@pytest.mark.parametrize(
    ("table", "text"),
    [
        ({"Comments": ["12"], "Message": ["a"]}, "a"),
        ({"Snippet": ["a…"], "Full Text": ["ab"]}, "ab"),
        ({"Review": ["a"], "Comment": ["b"]}, None),
        ({"Caption": ["a"], "Comments": [12]}, None),
        ({"Order": ["1001"]}, None),
    ],
)
def test_counts_and_excerpts_are_not_the_text(table, text):
    if text:
        assert posts(table)["text"][0] == text
    else:
        with pytest.raises(SarcflowError, match="set text_column"):
            posts(table)


def test_a_dot_reaches_into_an_object():
    table = {"post": [{"said": {"en": "a"}}, None], "user": [{"username": "ann"}, {}]}
    found = posts(table, text_column="post.said.en")
    assert (found["text"].tolist(), found["author"][0]) == (["a", ""], "ann")
    assert posts({"text": ["a"], "user_username": ["bo"]})["author"][0] == "bo"


@pytest.mark.parametrize(
    "labels", [["sarc", "notsarc"], ["Ironic", "non-ironic"], ["irony", "sincere"], [1, -1]]
)
def test_usual_words_for_the_labels(labels):
    assert posts({"text": "hi", "label": labels})["label"].tolist() == [1, 0]


def test_minus_one_beside_zero_is_not_taken_for_sincere():
    with pytest.raises(SarcflowError, match="both -1 and 0"):
        posts({"text": "hi", "label": [1, 0, -1]})


def test_any_label_can_be_named_as_the_sarcastic_one():
    table = {"text": "hi", "label": ["Snark", "praise", "1", ""]}
    with pytest.raises(SarcflowError, match="set sarcastic_label"):
        posts(table)
    assert posts(table, sarcastic_label="snark")["label"].fillna(-1).tolist() == [1, 0, 0, -1]
    with pytest.raises(SarcflowError, match="no label 'snarky'"):
        posts(table, sarcastic_label="snarky")


@pytest.mark.parametrize("other", [[0, 0], ["positive", "negative"], [1, None]])
def test_two_label_columns_must_agree(other):
    table = {"text": "hi", "label": other, "sarcastic": ["yes", "no"]}
    with pytest.raises(SarcflowError, match=r"'label', 'sarcastic'.*set label_column"):
        posts(table)
    assert posts(table, label_column="sarcastic")["label"].tolist() == [1, 0]
    assert posts(table | {"label": [1, 0]})["label"].tolist() == [1, 0]


def test_a_pair_is_two_rows_one_of_each_label(said):
    table = {"text": "hi", "label": [1, 0, 1], "Pair": ["a", "a", "b"]}
    assert posts(table)["pair"].tolist() == ["a", "a", "b"]
    table["Pair"] = ["en-fr"] * 3
    assert posts(table)["pair"].isna().all()
    assert "'Pair' does not hold pairs" in said()
    with pytest.raises(SarcflowError, match="'Pair' does not hold pairs"):
        posts(table, pair_column="Pair")


def test_a_thread_column_that_cannot_be_split_by_is_named(said):
    posts({"text": "hi", "label": [0, 1] * 20, "conversation_id": "billing"})
    assert "'conversation_id' puts all 40 posts in 1 thread" in said()
    posts({"text": "hi", "label": [0, 1] * 20, "conversation_id": list(range(10)) * 4})
    assert not said()


def test_a_missing_id_never_takes_a_given_one():
    assert posts({"text": "hi", "id": [None, "1", None]})["id"].tolist() == ["1#2", "1", "3"]
