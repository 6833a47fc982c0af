"""Batches as writers need them: one set of columns and types for all, and plain cells."""

import base64
import itertools
import json
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

import pandas as pd
import pyarrow as pa

_EXACT_IN_A_FLOAT = range(-(2**53), 2**53)
_INT64 = range(-(2**63), 2**63)
# The first type that holds every kind of value in a column is its type. Text holds the rest.
_TYPES: list[tuple[set[object], pa.DataType]] = [
    (set(), pa.string()),
    ({bool}, pa.bool_()),
    ({_EXACT_IN_A_FLOAT, _INT64}, pa.int64()),
    ({_EXACT_IN_A_FLOAT, float}, pa.float64()),
    ({datetime}, pa.timestamp("us")),
]


def settle(batches: Iterable[pd.DataFrame]) -> tuple[pa.Schema, Iterator[pd.DataFrame]]:
    """The schema that fits every batch, and the batches with all its columns."""
    batches = iter(batches)
    first = next(batches)
    batches = itertools.chain([first], batches)
    if not any(map(pd.api.types.is_object_dtype, first.dtypes)):
        return pa.Schema.from_pandas(first, preserve_index=False).remove_metadata(), batches
    # JSON can bring a new key or type on its last line, so its batches wait on disk until then.
    spool = _spool(batches)
    return next(spool), spool


def to_arrow(batch: pd.DataFrame, schema: pa.Schema) -> pa.Table:
    columns = [
        list(map(as_text, cells(column)))
        if pa.types.is_string(type) and not isinstance(column.dtype, pd.StringDtype)
        else column
        for (_, column), type in zip(batch.items(), schema.types, strict=True)
    ]
    return pa.table(list(map(pa.array, columns, schema.types, strict=True)), schema=schema)


def cells(column: pd.Series) -> list[Any]:
    """The column's values, with None for every kind of gap."""
    if isinstance(column.dtype, pd.ArrowDtype):  # pandas would pass nested ids through floats
        values = column.array.__arrow_array__().to_pylist()
        return [None if value != value else value for value in values]  # NaN is not JSON
    return column.to_numpy(object, na_value=None).tolist()


def rows(batch: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    return zip(*(cells(column) for _, column in batch.items()), strict=True)


def as_text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return as_json(value) if isinstance(value, bool | list | dict) else str(value)


as_json = json.JSONEncoder(ensure_ascii=False, default=as_text).encode


def _spool(batches: Iterable[pd.DataFrame]) -> Iterator[pa.Schema | pd.DataFrame]:
    """The schema, then the batches."""
    names: list[str] = []
    kinds: dict[str, set[object]] = {}
    with tempfile.TemporaryFile() as file:  # it has no name, so only our own pickles are read
        for batch in batches:
            _merge(names, list(batch.columns))
            for name, column in batch.items():
                kinds.setdefault(name, set()).update(map(_kind, column.dropna().tolist()))
            pickle.dump(batch, file)
        end = file.tell()
        yield pa.schema((str(name), _type(kinds[name])) for name in names)
        file.seek(0)
        while file.tell() < end:
            yield pickle.load(file).reindex(columns=names).astype(object)


def _merge(names: list[str], more: list[str]) -> None:
    """Put each new name before the one that follows it, which keeps the scores last."""
    position = len(names)
    for name in reversed(more):
        if name not in names:
            names.insert(position, name)
        position = names.index(name)


def _kind(value: object) -> object:
    if type(value) is int:
        return next((size for size in (_EXACT_IN_A_FLOAT, _INT64) if value in size), int)
    return type(value)


def _type(kinds: set[object]) -> pa.DataType:
    return next((type for held, type in _TYPES if kinds <= held), pa.string())
