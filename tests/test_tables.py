import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bedside.errors import BedsideError
from bedside.tables import read_rows

CLEAN = [{"id": "1", "text": "no pain, slept"}, {"id": "2", "text": "for review"}]


@pytest.mark.parametrize(
    "text",
    [
        'id,text\n1,"no pain, slept"\n2,for review\n',
        "ID;Text\r\n1;no pain, slept\r\n;\r\n\r\n2;for review",
        "id\ttext\r1\tno pain, slept\r2\tfor review\r",
        'sep=|\n"Night shift\n\n Text | Id |\nno pain, slept | 1 |\nfor review | 2 |\n',
        'Ward 4, May\n,\n"id", "text"\n1, "no pain, slept"\nid,text\n2, for review,,\n',
    ],
)
def test_a_table_is_the_same_however_it_was_saved(text):
    assert read_rows(text, ["id", "text"]) == CLEAN


@given(
    st.lists(st.text('ab ,;|\t"\n', min_size=1).map(lambda cell: f"x{cell}x"), max_size=5),
    st.sampled_from(",;|\t"),
)
def test_what_a_spreadsheet_writes_is_read_back(cells, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(cells)])
    assert [row["text"] for row in read_rows(file.getvalue(), ["id", "text"])] == cells


def test_rows_know_their_file_and_line(tmp_path):
    (tmp_path / "a.csv").write_text('Title\nid,text\n1,"two\nlines"\n\n2,b\n')
    rows = read_rows(tmp_path / "a.csv", ["id"])
    assert [row.line for row in rows] == [3, 6]
    assert rows[1].place.endswith("a.csv, line 6")


def test_the_first_alias_present_stands_for_a_column():
    rows = read_rows("Words,Heard As\na,b\n", ["text"], aliases={"text": ["heard_as", "words"]})
    assert rows == [{"words": "a", "text": "b"}]


def test_absent_cells_and_optional_columns_are_empty():
    assert read_rows("id,text\n1\n", ["id"], optional=["ward"]) == [{"id": "1", "text": "", "ward": ""}]


def test_a_table_of_one_column_keeps_its_commas():
    assert read_rows("term\nsodium, low\n", ["term"]) == [{"term": "sodium, low"}]


def test_a_table_may_be_allowed_no_header_and_comments():
    rows = read_rows("# mine\nobs;abs\nIDC\n", ["term"], optional=["heard"], headerless=True, comment="#")
    assert rows == [{"term": "obs", "heard": "abs"}, {"term": "IDC", "heard": ""}]


def test_quotes_in_an_unquoted_tsv_file_are_text():
    assert read_rows('id\ttext\n1\t"no" he said\n', ["id"])[0]["text"] == '"no" he said'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs a header row with the columns id and text"),
        ("id,text\n1,no pain, slept\n", "line 2: more cells"),
        ('id,text\n1,a\n2,"b\n3,c\n', "line 3: a quoted cell"),
        ("id,text,Text\n", "two columns are called text"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(text, cause):
    with pytest.raises(BedsideError, match=cause):
        read_rows(text, ["id", "text"])
