import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sarcflow.evaluation.copies import copy_keys, tie_copies
from sarcflow.posts import as_posts, thread_of

TEXT = "Lovely caf\u00e9 & cold soup"


def keys(*texts):
    return copy_keys(pd.Series(texts, dtype="str")).fillna("").tolist()


@pytest.mark.parametrize(
    "form",
    [
        "RT @al_1: {} https://t.co/x",
        "u/al {} (www.example.com/a)",
        "{} - #A17, $4.50, x9k2",
        "{} #sarcasm #fail /s",
        "{}!!! \N{GRINNING FACE} al@example.com",
    ],
)
@pytest.mark.parametrize("text", [TEXT, "LOVELY cafe\u0301 &amp; cold  soup."])
def test_what_a_copy_may_differ_by(form, text):
    assert keys(form.format(text)) == keys(TEXT) == ["lovelycaf\u00e9coldsoup"]


def test_texts_that_say_different_things_are_no_copies():
    texts = [
        TEXT,
        "Lovely caf\u00e9 & hot soup",
        "1/10",
        "9/10",
        ":)",
        ":(",
        "#win",
        "#fail",
        "@al",
    ]
    assert len(set(keys(*texts, " "))) == len(texts) + 1


rows = st.tuples(st.sampled_from("abcdefghijklmnop"), st.none() | st.sampled_from("stuvwxyz"))


@given(st.lists(rows, min_size=1, max_size=30))
def test_copies_share_a_thread_and_other_posts_never_part(pairs):
    posts = as_posts(pd.DataFrame(pairs, columns=["text", "thread"]))
    posts["text"] *= 12
    tied = thread_of(tie_copies(posts))
    assert tied.groupby(posts["text"]).nunique().max() == 1
    single = ~posts["text"].duplicated(keep=False)
    assert (tied[single].groupby(thread_of(posts)).nunique() == 1).all()
