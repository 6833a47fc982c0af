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
    yes = [1, 1.0, "1.0", True, "TRUE", " Yes ", "Sarcastic"]
    no = [0, "0", False, "no", "Not sarcastic", "non-sarcastic", "not_sarcastic"]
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
