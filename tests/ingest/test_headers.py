"""A table's shape finds its header, and the reader says what it took."""

import csv
import io

import openpyxl
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from sarcflow.errors import SarcflowError

quick = settings(max_examples=60, suppress_health_check=list(HealthCheck))

# Cells that a search for words would take for a header's.
BAIT = st.sampled_from(["comment", "Text", "body", "user", "label", "id", "Review", "so-so", "7"])
TITLES = st.lists(st.sampled_from([["Acme report"], ["Exported:", "2024-05-01"], []]), max_size=4)


def as_csv(rows, delimiter=",", padded=False):
    width = max(map(len, rows)) if padded else 0
    rows = [row + [""] * (width - len(row)) for row in rows]
    csv.writer(buffer := io.StringIO(), delimiter=delimiter).writerows(rows)
    return buffer.getvalue()


def as_workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


@quick
@given(
    TITLES,
    st.lists(st.lists(BAIT, min_size=3, max_size=3), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(["plain", "padded", "workbook"]),
)
def test_every_row_under_the_header_is_read(read, titles, rows, delimiter, form):
    assume(any(row[1] != "7" for row in rows))  # a column of numbers is no text
    table = [*titles, ["Kind", "Message", "Channel"], *rows]
    if form == "workbook":
        posts = read("a.xlsx", as_workbook(table))
    else:
        posts = read("a.csv", as_csv(table, delimiter, padded=form == "padded"))
    assert posts["text"] == [row[1] for row in rows]


@quick
@given(st.integers(1, 3), st.data())
def test_no_word_in_a_cell_costs_a_row(read, width, data):
    """Under names that mean nothing, with blank rows about, it reads all or refuses."""
    row = st.lists(BAIT, min_size=width, max_size=width)
    first = data.draw(row)
    rest = data.draw(st.lists(st.sampled_from([first, []]) | row, max_size=5))
    rows = [first, *rest, first]
    try:
        texts = read("a.csv", as_csv([["Q1", "Q2", "Q3"][:width], *rows]))["text"]
    except SarcflowError:
        return
    assert texts == [row[0] for row in rows if row]


@pytest.mark.parametrize(
    "content",
    [
        "Project:,Rail,Weekly\n\nDay,Review\nMon,a\nTue,b\n",
        "Project:,Rail,Weekly\n,,\nDay,Review,\nMon,a,\nTue,b,\n",
        "Project:,Rail\nFrom:,2024-05-01\n\nn,Review\n1,a\n2,b\n",
        "Customer feedback\nn,text\n1,a\n2,b\n",
        "Posts, as of May\nn,text\n1,a\n2,b\n",
        "Who,What,\nn,text,name\n1,a,ann\n2,b,bo\n",
        'n,"Two\nlines",text\n1,x,a\n2,y,b\n',
        "n, text\n1, a\n2, b\n",
        "n,text\n\n1,a\n\nn,text\n2,b\n",
        "Weekly report\n\nFeedback\na\nb\n",
        "sep=,\nFeedback\na\nb\n",
    ],
)
def test_ordinary_tops(read, content):
    assert read("a.csv", content)["text"] == ["a", "b"]


def test_a_lone_column_keeps_an_answer_that_looks_like_a_name(read, said):
    assert read("a.csv", "Reply\nfine\nComment\nbye\n")["text"] == ["fine", "Comment", "bye"]
    assert "'Reply' was taken as the header" in said()


@pytest.mark.parametrize(
    ("content", "row"),
    [("Report\nMay\n\ntext\na\n", 4), ("n,text\n1,b\n\nkind,comment,sum\nx,a,2\n", 4)],
)
def test_two_possible_headers_need_a_choice(read, content, row):
    with pytest.raises(SarcflowError, match=f"row 1 or row {row}; set header_row"):
        read("a.csv", content)
    assert read("a.csv", content, header_row=row)["text"] == ["a"]


def test_a_title_does_not_make_one_column_of_a_table(read):
    content = "Weekly report\nn,Q1\n1,a\n2,b\n"
    with pytest.raises(SarcflowError, match="among 'n', 'Q1'"):
        read("a.csv", content)
    assert read("a.csv", content, text_column="Q1")["text"] == ["a", "b"]


def test_a_row_as_wide_as_the_table_is_its_header_until_another_is_named(read):
    content = "Who,,What\nn,name,text\n1,ann,a\n"
    with pytest.raises(SarcflowError, match=r"among 'Who', 'What'.*set header_row"):
        read("a.csv", content)
    assert read("a.csv", content, header_row=2)["text"] == ["a"]


def test_a_txt_file_is_a_table_by_its_shape(read):
    assert read("a.txt", "n\tFeedback\r\n1\ta\r\n".encode("utf-16"))["text"] == ["a"]
    for content in ("n\tQ1\n1\ta\n", "n,Q1\n1,a\n"):
        with pytest.raises(SarcflowError, match="among 'n', 'Q1'"):
            read("a.txt", content)
    lines = ["hello", "Text", "yes,please", "one\ttab"]
    assert read("a.txt", "\n".join(lines))["text"] == lines


def test_one_line_accounts_for_every_row(read, said, tmp_path):
    content = "Survey\n\nResponse,Q1,User\nId,Any remarks?,Name\nr1,a,ann\n\nr2,b,bo\n"
    assert read("a.csv", content, text_column="Q1", skip_rows=1)["text"] == ["a", "b"]
    assert said() == (
        f"Read 2 rows from {tmp_path / 'a.csv'}: text from 'Q1', author from 'User'; "
        "skipped 2 rows above the header, 1 row under the header, 1 blank row."
    )


@pytest.mark.parametrize(
    ("name", "content"), [("posts.txt", "one post\nanother\n"), ("posts.jsonl", '{"text": "a"}\n')]
)
def test_rows_to_skip_are_refused_where_there_is_no_header(read, name, content):
    with pytest.raises(SarcflowError, match="no header row"):
        read(name, content, skip_rows=1)
