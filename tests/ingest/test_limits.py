"""Memory is bounded in characters, and input past a limit is refused before it is held."""

import gzip
import json
import tracemalloc

import pandas as pd
import pytest

from sarcflow.errors import SarcflowError
from sarcflow.ingest import workbook
from sarcflow.ingest.batching import BATCH_CHARACTERS
from sarcflow.ingest.source import Source
from sarcflow.ingest.streams import MAX_ROW_LENGTH

LONG = [f"{n} " + "word " * 40_000 for n in range(50)]  # 10 million characters
ROWS = [{"text": text} for text in LONG]
SAVINGS = {
    "a.txt": lambda: "\n".join(LONG),
    "a.csv": lambda: pd.DataFrame(ROWS).to_csv(),
    "a.jsonl": lambda: "\n".join(map(json.dumps, ROWS)),
    "array.json": lambda: json.dumps(ROWS),
    "wrapped.json": lambda: json.dumps({"page": {"n": 1}, "rows": ROWS, "next": None}),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_long_posts_come_in_short_batches(save, name):
    source = Source(source=str(save(name, SAVINGS[name]())))
    batches = [posts["text"].tolist() for _, posts in source.batches()]
    assert [text for batch in batches for text in batch] == LONG
    assert max(len("".join(batch[:-1])) for batch in batches) < BATCH_CHARACTERS


@pytest.mark.parametrize(
    ("name", "start", "unit"),
    [
        ("a.txt", "", "word"),
        ("a.csv", "n,text\n1,", "word"),
        ("a.csv", 'n,text\n1,"', "word" * 255 + "abc\n"),
        ("a.jsonl", '{"text": "', "word"),
        ("a.json", '[{"text": "', "word"),
        ("a.json", "{", '"k":100,'),
    ],
    ids=lambda value: value[:12],
)
def test_an_endless_row_is_refused_before_it_is_held(read, name, start, unit):
    megabyte = gzip.compress((unit * (2**20 // len(unit))).encode())
    content = gzip.compress(start.encode()) + megabyte * 1000
    tracemalloc.start()
    with pytest.raises(SarcflowError, match=f"more than {MAX_ROW_LENGTH:,} characters"):
        read(f"{name}.gz", content)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100e6


def test_a_workbook_is_measured_before_it_is_unpacked(read, tmp_path, monkeypatch):
    pd.DataFrame({"text": ["word " * 5_000] * 5}).to_excel(path := tmp_path / "a.xlsx")
    monkeypatch.setattr(workbook, "MAX_BYTES", 2 * path.stat().st_size)
    with pytest.raises(SarcflowError, match="the limit for a workbook"):
        read(path)
