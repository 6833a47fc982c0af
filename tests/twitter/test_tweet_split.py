import dataclasses

import pandas as pd
import pytest

from sarcflow.errors import SarcflowError
from sarcflow.evaluation.audit import audit
from sarcflow.evaluation.folds import fold_numbers, out_of_fold
from sarcflow.posts import as_posts

DAYS = "abcdefghijklmnopqrst"


def table(*rows, columns=("text", "label", "split")):
    """These rows, after twenty plain ones that no filter drops."""
    plain = [(f"the weather is fine on day {day}", n % 2, "train") for n, day in enumerate(DAYS)]
    return as_posts(
        pd.DataFrame([dict(zip(columns, row, strict=False)) for row in [*plain, *rows]])
    )


@pytest.fixture
def split(tweet_split):
    return dataclasses.replace(tweet_split, label_by_keyword=False)


def test_the_sample_loses_the_tweets_that_were_put_there_to_go(params, tweet_split):
    read = params.inputs.tweets["tweets"].read()
    kept, dropped = tweet_split.apply(read, "sample")
    expected = {"no_label": 5, "retweet": 8, "url_only": 4, "not_english": 6, "duplicate": 8}
    assert {reason: count for reason, count in dropped.items() if count} == expected
    assert len(kept) + sum(dropped.values()) == len(read)
    assert kept["label"].value_counts().to_dict() == {0: 160, 1: 160}
    assert list(kept.columns) == list(read.columns)


@pytest.mark.parametrize(("untagged_sincere", "untagged"), [(False, -1), (True, 0)])
def test_keywords_label_in_any_case(tweet_split, untagged_sincere, untagged):
    texts = ["a #SARCASM", "b #NotSarcastic", "c #sarcasm #notsarcasm", "d #not", "e #sarcasms"]
    split = dataclasses.replace(tweet_split, untagged_sincere=untagged_sincere)
    labelled = split.labelled(as_posts(pd.DataFrame({"text": texts})), "file")
    assert labelled["label"].fillna(-1).tolist() == [1, 0, -1, -1, untagged]


def test_labels_come_from_the_file_or_from_keywords_and_never_both(tweet_split, split):
    with pytest.raises(SarcflowError, match="labels of its own"):
        tweet_split.apply(table(), "file")
    with pytest.raises(SarcflowError, match="turn label_by_keyword on"):
        split.apply(as_posts(table()[["text"]]), "file")


def test_an_official_test_set_stays_whole_and_training_gives_way(split):
    official = ["RT @a: hi", "http://t.co/x", "Great , more RAIN", "great more rain", "#sarcasm"]
    rows = [(text, 1, "test") for text in official]
    kept, dropped = split.apply(table(*rows, ("@bo Great, more rain! #not", 0, "train")), "file")
    assert kept.loc[kept["split"] == "test", "text"].tolist() == official
    assert dropped["also_in_test"] == sum(dropped.values()) == 1


def test_different_emoji_are_not_duplicates(split):
    _, dropped = split.apply(
        table(("😂", 1), ("😭", 0), ("😂 #sarcasm", 1), ("@a #not", 1)), "file"
    )
    assert (dropped["duplicate"], dropped["no_text"]) == (1, 1)


def test_a_stated_language_comes_before_a_guessed_one(split):
    french = "je ne sais pas pourquoi le train est encore en retard"
    rows = [(french + " ce soir", "en-GB"), ("this is fine", "de"), (french, "und"), ("ugh", None)]
    posts = table(
        *[(text, 1, "train", lang) for text, lang in rows],
        columns=("text", "label", "split", "lang"),
    )
    kept, _ = split.apply(posts, "file")
    assert kept["text"][20:].tolist() == [french + " ce soir", "ugh"]


def test_neither_labels_nor_tags_nor_row_order_choose_the_rows_kept(split):
    posts = table(*[(f"said twice {n}", label) for label in (1, 0) for n in range(30)])
    flipped = posts.assign(label=1 - posts["label"], text=posts["text"] + " #sarcasm")
    kept, other = (split.apply(rows, "file")[0] for rows in (posts, flipped[::-1]))
    assert set(kept["id"]) == set(other["id"])
    assert 5 < kept["label"][20:].sum() < 25


def test_folds_are_stratified_and_keep_threads_together(tweets):
    assert (pd.crosstab(fold_numbers(tweets, 10, 1), tweets["label"]) == 16).all(axis=None)
    threaded = tweets.assign(thread=(tweets.index // 4).astype(str))
    assert fold_numbers(threaded, 10, 1).groupby(threaded["thread"]).nunique().max() == 1
    with pytest.raises(SarcflowError, match="too few for 10 folds"):
        fold_numbers(tweets.head(6), 10, 1)


def test_no_post_is_scored_by_a_fit_that_saw_it(tweets):
    unseen = out_of_fold(tweets, 5, 1, lambda rest, held: ~held["id"].isin(rest["id"]))
    assert unseen.tolist() == [1] * len(tweets)


def test_the_audit_finds_each_kind_of_leak(params):
    rows = [(f"a treat {n} {'#Sarcasm' * (n % 2)}", n % 2, "train") for n in range(60)]
    rows += [("@al A TREAT, 1!", 1, "test"), ("a treat 2", 1, "test"), ("new", 0, "test")]
    found = audit(table(*rows), params.marks).fillna({"token": ""})
    assert found.to_numpy().tolist() == [
        ["all_posts", "", 83, 41, 42],
        ["copies", "", 4, 1, 3],
        ["test_text_in_train", "", 2, 0, 2],
        ["conflicting_labels", "", 2, 1, 1],
        ["label_marks", "", 30, 0, 30],
        ["giveaway_token", "#sarcasm", 30, 0, 30],
    ]


def test_the_audit_takes_unlabelled_posts(params):
    found = audit(as_posts(pd.DataFrame({"text": ["", "sure /s"]})), params.marks)
    assert found["posts"].tolist() == [2, 0, 0, 0, 1]
