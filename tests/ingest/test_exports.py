import json
import shutil
import subprocess
import sys

import pytest

from sarcflow.errors import SarcflowError
from sarcflow.ingest.source import Source


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


ORIGINAL = {"id": "1", "text": "What a lovely queue"}
RETWEET = {"id": "2", "text": "RT @bo: What a…", "author_id": "9", "conversation_id": "2"}
REPLY = {"id": "3", "text": "Quite…", "note_tweet": {"text": "Quite so"}, "conversation_id": "1"}
USER = {"id": "9", "username": "ann"}
INCLUDES = {"tweets": [ORIGINAL], "users": [USER]}
LINKED = [
    RETWEET | {"referenced_tweets": [{"type": "retweeted", "id": "1"}], "lang": "en"},
    REPLY | {"referenced_tweets": [{"type": "replied_to", "id": "1"}]},
]
V2 = {
    "pages": json_lines({"data": LINKED, "includes": INCLUDES}, {"meta": {"result_count": 0}}),
    "stream": json_lines(*({"data": tweet, "includes": INCLUDES} for tweet in LINKED)),
    "flattened": json_lines(
        LINKED[0] | {"referenced_tweets": [ORIGINAL | {"type": "retweeted"}], "author": USER},
        LINKED[1] | {"referenced_tweets": [ORIGINAL | {"type": "replied_to"}]},
    ),
    "indented": json.dumps({"data": LINKED, "includes": INCLUDES}, indent=2),
}


@pytest.mark.parametrize("form", V2)
def test_every_form_of_api_v2(read, form):
    posts = read("tweets.jsonl", V2[form])
    assert posts["id"] == ["2", "3"]
    assert posts["text"] == ["RT @bo: What a lovely queue", "Quite so"]
    assert posts["author"] == ["ann", None]
    assert posts["parent"] == [None, "What a lovely queue"]
    assert posts["thread"] == ["2", "1"]
    assert (posts["lang"], posts["is_retweet"]) == (["en", None], [True, False])


def test_only_a_streams_last_line_may_be_cut_off(read, caplog):
    assert read("a.jsonl", V2["stream"] + '{"data": {"id": "4"')["id"] == ["2", "3"]
    assert "line 3 is cut off" in caplog.text
    with pytest.raises(SarcflowError, match="line 3 is not valid JSON"):
        read("a.jsonl", V2["stream"] + '{"data": {"id": "4"\n' + V2["stream"])
    with pytest.raises(SarcflowError, match="record 3 is not a tweet"):
        read("a.jsonl", V2["stream"] + '{"data": {"id": "4"}}\n')


def test_api_v1_gives_extended_tweets_and_retweets_in_full(read):
    long = {"id_str": "1", "text": "So…", "extended_tweet": {"full_text": "So &amp; so"}}
    retweet = {"id_str": "2", "text": "RT @ann: So…", "retweeted_status": long}
    quote = {"id_str": "3", "full_text": "Ha", "quoted_status": long, "user": {"screen_name": "cy"}}
    posts = read("a.json", json_lines({"limit": {"track": 3}}, long, retweet, quote))
    assert posts["text"] == ["So &amp; so", "RT @ann: So &amp; so", "Ha"]
    assert (posts["is_retweet"], posts["author"]) == ([False, True, False], [None, None, "cy"])


def test_a_parent_that_was_added_to_a_tweet_is_kept(read):
    tweet = {"id_str": "1", "text": "Quite", "parent": "What a queue"}
    assert read("a.jsonl", json_lines(tweet))["parent"] == ["What a queue"]


def test_an_archive_in_parts(read, save, tmp_path):
    for part, (name, text) in enumerate({"tweets": "RT @bo: hi", "tweets-part1": "RT it"}.items()):
        tweets = [{"tweet": {"id_str": str(part), "full_text": text}}]
        save(f"data/{name}.js", f"window.YTD.tweets.part{part} = {json.dumps(tweets, indent=2)}")
    assert read(tmp_path)["is_retweet"] == [True, False]
    assert read(tmp_path / "data/tweets.js")["text"] == ["RT @bo: hi"]


@pytest.mark.parametrize("form", ["folder", "zip", "file"])
@pytest.mark.parametrize("name", ["tweets", "tweet"])
def test_an_archives_long_tweets_are_whole(save, tmp_path, form, name):
    start = "Fish & chips at the station, served as they should be,"
    notes = {"2024-03-01T09:00:00Z": f"{start} cold.", "2024-03-02T09:00:00Z": f"{start} late."}
    tweets = [
        {"id_str": "1", "full_text": "Well…"},
        {
            "id_str": "2",
            "full_text": f"@bo {start.replace('&', '&amp;')}… https://t.co/x",
            "created_at": "Sat Mar 02 09:00:01 +0000 2024",
        },
    ]
    kept = [{"noteTweet": {"createdAt": at, "core": {"text": text}}} for at, text in notes.items()]
    save("mine/data/note-tweet.js", f"window.YTD.note_tweet.part0 = {json.dumps(kept)}")
    wrapped = json.dumps([{"tweet": tweet} for tweet in tweets])
    file = save(f"mine/data/{name}.js", f"window.YTD.{name}.part0 = {wrapped}")
    zipped = shutil.make_archive(tmp_path / "twitter", "zip", tmp_path / "mine")
    source = {"folder": tmp_path / "mine", "zip": zipped, "file": file}[form]
    [(rows, posts)] = Source(source=str(source)).batches()
    assert posts["text"].tolist() == rows["full_text"].tolist() == ["Well…", f"@bo {start} late."]


def test_a_reddit_reply_finds_its_parent_anywhere_in_the_file(read, said):
    thread = {"link_id": "t3_x"}
    dump = json_lines(
        {"id": "b", "body": "Splendid", "parent_id": "t1_a", **thread},
        {"id": "a", "body": "Closed again", "parent_id": "t3_x", **thread},
        {"id": "x", "title": "The pool", "selftext": ""},
        {"id": "c", "body": "Orphan", "parent_id": "t1_x", **thread},
    )
    assert read("a.ndjson", dump)["parent"] == ["Closed again", "The pool", None, None]
    assert "as a Reddit export: text, id, parent, thread." in said()
    assert read("a.ndjson", dump, parent_column="")["parent"] == [None] * 4


@pytest.mark.parametrize("key", ["data", "tweet", "results"])
def test_one_wrapped_list_of_objects_is_the_rows(read, key):
    page = {"count": 2, "errors": [], key: [{"message": "a"}, {"message": "b"}]}
    assert read("a.json", json.dumps(page, indent=1))["text"] == ["a", "b"]
    assert read("a.jsonl", json_lines(page, page))["text"] == ["a", "b"] * 2


def test_a_post_with_a_list_of_replies_is_one_row(read):
    assert read("a.json", json_lines({"body": "a", "replies": [{"body": "b"}]}))["text"] == ["a"]


def test_posts_are_never_lost_to_a_list_inside_them(read, said):
    untagged, posted = {"id": 1, "tags": []}, {"id": 2, "text": "a", "tags": []}
    assert read("a.jsonl", json_lines(untagged, posted))["text"] == ["", "a"]
    with pytest.raises(SarcflowError, match="no text column among 'id', 'tags', 'caption'"):
        read("a.jsonl", json_lines(untagged | {"caption": "a"}))
    tagged = {"id": 1, "tags": [{"text": "rain"}]}
    with pytest.raises(SarcflowError, match="object 2 does not just wrap a list"):
        read("a.jsonl", json_lines(tagged, posted))
    assert read("a.jsonl", json_lines(tagged))["text"] == ["rain"]
    assert "a.jsonl, list 'tags': text from 'text'" in said()


def test_a_saved_post_table_reads_back_the_same(read, save, tmp_path):
    tweets = save("tweets.jsonl", V2["pages"])
    Source(source=str(tweets)).read().to_parquet(tmp_path / "posts.parquet")
    assert read(tmp_path / "posts.parquet") == read(tweets)


def test_pushshift_comments_and_submissions(read):
    submission = {"id": "x", "title": "Rain", "selftext": "Again", "author": "ann"}
    comment = {"id": "c", "body": "[removed]", "link_id": "t3_x", "subreddit": "uk"}
    posts = read("RC_2020-01", json_lines(comment, submission))
    assert posts["text"] == ["[removed]", "Rain\n\nAgain"]
    assert (posts["thread"], posts["forum"]) == (["t3_x", "t3_x"], ["uk", None])


def test_ghosh_keeps_quotation_marks_and_tags(read, save, tmp_path):
    save("Train_v1.txt", 'TrainSen\t1\t"Fun #sarcasm \r\nTrainSen\t0\ta\tb"\n')
    save("Test_v1.txt", "TrainSen\t0\tNA\n")
    posts = read(tmp_path)
    assert posts["text"] == ['"Fun #sarcasm ', 'a\tb"', "NA"]
    assert (posts["label"], posts["split"]) == ([1, 0, 0], ["train", "train", "test"])
    assert read("mine.txt", "TrainSen\t1\thi\n")["label"] == [1]
    with pytest.raises(SarcflowError, match="line 1 is not TrainSen"):
        read("Test_v1.txt", "TrainSen;1;hi\n")


def test_isarcasmeval_takes_its_label_from_sarcastic(read, save, tmp_path):
    save("train.En.csv", ',tweet,sarcastic,rephrase,sarcasm\n0,"a\nb",1,c,0\n1,,0,,\n')
    test = save("task_A_En_test.csv", "text,sarcastic\nd,1\n")
    posts = read(tmp_path)
    assert (posts["id"], posts["text"]) == (["1", "2", "3"], ["a\nb", "", "d"])
    assert (posts["label"], posts["split"]) == ([1, 0, 1], ["train", "train", "test"])
    assert read(test)["split"] == ["test"]
    with pytest.raises(SarcflowError, match="no 'words' column among 'text', 'sarcastic'"):
        read(test, text_column="words")


def test_naming_the_files_imports_no_reader(save):
    script = (
        "import sys; from sarcflow.ingest.source import Source; Source(source=sys.argv[1]).files();"
        "print({'sarcflow.ingest.twitter', 'sarcflow.corpora.sarc', 'pooch'} & set(sys.modules))"
    )
    path = save("a.jsonl", V2["pages"])
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True) == "set()\n"
