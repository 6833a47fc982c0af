"""Pushshift's dumps of Reddit comments and submissions."""

from collections.abc import Iterator
from pathlib import Path

from sarcflow.ingest.batching import Chunk, batched
from sarcflow.ingest.options import Options
from sarcflow.ingest.records import Record, records, table


def batches(path: Path, options: Options) -> Iterator[Chunk]:
    for rows in batched(records(path, options.encoding)):
        yield table(rows), table([_with_text(row) for row in rows])


def _with_text(row: Record) -> Record:
    if "body" in row:
        return row | {"text": row["body"], "thread": row.get("link_id")}
    text = "\n\n".join(str(row[part]) for part in ("title", "selftext") if row.get(part))
    return row | {"text": text, "thread": f"t3_{row.get('id')}"}  # as its comments' link_id
