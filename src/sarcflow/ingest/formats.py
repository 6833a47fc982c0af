"""Which reader serves a file or folder, and which files it will open."""

import re
from contextlib import closing
from pathlib import Path
from typing import cast

from sarcflow.corpora.catalogue import TWEETS, official, sarc_names
from sarcflow.errors import SarcflowError
from sarcflow.ingest.batching import HEADER_SEARCH_ROWS
from sarcflow.ingest.options import Format, Options, header_names
from sarcflow.ingest.records import records
from sarcflow.ingest.streams import data_name, open_text, stored

CORPORA = ("sarc", "ghosh", "isarcasmeval", "collected")

_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".xlsx", ".xlsm"), "workbook"),
    ".js": "twitter",
}
_TABLES = (".csv", ".tsv", ".tab")
_JSON = (".jsonl", ".ndjson", ".json")
_TEXT = (".txt", ".text", "")
_SARC_LINE = re.compile(r"[\w ]+\|[\w ]+\|[01]( [01])*\s*")
_TWEET_KEYS = {"id_str", "edit_history_tweet_ids", "referenced_tweets", "__twarc"}
_TWEET_WRAPPERS = {"data", "statuses", "tweet", "delete", "limit", "errors"}


def recognise(path: Path, options: Options, unbalanced: bool) -> tuple[Format, list[Path]]:
    if path.is_dir():
        return _folder(path, unbalanced)
    if not path.is_file():  # recognising it would use up its first lines
        raise SarcflowError(f"{path} is a pipe or a device; save its content to a file first.")
    format = options.format or _format(path, options)
    return format, [*_present(path.parent, ["comments.json"]), path] if format == "sarc" else [path]


def _folder(folder: Path, unbalanced: bool) -> tuple[Format, list[Path]]:
    from sarcflow.corpora.collected import files_in

    if files := files_in(folder):
        return "collected", files
    layouts: dict[Format, list[str]] = {
        "sarc": sarc_names(unbalanced),
        "ghosh": [remote.name for remote in TWEETS["ghosh"]],
        "isarcasmeval": [remote.name for remote in TWEETS["isarcasmeval"]],
    }
    for format, names in layouts.items():
        if any(stored(folder / name) for name in names):
            return format, _present(folder, names)
    for data in (folder, folder / "data"):
        if parts := [*data.glob("tweets.js"), *sorted(data.glob("tweets-part*.js"))]:
            return "twitter", parts
    raise SarcflowError(
        f"{folder} is a folder with no SARC (comments.json), Ghosh, iSarcasmEval or Twitter "
        "archive files in it; name a file instead."
    )


def _present(folder: Path, names: list[str]) -> list[Path]:
    files = []
    for name in names:
        if not (file := stored(folder / name)):
            raise SarcflowError(f"{folder / name} is missing; put it there, compressed or not.")
        files.append(file)
    return files


def _format(path: Path, options: Options) -> Format:
    name = data_name(path)
    suffix = name.suffix.lower()
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if suffix not in (*_TABLES, *_JSON, *_TEXT):
        known = ", ".join([*_TABLES, *_JSON, ".txt", *_BY_SUFFIX])
        raise SarcflowError(
            f"{path} does not end in one of {known}; save it as one of those, or set format."
        )
    if corpus := official(name)[0]:
        return cast(Format, corpus)
    with open_text(path, options.encoding) as text:
        top = text.read(2**16).lstrip().split("\n")[:HEADER_SEARCH_ROWS]
    if suffix in _JSON or re.match(r'(\[\s*)?\{\s*"', "".join(top)):
        return _json_format(path, options)
    if top[0].startswith("TrainSen\t"):
        return "ghosh"
    if _SARC_LINE.fullmatch(top[0]):
        return "sarc"
    return "delimited" if suffix in _TABLES or _is_table(top, options) else "lines"


def _is_table(top: list[str], options: Options) -> bool:
    """Whether a .txt file has a header, as a spreadsheet's "tab-delimited text" does."""
    if options.text_column or options.delimiter:
        return True
    names = header_names(top[0])
    first = options.fields(names)
    is_header = "text" in first and (len(first) > 1 or len(names) == 1)
    tabbed = (options.fields(header_names(line, "\t")) for line in top if "\t" in line)
    return is_header or any("text" in fields for fields in tabbed)


def _json_format(path: Path, options: Options) -> Format:
    if options.text_column:
        return "json_lines"
    with closing(records(path, options.encoding)) as all_records:
        first = next(all_records, {})
    if ("link_id" in first and "body" in first) or ("selftext" in first and "title" in first):
        return "pushshift"
    if _TWEET_KEYS.intersection(first) or {"author_id", "conversation_id", "text"} <= first.keys():
        return "twitter"
    nested = {key for key, value in first.items() if isinstance(value, dict | list)}
    has_text = "text" in options.fields(first.keys() - nested)
    return "twitter" if nested & _TWEET_WRAPPERS and not has_text else "json_lines"
