"""Tweets from API v1.1, API v2 (twarc's pages, stream and flattened forms) and archives."""

import html
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.ingest.batching import Account, Batches
from sarcflow.ingest.formats import archive_files
from sarcflow.ingest.options import Options
from sarcflow.ingest.records import Record, paired_tables, records
from sarcflow.ingest.streams import is_zip, open_zip

_RETWEET = re.compile(r"RT @\w+:? ?")
_ADDRESSEES = re.compile(r"(@\w+ )*")
_NOT_WORDING = re.compile(r"https?://\S*|@\w+|\W")
_OPENING_LETTERS = 20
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
        with open_zip(files[0]) as archive:
            if inside := archive_files(zipfile.Path(archive)):
                return (yield from batches_of_all(inside, options))
    account = Account(platform="Twitter")
    note_files = [file for file in files if file.name.startswith("note-tweet")]
    notes = _Notes(note_files, options)
    tweets = (
        tweet
        for file in files
        if file not in note_files
        for tweet in _tweets(file, options, notes, account)
    )
    yield from paired_tables(tweets)
    return account


class _Notes:
    """An archive's long tweets. They bear ids of their own, so only their wording links them."""

    def __init__(self, files: list[Path], options: Options) -> None:
        self._by_opening: dict[str, list[tuple[str, Any]]] = {}
        for file in files:
            for record, _ in records(file, options.encoding):
                try:
                    text, time = (
                        record["noteTweet"]["core"]["text"],
                        record["noteTweet"].get("createdAt"),
                    )
                    opening = _wording(text)[:_OPENING_LETTERS]
                except (KeyError, TypeError):
                    raise SarcflowError(
                        f"{file} does not hold long tweets as Twitter writes them; remove it."
                    ) from None
                self._by_opening.setdefault(opening, []).append((text, time))

    def whole(self, text: str, time: str | None) -> str | None:
        """The whole of a tweet that was cut short, if a note holds it."""
        if not self._by_opening or "\u2026" not in text:
            return None
        start = _wording(text)
        alike = self._by_opening.get(start[:_OPENING_LETTERS], [])
        found = [note for note in alike if _wording(note[0]).startswith(start)]
        if not found:
            return None
        whole, _ = min(found, key=lambda note: _seconds_between(note[1], time))
        addressees = _ADDRESSEES.match(text)  # which a reply's note leaves out
        return addressees[0] + whole if addressees and not whole.startswith("@") else whole


def _wording(text: str) -> str:
    return _NOT_WORDING.sub("", html.unescape(text))


def _seconds_between(*times: str | None) -> float:
    first, second = (pd.to_datetime(time, utc=True, errors="coerce") for time in times)
    return 0 if pd.isna(first) or pd.isna(second) else abs((first - second).total_seconds())


def _tweets(
    path: Path, options: Options, notes: _Notes, account: Account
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
        except (AttributeError, KeyError, TypeError):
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
        "parent": _full_text(linked.get("replied_to", {})),
        "thread": tweet.get("conversation_id")
        or tweet.get("in_reply_to_status_id_str")
        or tweet_id,
        "lang": tweet.get("lang"),
        "is_retweet": bool(original or opening),
    }


def _full_text(tweet: Record) -> str | None:
    longest = tweet.get("note_tweet") or tweet.get("extended_tweet") or tweet
    return longest.get("full_text", longest.get("text"))
