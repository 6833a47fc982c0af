import numpy as np
import pandas as pd
import pytest

from sarcflow.errors import SarcflowError
from sarcflow.evaluation.folds import fold_numbers
from sarcflow.evaluation.split import Split
from sarcflow.posts import as_posts


@pytest.fixture
def split(defaults):
    def apply(posts, **changes):
        values = defaults["split"] | {"sarcastic_share": None} | changes
        return Split.checked(values, "split").apply(posts, "posts.csv")

    return apply


def pairs(train, test):
    splits = ["train"] * train + ["test"] * test
    rows = [
        {"text": f"post {n} {label}", "label": label, "thread": n, "pair": n, "split": split}
        for n, split in enumerate(splits)
        for label in (0, 1)
    ]
    return as_posts(pd.DataFrame(rows))


def sizes(posts):
    return posts.groupby(["split", "label"]).size().unstack().T.to_dict("list")


def test_a_fifth_of_the_training_threads_is_held_whole(split):
    kept, _ = split(pairs(100, 30))
    assert sizes(kept) == {"train": [80, 80], "validation": [20, 20], "test": [30, 30]}
    assert (kept.groupby("thread")["split"].nunique() == 1).all()


def test_an_unsplit_file_is_stratified(split):
    table = pd.DataFrame(
        {"text": [f"post {n}" for n in range(500)], "label": [1, 0, 0, 0, 0] * 100}
    )
    kept, _ = split(as_posts(table))
    assert sizes(kept) == {"train": [256, 64], "validation": [64, 16], "test": [80, 20]}


@pytest.mark.parametrize(("share", "test"), [(0.2, [40, 10]), (0.8, [10, 40])])
def test_sampling_drops_from_the_class_in_excess(split, share, test):
    kept, dropped = split(pairs(100, 40), sarcastic_share=share)
    assert sizes(kept)["test"] == test
    assert dropped["class_in_excess"] == 75 + 30


def test_only_the_first_training_pairs_are_kept(split):
    kept, _ = split(pairs(100, 30), train_pairs=50)
    assert set(kept["pair"].astype(int)) == {*range(50), *range(100, 130)}


def test_dropped_rows_add_up_and_the_test_set_stays_whole(split):
    posts = pairs(100, 30)
    posts.loc[[0, 1, 259], "text"] = [" ", "[deleted]", ""]
    posts.loc[5, "label"] = None
    kept, dropped = split(posts)
    assert {reason: n for reason, n in dropped.items() if n} == {"no_label": 1, "no_text": 2}
    assert (len(kept), sizes(kept)["test"]) == (257, [30, 30])


def test_test_rows_and_row_order_do_not_move_training_rows(split):
    def roles(posts, **changes):
        kept, _ = split(posts, sarcastic_share=0.2, **changes)
        return kept[kept["split"] != "test"].set_index("id")["split"].to_dict()

    assert roles(pairs(100, 30)) == roles(pairs(100, 7).iloc[::-1])
    assert roles(pairs(100, 30)) != roles(pairs(100, 30), seed=2)


def test_one_class_is_an_error_that_names_the_file(split):
    with pytest.raises(SarcflowError, match=r"posts\.csv.* 0 sincere"):
        split(pairs(20, 5).assign(label=1))


def test_copies_of_a_text_stay_on_one_side(split):
    texts = [form.format(n) for n in range(100) for form in ("post {}", "Post {}!")]
    kept, _ = split(as_posts(pd.DataFrame({"text": texts, "label": [0, 0, 1, 1] * 50})))
    assert list(kept["split"][::2]) == list(kept["split"][1::2])
    assert sizes(kept)["test"] == [20, 20]


def sentence(number):
    """A text of its own for each number, with no digit in it."""
    return "what a fine " + "".join(chr(ord("a") + int(digit)) for digit in f"{number:04}")


@pytest.mark.parametrize("per_thread", [None, 1, 2, 6])
def test_copies_stay_together_whatever_their_threads(split, per_thread):
    said = np.random.default_rng(0).permutation(np.repeat(range(200), 3))
    texts = [f"@u{row} {sentence(n)} no. {row} https://t.co/{row}" for row, n in enumerate(said)]
    threads = per_thread and np.arange(600) // per_thread
    posts = as_posts(pd.DataFrame({"text": texts, "label": said % 2, "thread": threads}))
    kept, _ = split(posts)
    for side in (kept["split"], fold_numbers(kept, 5, 1), kept["thread"]):
        assert side.groupby(said).nunique().max() == 1
    assert 90 < (kept["split"] == "test").sum() < 150
    assert split(posts[::-1])[0]["split"].tolist() == kept["split"].tolist()[::-1]


def test_a_few_copies_join_their_whole_threads(split):
    posts = pairs(100, 0)
    posts.loc[[0, 21], "text"], posts.loc[[20, 41], "text"] = sentence(1), sentence(2)
    kept, _ = split(posts)
    changed = kept["thread"] != posts["thread"]
    assert kept["thread"][changed].to_dict() == dict.fromkeys([20, 21, 40, 41], "0")


@pytest.mark.parametrize("reply", ["Yes", "I am a bot, and this was done automatically"])
def test_a_reply_in_every_thread_does_not_chain_them(split, reply):
    posts = pairs(100, 0)
    replies = posts[::2].assign(text=reply, id=lambda rows: "reply " + rows["id"])
    kept, _ = split(as_posts(pd.concat([posts, replies])))
    assert kept[:200].groupby("pair")["split"].nunique().max() == 1
    assert (kept["split"][:200] == "test").sum() == 40
    assert kept["split"][200:].nunique() == (3 if reply == "Yes" else 1)


def test_training_gives_way_to_given_test_and_validation_sets(split):
    posts = pairs(100, 30)
    posts.loc[:39, "split"] = "validation"
    posts.loc[[0, 50, 200, 202], "text"] = [f"{sentence(1)} @u{n}" for n in range(4)]
    posts.loc[[2, 52], "text"] = sentence(2)
    kept, dropped = split(posts)
    assert set(posts["id"]) - set(kept["id"]) == {"1", "51", "53"}
    assert (dropped["also_in_test"], dropped["also_in_validation"]) == (2, 1)
    assert kept.loc[kept["split"] == "test", "thread"].nunique() == 29  # for the intervals


def test_a_post_too_long_to_read_is_counted(split):
    posts = pairs(20, 5)
    posts.loc[0, "text"] = posts.loc[2, "parent"] = "a " * 50_001
    assert split(posts)[1]["too_long"] == 2


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"thread": "support"}, "1 for 40 posts.*thread_column"),
        ({"text": [f"{sentence(n % 2)} {n}" for n in range(40)]}, "copies of 2 texts"),
    ],
)
def test_posts_that_cannot_be_parted_are_refused_with_the_cause(split, columns, cause):
    with pytest.raises(SarcflowError, match=cause):
        split(pairs(20, 0).assign(**columns))
