"""JSON of no known platform: each object is a post, or wraps a list of them."""

from collections.abc import Collection, Iterator
from pathlib import Path

from sarcflow.errors import SarcflowError
from sarcflow.ingest.batching import Account, Batches, as_they_are, batched
from sarcflow.ingest.options import Options
from sarcflow.ingest.records import Record, Sized, records, table


def batches(path: Path, options: Options) -> Batches:
    account = Account()
    parts = batched(_rows(path, options, account), characters=lambda row: row.characters)
    yield from as_they_are(table([row.record for row in part]) for part in parts)
    return account


def _rows(path: Path, options: Options, account: Account) -> Iterator[Sized]:
    key = None
    for number, (record, characters) in enumerate(records(path, options.encoding), 1):
        if number == 1 and (key := _wrapped_list(record, options)) is not None:
            account.part = f"list {key[:60]!r}"
        if key is None:
            yield Sized(record, characters)
        elif _wraps(record, key, options):
            yield from (Sized(row, characters // len(record[key])) for row in record[key])
        else:
            raise SarcflowError(
                f"{path}, object {number} does not just wrap a list of objects under {key!r}, as "
                "the first does; mend or remove one of them."
            )


def _wrapped_list(record: Record, options: Options) -> str | None:
    """The key of the rows in `{"data": [...]}`. An empty list among other keys shows nothing."""
    keys = [
        key
        for key, rows in record.items()
        if _wraps(record, key, options) and (rows or len(record) == 1)
    ]
    if len(keys) > 1:
        keys = [key for key in keys if _has_text(record[key][0], options)]
    return keys[0] if len(keys) == 1 else None


def _wraps(record: Record, key: str, options: Options) -> bool:
    """Whether the object has a list of objects under `key`, and no text of its own."""
    rows = record.get(key)
    is_list = isinstance(rows, list) and all(isinstance(row, dict) for row in rows)
    return is_list and (len(record) == 1 or not _has_text(record.keys() - {key}, options))


def _has_text(keys: Collection[str], options: Options) -> bool:
    outer = {name.partition(".")[0] for name in options.wanted("text") if "." in name}
    return not outer.isdisjoint(keys) or options.names_text(keys)
