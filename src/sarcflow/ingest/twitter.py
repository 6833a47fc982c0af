"""Tweets from API v1.1, API v2 (twarc's pages, stream and flattened forms) and archives."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sarcflow.errors import SarcflowError
from sarcflow.ingest import archive
from sarcflow.ingest.batching import Account, Batches
from sarcflow.ingest.options import Options
from sarcflow.ingest.records import Record, paired_tables, records
from sarcflow.ingest.streams import is_zip, open_zip

_RETWEET = re.compile(r"RT @\w+:? ?")
# What a stream or a search sends in between tweets.
_NOTICES = {
    *("errors", "meta", "__twarc", "limit", "delete", "scrub_geo", "warning", "disconnect"),
    *("status_withheld", "user_withheld"),
}


def batches(path: Path, options: Options) -> Batches:
    return batches_of_all([path], options)


def batches_of_all(files: list[Path], options: Options) -> Batches:
    """Files of tweets, and any in which an archive keeps the whole of its long ones."""
    if is_zip(files[0]):
        with open_zip(files[0]) as zipped:
            if inside := archive.files_in(zipfile.Path(zipped)):
                return (yield from batches_of_all(inside, options))
    account = Account(platform="Twitter")
    note_files = list(filter(archive.holds_notes, files))
    notes = archive.Notes(note_files, options)
    tweets = (
        tweet
        for file in files
        if file not in note_files
        for tweet in _tweets(file, options, notes, account)
    )
    yield from paired_tables(tweets)
    return account


def _tweets(
    path: Path, options: Options, notes: archive.Notes, account: Account
) -> Iterator[tuple[Record, Record, int]]:
    """Each tweet as it came, as a post, and its share of the file's characters."""
    for number, (record, characters) in enumerate(records(path, options.encoding, account), 1):
        if record.keys() <= _NOTICES:
            account.skipped["notice"] += 1
            continue
        try:
            tweets = list(_unpack(record))
            for own, post in tweets:
                if whole := notes.whole(post["text"], own.get("created_at")):
                    own["full_text"] = post["text"] = whole
                yield own, post, characters // len(tweets)
        except AttributeError, KeyError, TypeError:
            raise SarcflowError(
                f"{path}, record {number} is not a tweet as Twitter writes them; "
                "remove it, or set format to json_lines."
            ) from None


def _unpack(record: Record) -> Iterator[tuple[Record, Record]]:
    includes = record.get("includes") or {}
    users = {user["id"]: user for user in includes.get("users", [])}
    included = {tweet["id"]: tweet for tweet in includes.get("tweets", [])}
    data: Any = record.get("data", record.get("statuses", record.get("tweet", record)))
    for tweet in data if isinstance(data, list) else [data]:
        yield tweet, _post(tweet, users, included)


def _post(tweet: Record, users: dict[str, Record], included: dict[str, Record]) -> Record:
    linked = {
        link["type"]: included.get(link["id"], link)  # a flattened tweet holds them in place
        for link in tweet.get("referenced_tweets") or []
    }
    text = _full_text(tweet)
    if text is None:
        raise KeyError("text")
    opening = _RETWEET.match(text)
    original = tweet.get("retweeted_status") or linked.get("retweeted")
    if original and opening and (whole := _full_text(original)):
        text = opening[0] + whole  # a retweet's own text stops at 140 characters
    user = tweet.get("user") or tweet.get("author") or users.get(tweet.get("author_id", ""), {})
    name = (user.get("screen_name") or user.get("username")) if isinstance(user, dict) else user
    tweet_id = tweet.get("id_str") or tweet.get("id")
    return {
        "id": tweet_id,
        "text": text,
        "author": name or tweet.get("author_id"),
        "parent": tweet.get("parent") or _full_text(linked.get("replied_to", {})),
        "thread": tweet.get("conversation_id")
        or tweet.get("in_reply_to_status_id_str")
        or tweet_id,
        "lang": tweet.get("lang"),
        "is_retweet": bool(original or opening),
    }


def _full_text(tweet: Record) -> str | None:
    longest = tweet.get("note_tweet") or tweet.get("extended_tweet") or tweet
    return longest.get("full_text", longest.get("text"))
