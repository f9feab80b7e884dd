"""A marker is planted in each place that can hold one. It must go, or the user must be told."""

import gzip
import json
import random
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.comments import Comment
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.filters import AutoFilter
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.table import Table

from tests.tables.builders import WORD_PLACES, unzipped, word_document
from unprofile import InputError
from unprofile.run import last_check, rewrite_file

FILES = Path(__file__).parents[1] / "data" / "files"
CUE = "WEBVTT\n\n00:01.000 --> 00:02.000\n<m>\n\n"
TEXTS = {
    "column.csv": "text,more\n<m>,<m>\n",
    "title.csv": "<m>\n\nid,day,text\n1,Mon,<m>\n",
    "heading.csv": "text,<m>\n<m>,1\n",
    "first row.csv": "1,<m>\n2,<m>\n",
    "surplus.tsv": "id\ttext\n1\t<m>\n2\tok\t<m>\n",
    "question.csv": "StartDate,text\nStart Date,<m>\n1,<m>\n",
    "field.jsonl": '{"text": "<m>", "a": {"b": ["<m>"]}}\n',
    "key.jsonl": '{"text": "<m>", "<m>": 1}\n',
    "twice.jsonl": '{"text": "<m>", "text": "<m>"}\n',
    "remark.jsonl": '// <m>\n{"text": "<m>"}\n',
    "beside.json": '{"about": "<m>", "data": [{"text": "<m>"}]}',
    "id.json": '{"<m>": {"text": "<m>"}, "b": {"text": "ok"}}',
    "index.json": '{"columns": ["text"], "index": ["<m>"], "data": [["<m>"]]}',
    "entities.js": 'window.YTD.tweets.part0 = [{"text": "<m>", "quoted": "<m>"}]',
    "code.md": "<m>\n\n```\n<m>\n```\n",
    "front matter.md": "---\ntitle: <m>\n---\n<m>\n",
    "note.vtt": CUE + "NOTE <m>\n",
    "id.vtt": CUE + "<m>\n00:09.000 --> 00:10.000\nok\n",
    "header.vtt": CUE.replace("WEBVTT", "WEBVTT\nTitle: <m>"),
    "voice.vtt": CUE + "00:09.000 --> 00:10.000\n<v <m>>ok\n",
    "tags.srt": "1\n00:00:01,000 --> 00:00:02,000\n<i><m></i>\n[<m>]\n",
    "next line.txt": "3/9/24, 8:15 PM - Joan: <m>\n<m>\n",
    "notice.txt": '3/9/24, 8:15 PM - Joan: <m>\n3/9/24, 8:16 PM - Joan named the group "<m>"\n',
    "preamble.txt": "<m>\n\nQ: why?\nA: <m>\n",
}


def _filter(holder, text):
    holder.ref = "A1:B3"
    holder.add_filter_column(1, [text])


def _table(sheet, text):
    sheet.add_table(table := Table(displayName="T", ref="A1:B3", autoFilter=AutoFilter()))
    _filter(table.autoFilter, text)


SHEET_PLACES = {
    "filter": lambda s, text: _filter(s.auto_filter, text),
    "table's filter": _table,
    "link": lambda s, text: setattr(s["B2"], "hyperlink", Hyperlink("B2", "A1", text, text)),
    "comment": lambda s, text: setattr(s["B2"], "comment", Comment(text, "me")),
    "other sheet": lambda s, text: s.parent.create_sheet("Cover").append([text]),
    "header": lambda s, text: setattr(s.oddHeader.center, "text", text),
    "validation": lambda s, text: s.add_data_validation(DataValidation(prompt=text, sqref="B2")),
    "name": lambda s, text: s.parent.defined_names.add(DefinedName("n", attr_text=f'"{text}"')),
    "formula": lambda s, text: s.cell(3, 1, f'=LEN("{text}")'),
    "property": lambda s, text: setattr(s.parent.properties, "description", text),
}
COLUMNS = {
    "category": lambda text: pa.DictionaryArray.from_arrays([0], ["x", text]),
    "inner category": lambda text: pa.ListArray.from_arrays([0, 1], COLUMNS["category"](text)),
    "bytes": lambda text: pa.array([text.encode()]),
    "struct": lambda text: pa.array([{"a": [text]}]),
    "map": lambda text: pa.array([[(text, 1)]], pa.map_(pa.string(), pa.int8())),
}
PLACES = [
    *TEXTS,
    *(f"{place}.docx" for place in WORD_PLACES),
    *(f"{place}.xlsx" for place in SHEET_PLACES),
    *(f"{place}.parquet" for place in [*COLUMNS, "metadata"]),
]


def marker(seed):
    draws = random.Random(seed)
    things = draws.sample(["soup", "café", "buses", "rain", "prices", "garden", "noise"], 2)
    return f"my husband {draws.choice(['hated', 'liked'])} the {' and the '.join(things)} there"


def plant(path, text):
    if path.name in TEXTS:
        path.write_text(TEXTS[path.name].replace("<m>", text), "utf-8")
    elif path.suffix == ".docx":
        WORD_PLACES[path.stem](document := word_document(text), text)
        document.save(path)
    elif path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in (["id", "text"], [1, text], [2, "ok"]):
            book.active.append(row)
        SHEET_PLACES[path.stem](book.active, text)
        book.save(path)
    elif path.stem == "metadata":
        pq.write_table(pa.table({"text": [text]}, metadata={"huggingface": text}), path)
    else:
        table = pa.table({"text": [text], "more": COLUMNS[path.stem](text)})
        pq.write_table(table, path, compression="none")


def everything_in(path):
    if path.suffix in (".docx", ".xlsx"):
        return unzipped(path)
    return path.read_bytes().decode(errors="replace")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("place", PLACES)
def test_a_marker_goes_or_is_told_of(tmp_path, rewritten, place, seed):
    plant(path := tmp_path / place, marker(f"{place}{seed}"))
    assert "husband" in everything_in(path)
    try:
        output, summary = rewritten(path, **({"flagged": "drop", "flag": "fact"} if seed else {}))
    except InputError:
        assert not list(tmp_path.glob("rewritten*"))
    else:
        assert "husband" not in everything_in(output) or summary.warnings


@pytest.mark.parametrize(
    "place",
    [
        "filter.xlsx",
        "table's filter.xlsx",
        "link.xlsx",
        "category.parquet",
        "inner category.parquet",
    ],
)
def test_known_hiding_places_are_cleared(tmp_path, rewritten, place):
    plant(path := tmp_path / place, marker(0))
    assert "husband" not in everything_in(rewritten(path)[0])


@pytest.mark.parametrize(
    ("place", "where"),
    [
        ("column.csv", "the column 'more' at line 2"),
        ("remark.jsonl", "lines 1 to 3"),
        ("validation.xlsx", "its part xl/worksheets/sheet1.xml"),
        ("control's name.docx", "its part word/document.xml"),
        ("metadata.parquet", "its metadata"),
    ],
)
def test_the_last_check_stops_and_names_the_place(tmp_path, rewritten, place, where):
    plant(path := tmp_path / place, marker(0))
    with pytest.raises(InputError, match=f"{where}, the original text of row 1") as caught:
        rewritten(path)
    assert "husband" not in str(caught.value)
    assert where in rewritten(path, allow_originals=True, resume=True)[1].warnings[-1]


def test_it_sees_through_escapes_packing_and_folders(tmp_path, saved, plain):
    text = 'my husband said "très bien"\nand left 👍'
    line = json.dumps({"text": text, "more": f"RT: {text}"})
    saved("in/t.jsonl.gz", gzip.compress(line.encode("utf-16")))
    with pytest.raises(InputError, match=r"t\.jsonl\.gz holds, in the column 'more'"):
        rewrite_file(tmp_path / "in", tmp_path / "out", rewriter=plain)


def test_a_dropped_column_is_sought_too(saved, rewritten):
    path = saved("t.csv", f"text,notes,copy\nok,{marker(0)},{marker(0)}\n")
    with pytest.raises(InputError, match="the column 'copy'"):
        rewritten(path, drop=["notes"])


def test_a_text_that_a_row_has_by_right_is_no_survivor(saved, rewritten):
    said = "we all liked the noise and the rain there sooo much"
    path = saved("t.txt", f"Q: {said}\nA: {said}\n")
    assert rewritten(path, speakers=["A"])[0].read_text().count(said) == 1
    path = saved("t.jsonl", f'{{"text": "{marker(0)}"}}\n{{"text": "{marker(0)}\n')
    assert rewritten(path, malformed="keep")[0].read_text().count("husband") == 1


def test_a_large_file_is_sampled_evenly(saved, rewritten, monkeypatch):
    monkeypatch.setattr(last_check, "MAX_SAMPLE", 5)
    rows = [f"{marker(0)} {n:03},{f'{marker(0)} {n:03}' if n > 70 else ''}\n" for n in range(100)]
    with pytest.raises(InputError, match=r"of row 84\."):
        rewritten(saved("t.csv", "text,more\n" + "".join(rows)))


def test_a_dropped_row_leaves_no_category(rewritten):
    output, _ = rewritten(FILES / "category.parquet", flagged="drop", flag="not-english")
    assert pq.read_table(output)["title"].chunk(0).dictionary.to_pylist() == ["Bad", "Fine"]


def test_text_stored_as_bytes_is_rewritten_or_malformed(rewritten):
    with pytest.raises(InputError, match="row 3: its 'text' is not UTF-8"):
        rewritten(FILES / "binary.parquet")
    output, summary = rewritten(FILES / "binary.parquet", malformed="skip")
    assert summary.rewritten == 2
    assert all(cell.startswith(b"My partner") for cell in pq.read_table(output)["text"].to_pylist())
