import csv
import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unprofile import InputError
from unprofile.tables import limits
from unprofile.tables.convert import writing_new
from unprofile.tables.source import NewTable
from unprofile.tables.table import read_table

SENTENCE = "the soup was much too cold"


def test_names_and_labels_are_matched_loosely(saved):
    rows = "Text , Gender\na, Female \nb,FEMALE.\nc,ｆemale\nd,\ne,1.0\nf,NA\n"
    table = read_table(saved("t.csv", rows))
    assert table.find(" gender") == "Gender"
    assert table.labels("GENDER") == ["female", "female", "female", None, "1", "na"]
    with pytest.raises(InputError, match=r"no column 'age'. It has: 'Text', 'Gender'"):
        table.find("age")


@pytest.mark.parametrize(
    ("header", "row", "chosen"),
    [
        ("id,name,q7", f"1,Ana Bell,{SENTENCE}", "q7"),
        ("review,q7", f"good,{SENTENCE}", "q7"),
        ("title,text", f"{SENTENCE},{SENTENCE}", "text"),
        ("id,Comment", "1,ok", "Comment"),
    ],
)
def test_the_obvious_text_column(saved, header, row, chosen):
    assert read_table(saved("t.csv", f"{header}\n{row}\n")).text_column() == chosen


def test_candidates_are_listed(saved):
    table = read_table(saved("t.csv", f"id,pros,cons\n1,{SENTENCE},{SENTENCE}\n"))
    with pytest.raises(InputError, match=r"'pros', 'cons'. Choose with `columns`"):
        table.text_column()


def test_a_folder_is_one_table(saved, tmp_path, caplog):
    saved("in/a.csv", "Text,g\none,f\n")
    saved("in/sub/b.jsonl.gz", gzip.compress(b'{"text": "two"}\n'))
    saved("in/photo.png", b"\x89PNG")
    table = read_table(tmp_path / "in")
    assert (table.column("text"), table.column("g")) == (["one", "two"], ["f", None])
    assert "'photo.png'" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b"", "is empty"),
        ("t.xlsx", b"", "is empty"),
        ("t.csv", bytes(range(32)) * 40, "not a text file"),
        ("t.xls", b"\xd0\xcf\x11\xe0 old", "Save it as unprotected xlsx"),
        ("t.xlsx", b"id,text\n", "not an xlsx workbook"),
        ("t.csv.gz", gzip.compress(b"text\n" + b"word\n" * 999)[:-12], "unfinished gzip"),
        ("t.csv", "text\nhi\n".encode("utf-16")[:-1], "cut short"),
    ],
    ids=range(7),
)
def test_unreadable_files_are_explained(saved, name, content, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(name, content))


def test_limits_of_size(saved, monkeypatch):
    monkeypatch.setattr(limits, "FREE_UNPACKED_BYTES", 10**6)
    with pytest.raises(InputError, match="unpacks to over"):
        read_table(saved("t.csv.gz", gzip.compress(b"a\n" * 10**7)))
    monkeypatch.setattr(limits, "MAX_RECORD_CHARACTERS", 100)
    with pytest.raises(InputError, match=r"Line 2 .* over 100 characters"):
        read_table(saved("t.csv", "text\n" + "a" * 200))


CELLS = st.text(st.characters(codec="utf-8") | st.sampled_from(',;\t|"\\\r\n `'), max_size=12)
TABLES = st.integers(0, 3).flatmap(
    lambda extra: st.lists(
        st.lists(CELLS, min_size=extra + 1, max_size=extra + 1), min_size=1, max_size=6
    )
)


@pytest.mark.parametrize("format", ["csv", "tsv", "json", "jsonl", "parquet", "xlsx"])
@settings(max_examples=50, deadline=None, derandomize=True, database=None)
@given(rows=TABLES, new=CELLS)
def test_any_table_survives_a_write_and_a_read(tmp_path_factory, copy, format, rows, new):
    columns = ["text", "b", "c", "d"][: len(rows[0])]
    records = [dict(zip(columns, row, strict=True)) for row in rows]
    path = tmp_path_factory.mktemp("table") / f"t.{format}"
    table = NewTable(format, columns, examples=records)
    with path.open("wb") as stream, writing_new(stream, table) as write:
        for record in records:
            write(record)

    def cells(path):
        table = read_table(path)
        assert table.columns == columns
        return [list(row) for row in zip(*map(table.column, columns), strict=True)]

    expected = [[cell if cell.strip() else None for cell in row] for row in rows]
    assert cells(path) == expected
    assert cells(copy(path, change=lambda _: "x" + new)) == [["x" + new, *r[1:]] for r in expected]
    if format not in ("parquet", "xlsx"):
        assert copy(path, change=str).read_bytes() == path.read_bytes()


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(
    rows=st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6),
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_alike(tmp_path_factory, rows, delimiter, quoting):
    path = tmp_path_factory.mktemp("table") / "t.csv"
    with path.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream, delimiter=delimiter, quoting=quoting)
        writer.writerows([("id", "text", "note"), *((n, *row) for n, row in enumerate(rows))])
    assert read_table(path).column("text") == [a if a.strip() else None for a, _ in rows]
