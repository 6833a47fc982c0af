import csv
import gzip
import io
import json
import shutil
import subprocess

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sarcflow.errors import SarcflowError
from sarcflow.ingest.source import Source

LONG_ID = 1392238204925906947
ROWS = [
    ["id", "text", "label"],
    [str(LONG_ID), 'Oh, "great"; café €5', "1"],
    ["007", "NA", "0"],
    ["3", "null", "0"],
    ["4", " two\r\nlines\r", "1"],
]


def as_csv(rows=ROWS, **dialect):
    csv.writer(buffer := io.StringIO(), **dialect).writerows(rows)
    return buffer.getvalue()


def as_workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def as_parquet(**columns):
    pq.write_table(pa.table(columns), buffer := io.BytesIO())
    return buffer.getvalue()


RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
SAVINGS = {
    "plain.csv": as_csv(),
    "semicolons.CSV": "sep=;\n" + as_csv(delimiter=";"),
    "tabs.tsv": as_csv(delimiter="\t", quoting=csv.QUOTE_ALL),
    "mark.csv": as_csv().encode("utf-8-sig"),
    "windows.csv": as_csv().encode("cp1252"),
    "unicode.txt": ("Report\n" + as_csv(delimiter="\t")).encode("utf-16"),
    "title.csv": "Posts, as of May\n,,\n" + as_csv() + "\n,,\n  \n",
    "packed.csv.gz": gzip.compress(as_csv().encode()),
    "lines.jsonl": "\r\n\r\n".join(map(json.dumps, RECORDS)).encode("utf-8-sig"),
    "array.json": json.dumps(RECORDS, indent=2),
    "table.parquet": as_parquet(**{column[0]: column[1:] for column in zip(*ROWS, strict=True)}),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_every_saving_gives_the_same_posts(read, name):
    posts = read(name, SAVINGS[name])
    assert posts["id"] == [str(LONG_ID), "007", "3", "4"]
    assert posts["text"] == [row[1] for row in ROWS[1:]]
    assert posts["label"] == [1, 0, 0, 1]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            'text,label\n"a\nb",1\nwell, well,0\n',
            "line 4: the header has 2 fields, this 3",
        ),
        ("a.csv", 'text,label\n"open,1\nnext,0\n', "line 2: a quotation mark is unmatched"),
        ("a.csv", "id,kind,words\n7,comment,Nice\n", "no text column among 'id', 'kind', 'words'"),
        ("a.csv", ",kind,words\n7,comment,Nice\n", "no text column among 'kind', 'words'"),
        ("a.csv", "text,note,text\na,b,c\n", "several columns that could hold the text"),
        ("a.csv", bytes(range(256)), "binary data"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b', "line 2 is not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n"b"\n', "line 2 holds 'b', not an object"),
        ("a.jsonl", '{"text": "a", "x": ' + "[" * 100 + "]" * 100 + "}", "limit of 100"),
        ("a.json", "[" * 100_000, "limit of 100"),
        ("a.parquet", SAVINGS["table.parquet"][:-9], "truncated, corrupt or not Parquet"),
        ("a.xlsx", "text\nhi\n", "not a workbook"),
        ("a.pdf", "%PDF", "does not end in one of"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_are_refused_with_the_cause(read, name, content, message):
    with pytest.raises(SarcflowError, match=message) as error:
        read(name, content)
    assert name in str(error.value)


def test_a_tsv_that_does_not_quote(read):
    content = 'text\tlabel\n"Sure" he said\t1\n'
    with pytest.raises(SarcflowError, match="set quoted to false"):
        read("a.tsv", content)
    assert read("a.tsv", content, quoted=False)["text"] == ['"Sure" he said']


def test_in_one_column_commas_are_text_and_an_empty_post_is_kept(read):
    assert read("a.csv", 'text\nwell, well\n""\n \n"a, b"\n')["text"] == ["well, well", "", "a, b"]


def test_plain_lines(read):
    lines = ["like, comment, share", ' "NA"\u2028😒 ']
    assert read("a.txt", "\r\n\r\n".join(lines))["text"] == lines


def test_the_encoding_past_the_start_is_not_guessed(read):
    start = b"text\n" + (b"a" * 50_000 + b"\n") * 25
    assert read("a.csv", start + "é".encode())["text"][-1] == "é"
    with pytest.raises(SarcflowError, match="set encoding"):
        read("a.csv", start + b"\xe9\n")
    assert read("a.csv", start + b"\xe9\n", encoding="cp1252")["text"][-1] == "é"


def test_half_an_emoji_is_replaced_with_a_warning(read, caplog):
    texts = read("a.jsonl", r'{"text": "\ud83d\ude12 \\ud83d \ud83d"}')["text"]
    assert texts == ["😒 \\ud83d \ufffd"]
    assert "line 1 holds half an emoji" in caplog.text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", f'{{"id": {LONG_ID}, "text": "a"}}\n{{"text": "b"}}\n'),
        ("a.parquet", as_parquet(id=[LONG_ID, None], text=["a", "b"])),
    ],
    ids=["jsonl", "parquet"],
)
def test_long_numeric_ids_beside_a_gap_keep_their_digits(save, name, content):
    [(rows, posts)] = Source(source=str(save(name, content))).batches()
    assert rows["id"][0] == LONG_ID
    assert posts["id"].tolist() == [str(LONG_ID), "2"]


def test_a_workbook_is_read_from_the_sheet_with_posts(read):
    table = [["Survey"], [], [None, "Text", "Label"], [None, 42, True], [], [None, "a_x000D_b", 0]]
    posts = read("a.xlsx", as_workbook(notes=[["About this"]], posts=table))
    assert (posts["text"], posts["label"]) == (["42", "a\rb"], [1, 0])


def test_two_sheets_of_posts_need_a_choice(read):
    book = as_workbook(may=[["text"], ["a"]], june=[["text"], ["b"]])
    with pytest.raises(SarcflowError, match="'may', 'june'; set sheet"):
        read("a.xlsx", book)
    with pytest.raises(SarcflowError, match="Did you mean 'june'"):
        read("a.xlsx", book, sheet="jun")
    assert read("a.xlsx", book, sheet="june")["text"] == ["b"]


def test_batches_give_every_row_unchanged_and_in_order(save):
    rows = [["", "Tweet", "Label"], *([f"{i:06}", f"post {i}", "odd"] for i in range(25_000))]
    batches = list(Source(source=str(save("a.csv", as_csv(rows))), ignore_labels=True).batches())
    own, posts = (pd.concat(tables) for tables in zip(*batches, strict=True))
    assert len(batches) == 3
    assert [list(own), *own.to_numpy().tolist()] == rows
    assert posts["id"].tolist() == [str(i + 1) for i in range(25_000)]


def test_a_header_alone_is_a_table_with_no_rows(read):
    assert read("a.csv", "text,label,parent\n")["text"] == []


def test_repeated_ids_are_told_apart(read):
    posts = read("a.csv", "id,text\na,w\na,x\na#2,y\na,z\n")
    assert posts["id"] == ["a", "a#2", "a#2#2", "a#3"]


# NUL bytes in a tiny file look like UTF-16.
TEXTS = st.text(st.characters(codec="utf-8", min_codepoint=9) | st.sampled_from('",;\t\r\n|'))


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(TEXTS, min_size=1), st.sampled_from(",;\t|"), st.sampled_from(["utf-8", "utf-16"]))
def test_any_text_comes_back_as_it_was_written(read, texts, delimiter, encoding):
    table = as_csv([["text", "label"], *([text, 1] for text in texts)], delimiter=delimiter)
    lines = "\n".join(json.dumps({"text": text}, ensure_ascii=False) for text in texts)
    assert read("a.csv", table.encode(encoding), quoted=True)["text"] == texts
    assert read("a.jsonl", lines.encode(encoding))["text"] == texts


def test_posts_that_look_like_formulas_or_errors_survive_a_workbook(read):
    book = as_workbook(posts=[["text", "note"], ["=) nice"], ["#N/A"]])
    assert read("a.xlsx", book)["text"] == ["=) nice", "#N/A"]


def test_a_comma_in_a_name_does_not_hide_the_semicolons(read):
    assert read("a.csv", "text;score (0,1)\nhi;0,5\n")["text"] == ["hi"]


def test_an_unknown_encoding(read):
    with pytest.raises(SarcflowError, match="'ansii' is not an encoding"):
        read("a.csv", "text\nhi\n", encoding="ansii")


def test_one_bad_byte_garbles_no_good_row(read, said):
    content = "\ufefftext\nmerci, déjà vu\n".encode() + "oh 🙄".encode()[:-1] + b"\nbye\n"
    for saved in (content, content[3:]):
        with pytest.raises(SarcflowError, match=r"line 3 is not .*set encoding"):
            read("a.csv", saved)
        texts = read("a.csv", saved, encoding="utf-8")["text"]
        assert texts == ["merci, déjà vu", "oh \ufffd", "bye"]
        assert "could not be read: 1." in said()


def test_terminal_codes_are_text(read, said):
    assert read("a.csv", "text\n\x1b[1mbold\x1b[0m\n")["text"] == ["\x1b[1mbold\x1b[0m"]
    assert "Windows" not in said()


@pytest.mark.parametrize("delimiter", "\t,;")
def test_stray_quotes_do_not_join_rows(read, delimiter):
    content = 'n,text\n1,ok\n2,"So good\n3,a 6 foot"\n'.replace(",", delimiter)
    with pytest.raises(SarcflowError, match=r"line 3: quotation marks join 2 lines.*set quoted"):
        read("a.csv", content)
    assert read("a.csv", content, quoted=False)["text"] == ["ok", '"So good', 'a 6 foot"']
    assert len(read("a.csv", content, quoted=True)["text"]) == 2


@pytest.mark.parametrize("text", ["Dear Ann,\nthanks", "Well\nthanks, Bo", "Go team,\n\nagain"])
def test_a_real_text_of_several_lines_is_not_doubted(read, text):
    assert read("a.csv", as_csv([["text", "label"], [text, 1]]))["text"] == [text]
    assert read("a.csv", as_csv([["id", "text"], [1, text]]))["text"] == [text]


def test_in_one_column_a_line_may_open_with_a_quotation_mark(read):
    lines = ['"Express" they call it', '"never closed', "plain", '"Fast", ha']
    assert read("a.csv", "\n".join(["text", *lines]))["text"] == lines
    mixed = "\n".join(["text", *lines, '"two\nlines"'])
    assert read("a.csv", mixed, quoted=True)["text"] == [*lines, "two\nlines"]


@pytest.mark.parametrize("bare", ['so "fast"', '"Express" they call it'])
@pytest.mark.parametrize("at", [0, 3])
def test_in_one_column_stray_quotes_do_not_join_rows(read, bare, at):
    lines = ['"So good', "ok", 'a 6 foot"']
    lines.insert(at, bare)
    content = "\n".join(["text", *lines])
    first, other = (2, 5) if at else (3, 2)
    with pytest.raises(SarcflowError, match=f"line {first}: quotation marks join.*line {other} "):
        read("a.csv", content)
    assert read("a.csv", content, quoted=False)["text"] == lines
    assert set(read("a.csv", content, quoted=True)["text"]) == {bare, "So good\nok\na 6 foot"}


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text('", \n', max_size=3).map(lambda ends: f"{ends}so{ends}"), min_size=1))
def test_one_column_that_a_program_quoted_is_not_doubted(read, texts):
    assert read("a.csv", as_csv([["text"], *zip(texts)]))["text"] == texts


def test_short_rows_are_kept_and_a_lone_field_is_not_a_post(save, said):
    path = save("a.csv", "text,stars,note\nfine,5\nTotal: 1\n")
    [(rows, posts)] = Source(source=str(path)).batches()
    assert (rows["text"].tolist(), posts["text"].tolist()) == (["fine", "Total: 1"], ["fine", ""])
    assert "fewer fields than its header: 2, the first at line 2" in said()
    path = save("a.csv", "n,text,note\n1,42,\nTotal,1\n")
    assert Source(source=str(path)).read()["text"].tolist() == ["42", ""]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("header", "post", "other"),
    [
        (["text"], ["fine"], ["Total: 1 reviews"]),
        (["n", "text"], [1, "fine"], ["TOTAL", 1]),
        (["text", "label"], ["fine", 1], ["Grand total", 12]),
        (["n", "text", "label"], [1, "fine", 1], [None, "Subtotal:", 12]),
        (["text"], ["fine"], ["(free text)"]),
        (["n", "text"], [1, "fine"], ["#", "[words]"]),
        (["text", "label"], ["fine", 1], [None, "-"]),
    ],
)
def test_totals_and_units_come_back_but_not_as_posts(save, said, suffix, header, post, other):
    table = [header, other, post]
    path = save(f"a.{suffix}", as_csv(table) if suffix == "csv" else as_workbook(posts=table))
    [(rows, posts)] = Source(source=str(path)).batches()
    assert str(rows.iloc[0, -1]) == str(other[-1])
    assert posts["text"].tolist() == ["", "fine"]
    assert pd.isna(posts["label"][0])
    assert "totals or units, and so have no text: 1." in said()


def test_posts_that_resemble_totals_or_units_are_posts(read):
    texts = ["[deleted]", "(sigh)", "Total joke", "Total waste: 0 stars", "Totally", "10"]
    assert read("a.csv", as_csv([["text"], *zip(texts)]))["text"] == texts
    assert read("a.csv", "n,text\n1,(sigh)\n2,Total\n")["text"] == ["(sigh)", "Total"]
    assert read("a.csv", "user,text\ntotal,fine\n")["text"] == ["fine"]


def test_a_name_that_is_used_twice_keeps_both_columns(save):
    [(rows, _)] = Source(source=str(save("a.csv", "Why,text,Why\na,b,c\n"))).batches()
    assert rows.to_dict("records") == [{"Why": "a", "text": "b", "Why (2)": "c"}]


def test_a_sheet_of_notes_is_not_taken_for_the_posts(read):
    notes, answers = [["Comment"], ["Made in May"]], [["n", "Q2"], [1, "a"], [2, "b"]]
    book = as_workbook(about=notes, answers=answers)
    with pytest.raises(SarcflowError, match="'about', 'answers'; set sheet"):
        read("a.xlsx", book)
    assert read("a.xlsx", book, text_column="Q2")["text"] == ["a", "b"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_older_and_open_workbooks(save, read, said, tmp_path, suffix):
    book = as_workbook(May=[["Survey"], [], ["id", "Review", "label"], [7, "café", 1], [8, 42, 0]])
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, save("a.xlsx", book)]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    posts = read(tmp_path / f"a.{suffix}")
    assert (posts["id"], posts["text"], posts["label"]) == (["7", "8"], ["café", "42"], [1, 0])
    assert "sheet 'May'" in said()
