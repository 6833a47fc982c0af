import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sarcflow.posts import as_posts
from sarcflow.preprocess.annotate import Annotate
from sarcflow.preprocess.clean import Clean
from sarcflow.preprocess.marks import Marks
from sarcflow.preprocess.spelling import Speller
from sarcflow.preprocess.tokenize import Tokenize, split_words
from sarcflow.step import apply_step

MARKS = Marks(sarcastic=["sarcasm"], sincere=["notsarcasm"], other=["not"])
clean = Clean(marks=MARKS).clean
bits = ["#sarcasm", "#not", "/s", " ", "\n", "&amp;", "#", "a", ".", "@", "(", ")", "/", "&#35;"]
texts = st.text() | st.lists(st.sampled_from(bits)).map("".join)


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("Great  day #Sarcasm .", "Great day ."),
        ("Great day #sarcasm.", "Great day."),
        ("#not\tmy\r\nday #sarcasm#fun", "my day #fun"),
        ("sure /s", "sure"),
        ("cafe\u0301 nai&#776;ve", "caf\u00e9 na\u00efve"),
        ("sure (/s)", "sure"),
        ("9 km/s in r/science #nothing", "9 km/s in r/science #nothing"),
        ("Q&amp;A &amp;gt; this&nothing &notable; &#39;", "Q&A > this&nothing &notable; '"),
    ],
)
def test_cleaning(raw, expected):
    assert clean(raw) == expected


@given(texts)
def test_clean_text_has_no_mark_and_no_gap(text):
    cleaned = clean(text)
    assert cleaned == " ".join(cleaned.split())
    assert not MARKS.self_tagged(cleaned)
    assert MARKS.remove(cleaned) == cleaned


@given(texts, st.sampled_from([" #sarcasm", " ", " /s", " #NOT "]))
def test_an_appended_mark_leaves_no_trace(text, mark):
    assert clean(text + mark) == clean(text)


@pytest.mark.parametrize(
    ("text", "label", "self_tagged"),
    [
        ("fine #SARCASM", 1, True),
        ("fine #notsarcasm", 0, False),
        ("fine #notsarcasm #sarcasm", None, True),
        ("fine /s.", None, True),
        ("what does /s mean", None, False),
        ("9 km/s", None, False),
    ],
)
def test_what_marks_say(text, label, self_tagged):
    assert (MARKS.label(text), MARKS.self_tagged(text)) == (label, self_tagged)


def test_words_and_placeholders():
    text = "@al Don\u2019t pay 1,200.50 (https://example.com/a?b=1) sooooo FUN :) #win u/bo"
    expected = "AT_USER Do n't pay NUMBER ( URL ) sooo FUN :) #win AT_USER"
    assert " ".join(split_words(text)) == expected


def test_a_long_run_without_spaces_is_read_whole():
    assert "".join(split_words("a." * 20_000)) == "a." * 20_000


@given(texts)
def test_no_word_is_empty_or_holds_a_space(text):
    assert all(word.split() == [word] for word in split_words(clean(text)))


def annotated(training, text):
    def tokenized(*texts):
        return apply_step(Tokenize(), as_posts(pd.DataFrame({"text": texts})))

    step = Annotate(language="en_US", max_edits=1, trusted_count=2, stop_words=None)
    return step.fit(tokenized(training)).transform(tokenized(text)).iloc[0].map(" ".join)


def test_the_forms_of_a_text():
    assert annotated("", "The dogs took ponies becuase they were running").to_dict() == {
        "spelled": "the dogs took ponies because they were running",
        "content_words": "dogs took ponies running",
        "stems": "the dog took poni becaus they were run",
        "lemmas": "the dog take pony because they be run",
        "pos": "DET NOUN VERB NOUN SCONJ PRON AUX VERB",
    }


def test_spelling_leaves_names_tags_far_guesses_and_common_words():
    text = "Recieve #recieve kilgrave libtard wierd obama"
    assert annotated("wierd wierd", text)["spelled"] == text.lower()
    assert annotated("", "wierd")["spelled"] != "wierd"


def test_a_larger_edit_distance_reaches_distant_guesses():
    assert Speller("en_US", 1, set()).correct("tommorow") == "tommorow"
    assert Speller("en_US", 2, set()).correct("tommorow") == "tomorrow"


def test_a_word_processors_punctuation_scores_as_the_keyboards(trained, unseen):
    typed, curled = 'it\'s "fine" - sure', "it\u2019s \u201cfine\u201d \u2013 sure"
    scores = trained("fast").score(unseen.iloc[[0, 0]].reset_index().assign(text=[typed, curled]))
    assert scores[0] == scores[1]
