import dataclasses
import math

import numpy as np
import pandas as pd
import pytest

from sarcflow.errors import SarcflowError
from sarcflow.features.cues import COLUMNS
from sarcflow.features.groups import COUNTED, counts, embedding
from sarcflow.features.terms import Tfidf
from sarcflow.features.word_list import WordList

KNOWN_COUNTS = {
    "length_words": ("@al I don't mind, really http://t.co/x #sarcasm", 4),
    "hashtag_positive": ("#Happy and #blessed, not happy or #happyhour", 2),
    "hashtag_negative": ("#hate this #WASTE", 2),
    "hashtag_contrast": ("#perfect #great #fail", 1),
    "discourse_temporal_compression": ("Suddenly, out of the blue, snow", 2),
    "discourse_counter_factuality": ("And yet, nevertheless, a yeti", 2),
    "emoticon_positive": ("yes :) :-D 😂😂 :(", 4),
    "emoticon_negative": ("no :( -_- 😭 :) http://t.co/x", 3),
    "emoticon_sarcastic": ("sure ;) :P 🙄 note:Paris", 3),
    "syntactic_nouns": ("@al The dog chased a ball in London", 3),
    "syntactic_verbs": ("She runs and he swims", 2),
    "syntactic_adjectives": ("It is a big red house", 2),
    "syntactic_adverbs": ("He spoke very slowly", 2),
    "syntactic_laughter": ("LOL hahahaha loool lollipop", 3),
    "syntactic_interjections": ("Oh woooow, Ohio", 2),
    "pragmatic_exclamation_marks": ("Go!!!!! Now!", 6),
    "pragmatic_question_marks": ("What?? http://t.co/x?a=1", 2),
    "pragmatic_ellipses": ("Well... fine… ok. End.....", 3),
    "pragmatic_quoted_words": ("""my "best friend" isn't 'busy', it's “fine”""", 4),
    "pragmatic_all_capitals": ("I LOVE this SO Much @NASA #SARCASM", 2),
    "pragmatic_repeated_vowels": ("sooo good, yaaaay", 2),
    "sentiment_positive_words": ("I love this wonderful traffic :)", 2),
    "sentiment_negative_words": ("I hate this awful, terrible day", 3),
    "sentiment_highly_positive": ("a wonderful, lovely day", 1),
    "sentiment_highly_negative": ("a terrible day", 1),
    "sentiment_word_contrast": ("I love being cheated", 1),
    "sentiment_hashtag_contrast": ("I love this #fail", 1),
    "sentiment_emoticon_contrast": ("an awful day :)", 1),
    "slang_words": ("idk tbh", 2),
    "hyperbolic_intensifiers": ("sooo very tired", 2),
}


@pytest.mark.parametrize("column", COLUMNS)
def test_each_column_has_its_known_count(featurise, column):
    text, expected = KNOWN_COUNTS[column]
    assert featurise(text, "")[column].tolist() == [expected, 0]


def test_agreeing_signs_are_no_contrast_and_a_noun_is_not_highly_emotional(featurise):
    posts = featurise("a gift :) #happy", "the murder :( #sad")
    assert posts.filter(regex="sentiment_.*_words").to_numpy().tolist() == [[1, 0], [0, 1]]
    assert not posts.filter(regex="contrast|highly").any(axis=None)


def test_the_groups_have_the_papers_sizes(tweets):
    sizes = {group: counts(tweets, [group]).shape[1] for group in COUNTED}
    assert list(sizes.values()) == [1, 3, 2, 3, 6, 6, 7]


def test_a_tweet_like_the_worked_example(featurise):
    tweet = "@ann @Bo_2 Mr Lee, I can vouch for this guy. Took 2 dogs #Sarcasm https://t.co/Ab1"
    post = featurise(tweet).iloc[0]
    opening = "AT_USER AT_USER mr lee , i can vouch for this guy ."
    assert " ".join(post["tokens"]) == f"{opening} took NUMBER dogs URL"
    assert " ".join(post["lemmas"]) == f"{opening} take NUMBER dog URL"
    assert " ".join(post["terms"]) == "AT_USER AT_USER mr lee vouch guy take NUMBER dog URL"


def test_a_word_list_can_be_replaced(prepared, featurise, tmp_path):
    file = tmp_path / "laughs.txt"
    cues = dataclasses.replace(prepared[0]["cues"], word_lists={"laughter": file})
    posts = featurise("kek lol, top  KEK, giggling")
    with pytest.raises(SarcflowError, match="one entry a line"):
        cues.fit(posts)
    file.write_text("Kek\n\ngiggl*\n")
    assert cues.fit(posts).transform(posts)["syntactic_laughter"].tolist() == [3]
    assert WordList([]).count("anything") == 0


def test_tfidf_has_wekas_weights_and_vocabulary():
    posts = pd.DataFrame({"terms": [["a", "a", "b"], ["a"], ["c", "d"], ["c", "d", "e"]]})
    tfidf = Tfidf.by_class(posts.assign(label=[1, 1, 0, 0]), 1)
    assert list(tfidf.weights) == ["a", "c", "d"]  # c and d tie
    weight = math.log(2) * math.log(4 / 2)
    assert tfidf.matrix([["d", "a", "z"]]).toarray().tolist() == [[weight, 0, weight]]
    assert list(Tfidf.overall(posts, 2).weights) == ["a", "c"]
    with pytest.raises(SarcflowError, match="only stop words"):
        Tfidf.overall(pd.DataFrame({"terms": [[]]}), 2)


def test_bl1_ignores_word_order(tweets):
    terms = list(tweets["terms"][0])
    forwards, backwards = Tfidf.by_class(tweets, 1000).matrix([terms, terms[::-1]]).toarray()
    assert forwards.any()
    assert (forwards == backwards).all()


def test_bl2_is_the_mean_of_the_known_words(prepared, featurise):
    vectors = prepared[0]["word_vectors"].vectors_
    love, day = vectors.matrix[vectors.lookup(["love", "day"])]
    found = embedding(featurise("love", "love zzyzx day", "zzyzx"))
    assert love.any()
    np.testing.assert_allclose(found, [love, (love + day) / 2, 0 * love], rtol=1e-6)


@pytest.fixture
def baseline_change(params, tweets, featurise):
    def change(name, ending):
        features = params.twitter.baselines.feature_sets(tweets)[name]
        before, after = np.asarray(features(featurise("We love rain.", "We love rain." + ending)))
        return pd.Series(after - before)

    return change


def test_bl3_has_213_columns_and_an_exclamation_mark_moves_one(baseline_change):
    assert baseline_change("bl3", "!").value_counts().to_dict() == {0: 212, 1: 1}


def test_bl4_counts_slang_and_not_punctuation(baseline_change):
    assert baseline_change("bl4", " lol")[7] == 1
    assert baseline_change("bl4", "!").tolist() == [0] * 10
