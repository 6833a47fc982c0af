"""Pushshift's dumps of Reddit comments and submissions."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sarcflow.errors import SarcflowError
from sarcflow.ingest.batching import Account, Batches
from sarcflow.ingest.options import Options
from sarcflow.ingest.records import Record, paired_tables, records


def batches(path: Path, options: Options) -> Batches:
    # A parent may be anywhere in a dump too large to hold, so the texts wait in a temporary file.
    with closing(sqlite3.connect("")) as texts:
        texts.execute("CREATE TABLE posts (name TEXT PRIMARY KEY, text TEXT)")
        if options.parent_column is None:
            rows = ((_name(row), _text(row)) for row, _ in records(path, options.encoding))
            try:
                texts.executemany("INSERT OR IGNORE INTO posts VALUES (?, ?)", rows)
            except sqlite3.OperationalError as error:
                raise SarcflowError(
                    f"The texts of {path} could not be kept in a temporary file ({error}); make "
                    'room, or set parent_column to "" to read it without parents.'
                ) from None

        pairs = ((row, _post(row, texts), size) for row, size in records(path, options.encoding))
        yield from paired_tables(pairs)
    return Account(platform="Reddit")


def _post(row: Record, texts: sqlite3.Connection) -> Record:
    query = texts.execute("SELECT text FROM posts WHERE name = ?", [str(row.get("parent_id"))])
    parent = query.fetchone()
    post = {"text": _text(row), "thread": row.get("link_id") if "body" in row else _name(row)}
    return post | {"parent": parent[0]} if parent and "parent" not in row else post


def _name(row: Record) -> str:
    """The id as `parent_id` and `link_id` spell it."""
    return f"{'t1' if 'body' in row else 't3'}_{row.get('id')}"


def _text(row: Record) -> str:
    parts = ["body"] if "body" in row else ["title", "selftext"]
    return "\n\n".join(str(row[part]) for part in parts if row.get(part))
