import csv
import json
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sarcflow import SarcflowError
from sarcflow.ingest.source import Source
from sarcflow.output import FORMATS, workbook
from sarcflow.output.destination import Destination
from sarcflow.output.escaping import defused, restored

LONG_ID = 1609883016626410493
TEXTS = ["NA", "null", "a\rb\r\nc\n", ' "😒",\t', "=1+1", "#N/A", "007", "\x1b_x000D_", "<r>a</r>"]


def read_back(path):
    [(rows, _)] = Source(source=path).batches()
    return {name: list(column) for name, column in rows.items()}


@pytest.mark.parametrize("suffix", [*FORMATS, "csv.gz"])
def test_columns_come_back_unchanged(run, detector, suffix):
    given = {"id": [str(LONG_ID + row) for row in range(len(TEXTS))], "Tweet": TEXTS, "x": TEXTS}
    pd.DataFrame(given).to_csv("in.csv", index=False, quoting=csv.QUOTE_ALL)
    assert run("predict", detector, "in.csv", "-o", f"out.{suffix}", "--verbatim").status == 0
    found = read_back(f"out.{suffix}")
    assert list(found) == [*given, "sarcasm_score", "self_tagged", "predicted_sarcastic"]
    assert {name: found[name] for name in given} == given


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("source", ["in.jsonl", "in.parquet"])
def test_long_numbers_beside_gaps_keep_every_digit(run, detector, source, suffix):
    rows = [{"text": "a", "n": LONG_ID, "all": [LONG_ID, None]}, {"text": "b"}]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    pq.write_table(pa.Table.from_pylist(rows), "in.parquet")
    run("predict", detector, source, "-o", f"out.{suffix}")
    found = read_back(f"out.{suffix}")
    assert str(found["n"][0]) == str(LONG_ID)
    assert str(LONG_ID) in str(found["all"][0])


def test_later_batches_may_bring_new_columns_and_types():
    first = {"text": "a", "mixed": 1, "number": 1, "id": LONG_ID, "score": 0.5}
    later = {"text": "b", "mixed": {"é": 1}, "number": 0.5, "id": 0.5, "new": True, "score": 0.5}
    Destination("out.parquet").write(pd.DataFrame([row], dtype=object) for row in (first, later))
    found = pq.read_table("out.parquet")
    assert found.column_names == list(later)
    assert found.to_pylist() == [
        first | {"mixed": "1", "id": str(LONG_ID), "new": None},
        later | {"mixed": '{"é": 1}', "id": "0.5"},
    ]


def test_a_workbook_holds_no_formula_and_keeps_its_types():
    day = datetime(2024, 1, 2)
    row = {"=A1": "=1+1", "n": 2.5, "day": day, "zoned": day.replace(tzinfo=UTC), "gap": None}
    Destination("out.xlsx").write([pd.DataFrame([row], dtype=object)])
    header, cells = openpyxl.load_workbook("out.xlsx").active.rows
    assert (header[0].data_type, cells[0].data_type) == ("s", "s")
    assert [cell.value for cell in cells] == ["=1+1", 2.5, day, "2024-01-02 00:00:00+00:00", None]


FORMULAS = [
    *("=2*3", ' =HYPERLINK("http://localhost/")', "\t=A1", "+1 from me", "- slow", "-2+3", "#REF!"),
    *("@SUM(1,2)", "@SUM (1)", "@ann +cmd|' /C calc'!A0", "@A1+1"),
]
HARMLESS = ["@ann thanks - really", "@bo.bsky.social: hi", "-7", "+3.5e2", "-", "#blessed", "a=b"]


@pytest.mark.parametrize(("suffix", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_formulas_are_defused_in_every_column_unless_verbatim(run, detector, suffix, delimiter):
    texts = FORMULAS + HARMLESS
    pd.DataFrame({"text": texts, "=note": texts}).to_parquet("in.parquet")

    def written(*options):
        err = run("predict", detector, "in.parquet", "-o", f"out.{suffix}", *options).err
        with Path(f"out.{suffix}").open(newline="") as file:
            return [row[:2] for row in csv.reader(file, delimiter=delimiter)], err

    rows, err = written()
    safe = [f"'{text}" for text in FORMULAS] + HARMLESS
    assert rows == [["text", "'=note"], *([text, text] for text in safe)]
    assert f"does not run them: {2 * len(FORMULAS)};" in err
    assert written("--verbatim")[0] == [["text", "=note"], *([text, text] for text in texts)]


@given(st.text(st.sampled_from("=+-@#'(). \t\r\n1eA|!")))
def test_no_text_is_left_a_formula(text):
    safe = defused(text)
    assert safe in (text, f"'{text}")
    assert restored(safe) == text or text.startswith("'")
    first, rest = safe.strip()[:1], safe.strip()[1:]
    assert first != "="
    if first in ("+", "-"):  # at most a number follows
        assert set(rest) <= set("1.e+-")
        assert not set(rest.replace("e+", "").replace("e-", "")) & set("+-")
    if first == "@":
        assert "A(" not in rest


@given(
    st.floats(allow_nan=False, allow_infinity=False),
    st.from_regex(r"@\w+ [a-z ,.]*", fullmatch=True),
)
def test_numbers_and_mentions_are_left_alone(number, post):
    assert (defused(str(number)), defused(post)) == (str(number), post)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_spreadsheet_runs_no_cell():
    table = pd.DataFrame({"text": FORMULAS + HARMLESS})
    Destination("safe.csv").write([table])
    Destination("exact.csv", verbatim=True).write([table])
    profile = f"-env:UserInstallation={Path('profile').absolute().as_uri()}"
    # Commas, double quotes, UTF-8, from line 1; a quoted field may be a formula, and is evaluated.
    reading = "--infilter=CSV:44,34,76,1,,0,false,true,false,false,false,0,true"
    command = ["soffice", profile, "--headless", reading, "--convert-to", "xlsx"]
    subprocess.run([*command, "safe.csv", "exact.csv"], check=True, capture_output=True)
    safe, exact = (
        {cell.data_type for [cell] in openpyxl.load_workbook(f"{name}.xlsx").active.rows}
        for name in ("safe", "exact")
    )
    assert "f" in exact
    assert safe == {"s", "n"}


def test_a_terminal_is_sent_no_codes(run, detector, monkeypatch):
    command = "predict", detector, "--text", "\x1b[2Jgone"
    assert "\x1b[2J" in run(*command).out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert r"\x1b[2Jgone" in run(*command).out


@pytest.mark.parametrize(
    ("texts", "limit"), [(["a"] * 3, "2 rows"), (["a" * 32_768], "32,767 characters")]
)
def test_a_workbook_refuses_what_it_would_cut(monkeypatch, texts, limit):
    monkeypatch.setattr(workbook, "MAX_ROWS", 3)
    with pytest.raises(SarcflowError, match=limit):
        Destination("out.xlsx").write([pd.DataFrame({"text": texts})])
    assert not list(Path().iterdir())


def test_ingest_writes_the_post_table(run, refused, sample):
    assert "Wrote 300 posts" in run("ingest", sample / "pol", "-o", "posts.parquet").err
    saved, original = (
        Source(source=str(data)).read() for data in ("posts.parquet", sample / "pol")
    )
    pd.testing.assert_frame_equal(saved, original)
    assert "is the input itself" in refused("ingest", "posts.parquet", "-o", "posts.parquet")


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet", "xlsx"])
def test_no_column_is_lost_to_another_of_its_name(refused, detector, format):
    pq.write_table(pa.table([["fine"], [1], [2]], names=["text", "n", "n"]), "in.parquet")
    assert "two columns named 'n'" in refused("predict", detector, "in.parquet", "--to", format)


def test_a_parquet_nan_is_a_gap_in_json(run, detector):
    pq.write_table(pa.table({"text": ["fine"], "stars": [float("nan")]}), "in.parquet")
    assert '"stars": null' in run("predict", detector, "in.parquet", "--to", "jsonl").out
