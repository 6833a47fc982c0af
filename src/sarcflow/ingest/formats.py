"""Which files a path stands for, and which reader serves each."""

import importlib
import re
import zipfile
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from sarcflow.corpora import collected
from sarcflow.corpora.catalogue import TWEETS, official, sarc_names
from sarcflow.errors import SarcflowError
from sarcflow.ingest import archive
from sarcflow.ingest.options import Options
from sarcflow.ingest.records import records
from sarcflow.ingest.streams import data_name, is_zip, open_text, open_zip, stored

# Readers are loaded by name, so that a run imports only those that it uses.
_READERS = {
    "delimited": "ingest.delimited.batches",
    "lines": "ingest.delimited.line_batches",
    "json_lines": "ingest.json_lines.batches",
    "parquet": "ingest.parquet.batches",
    "pushshift": "ingest.pushshift.batches",
    "twitter": "ingest.twitter.batches",
    "workbook": "ingest.workbook.batches",
    "ghosh": "corpora.tweets.ghosh",
    "isarcasmeval": "corpora.tweets.isarcasmeval",
    "archive": "ingest.twitter.batches_of_all",
    "collected": "corpora.collected.batches_of_all",
    "sarc": "corpora.sarc.batches_of_all",
}
WITH_A_HEADER = ("delimited", "isarcasmeval", "workbook")
JSON = ("json_lines", "pushshift", "twitter")
_BY_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "delimited"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "json_lines"),
    **dict.fromkeys((".txt", ".text", ""), "text"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "workbook"),
    ".js": "twitter",
}
_KAGGLE_SARC = "train-balanced-sarcasm.csv"  # the files beside it are of no use without SARC's JSON
_ABOUT_A_FOLDER = re.compile(r"\.|~\$|_|(readme|licen[cs]e)(\.|$)", re.IGNORECASE)
_SARC_LINE = re.compile(r"[\w ]+\|[\w ]+\|[01]( [01])*\s*")
_TWEET_KEYS = {"id_str", "edit_history_tweet_ids", "referenced_tweets", "__twarc"}
_TWEET_KEY_SETS = [
    {"author_id", "conversation_id", "text"},
    {"data", "includes"},
    {"data", "matching_rules"},
]
_STREAM_NOTICES = {"delete", "limit", "errors"}


class Input(NamedTuple):
    files: list[Path]
    format: str | None = None  # if the files belong together; None where each has its own

    @property
    def is_read_as_one(self) -> bool:
        return self.format in ("archive", "collected", "sarc")


def reader(format: str) -> Callable[[Any, Options], Iterable[Any]]:
    module, _, function = _READERS[format].rpartition(".")
    return getattr(importlib.import_module(f"sarcflow.{module}"), function)


def recognise(path: Path, options: Options, unbalanced: bool) -> Input:
    """Quick: it goes by names, and reads only a file's start."""
    if path.is_dir():
        return _folder(path, options, unbalanced)
    if not path.is_file():  # recognising it would use up its first lines
        raise SarcflowError(f"{path} is a pipe or a device; save its content to a file first.")
    if is_zip(path):
        with open_zip(path) as zipped:
            if archive.files_in(zipfile.Path(zipped)):
                return Input([path], "archive")
    if archive.FILE_NAME.fullmatch(path.name):
        notes = filter(archive.holds_notes, archive.files_in(path.parent))
        return Input(list(dict.fromkeys([path, *notes])), "archive")
    if options.format == "sarc" or (options.format is None and _is_sarc(path, options)):
        return Input([*_present(path.parent, ["comments.json"]), path], "sarc")
    return Input([path])


def format_of(path: Path, options: Options) -> str:
    """By the file's name, or by its start where a name leaves it open."""
    if options.format:
        return options.format
    if (format := _by_name(path)) is None:
        raise SarcflowError(
            f"{path} does not end in one of {', '.join(filter(None, _BY_SUFFIX))}; save it as one "
            "of those, or set format."
        )
    if format in ("delimited", "text"):
        start = _start(path, options)
        if start.startswith("TrainSen\t"):
            return "ghosh"
        if re.match(r'(\[\s*)?\{\s*"', start):
            format = "json_lines"
    if format == "text":
        from sarcflow.ingest.delimited import is_table

        return "delimited" if is_table(path, options) else "lines"
    return _platform(path, options) if format == "json_lines" else format


def _by_name(path: Path) -> str | None:
    name = data_name(path)
    return official(name)[0] or _BY_SUFFIX.get(name.suffix.lower())


def _is_sarc(path: Path, options: Options) -> bool:
    is_text = _by_name(path) in ("delimited", "text")
    return is_text and bool(_SARC_LINE.fullmatch(_start(path, options).partition("\n")[0]))


def _start(path: Path, options: Options) -> str:
    with open_text(path, options.encoding) as text:
        return text.read(2**16).lstrip()


def _folder(folder: Path, options: Options, unbalanced: bool) -> Input:
    if files := collected.files_in(folder):
        return Input(files, "collected")
    if (kaggle := stored(folder / _KAGGLE_SARC)) and not stored(folder / "comments.json"):
        return Input([kaggle])
    if any(stored(folder / name) for name in sarc_names(unbalanced)[1:]):
        return Input(_present(folder, sarc_names(unbalanced)), "sarc")
    for corpus, remotes in TWEETS.items():
        if any(stored(folder / remote.name) for remote in remotes):
            return Input(_present(folder, [remote.name for remote in remotes]), corpus)
    if files := archive.files_in(folder):
        return Input(files, "archive")
    return Input(_like_files(folder, options))


def _like_files(folder: Path, options: Options) -> list[Path]:
    """Every file but those that describe the folder, so that none is left out in silence."""
    entries = sorted(entry for entry in folder.iterdir() if not _ABOUT_A_FOLDER.match(entry.name))
    if not entries:
        raise SarcflowError(f"{folder} is a folder with no file of posts in it; name a file.")
    kinds = {
        entry: "folder" if entry.is_dir() else options.format or _by_name(entry)
        for entry in entries
        if entry.is_dir() or entry.is_file()
    }
    for entry in entries:
        if kinds.get(entry) in (None, "folder") or kinds[entry] != kinds.get(entries[0]):
            raise SarcflowError(
                f"{folder} is read only if it holds files of one format and nothing else, but it "
                f"has {' and '.join(dict.fromkeys([entries[0].name, entry.name]))}; name a file."
            )
    return entries


def _present(folder: Path, names: list[str]) -> list[Path]:
    files = []
    for name in names:
        if not (file := stored(folder / name)):
            raise SarcflowError(f"{folder / name} is missing; put it there, compressed or not.")
        files.append(file)
    return files


def _platform(path: Path, options: Options) -> str:
    """Whose JSON this is, by keys that only that platform uses."""
    if options.text_column:
        return "json_lines"
    with closing(records(path, options.encoding)) as all_records:
        first, _ = next(all_records, ({}, 0))
    if {"link_id", "body"} <= first.keys() or {"selftext", "title"} <= first.keys():
        return "pushshift"
    inner = first.get("data") or first.get("statuses") or first.get("tweet") or first
    inner = inner[0] if isinstance(inner, list) else inner
    keys = first.keys() | (inner.keys() if isinstance(inner, dict) else set())
    is_notice = len(first) == 1 and first.keys() <= _STREAM_NOTICES
    is_tweet = _TWEET_KEYS & keys or any(some <= keys for some in _TWEET_KEY_SETS)
    return "twitter" if is_tweet or is_notice else "json_lines"
