"""JSON of no known platform: each object is a post, or wraps a list of them."""

from collections.abc import Iterator
from pathlib import Path

from sarcflow.errors import SarcflowError
from sarcflow.ingest.batching import Account, Batches, as_they_are, batched
from sarcflow.ingest.options import Options
from sarcflow.ingest.records import Record, Sized, records, table


def batches(path: Path, options: Options) -> Batches:
    parts = batched(_rows(path, options), characters=lambda row: row.characters)
    yield from as_they_are(table([row.record for row in part]) for part in parts)
    return Account()


def _wrapped_list(record: Record, options: Options) -> str | None:
    """The key of the rows in `{"data": [...]}`, where the object itself holds no text."""
    lists = [
        key
        for key, value in record.items()
        if isinstance(value, list) and all(isinstance(row, dict) for row in value)
    ]
    if len(lists) > 1:
        lists = [key for key in lists if record[key] and _has_text(record[key][0], options)]
    if len(lists) != 1 or _has_text({k: v for k, v in record.items() if k != lists[0]}, options):
        return None
    return lists[0]


def _has_text(record: Record, options: Options) -> bool:
    outer = {name.partition(".")[0] for name in options.wanted("text") if "." in name}
    return bool(outer & record.keys()) or options.names_text(record)


def _rows(path: Path, options: Options) -> Iterator[Sized]:
    key = None
    for number, (record, characters) in enumerate(records(path, options.encoding), 1):
        key = _wrapped_list(record, options) if number == 1 else key
        if key is None:
            yield Sized(record, characters)
            continue
        rows = record.get(key)
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise SarcflowError(
                f"{path}, object {number} has no list of objects under {key!r}, as the first has; "
                "mend or remove it."
            )
        yield from (Sized(row, characters // len(rows)) for row in rows)
