import codecs
import csv
import gzip

import pytest

from unprofile import InputError
from unprofile.tables.formulas import defuse
from unprofile.tables.table import read_table

# {a} and {b} stand for the two texts. All else must come back byte for byte.
LAYOUTS = {
    "odd cells": 'id,price,text\n007,"1,50",{a}\nNA, 1e3 ,{b}\n',
    "quoted": '"id","text"\r\n"1","{a}"\r\n"2","{b}"',
    "old Mac": "id,text\r1,{a}\r2,{b}\r",
    "mixed line ends": "id,text\n1,{a}\r\n2,{b}\n",
    "semicolons": "id;price;text\n1;1,50;{a}\n2;2,75;{b}\n",
    "tabs": "id\ttext\n1\t{a}\n2\t{b}\n",
    "pipes": "id|text\n1|{a}\n2|{b}\n",
    "declared separator": "sep=;\nid;text\n1;{a}\n2;{b}\n",
    "padded": 'id, text\n1, {a}\n2, "{b}"\n',
    "title": "Comments\n\nid,day,text\n1,Mon,{a}\n2,Tue,{b}\n",
    "padded title": "Survey of spring,,\n,,\nid,day,text\n1,Mon,{a}\n2,Tue,{b}\n",
    "export details": "Exported,2024-01-02\nBy,the desk\n\nid,text\n1,{a}\n2,{b}\n",
    "group names": "who,,what\nid,day,text\n1,Mon,{a}\n2,Tue,{b}\n",
    "blank rows": "id,text\n\n1,{a}\n  \n,\n2,{b}\n\n\n",
    "ragged": "id,text,day\n1,{a}\n2,{b},Tue,7\n",
    "index column": ",text\n0,{a}\n1,{b}\n",
    "loose name": "id, TEXT \n1, {a}\n2, {b}\n",
    "one column": "text\n{a}\n{b}\n",
    "a row that says comment": "kind,words\ncomment,{a}\npost,{b}\n",
    "remarks": "# exported\n# by me, today\nid,text\n1,{a}\n2,{b}\n",
    "labelled details": "Name:,Survey\nDate:,today\nid,words\n1,{a}\n2,{b}\n",
    "commented header": "#id,words\nx1,{a}\nx2,{b}\n",
    "joined files": "id,text\n1,{a}\nid,text\n2,{b}\n",
    "fenced": "```csv\nid,text\n1,{a}\n2,{b}\n```\n",
}
A, B = "the soup was cold", "we would go again"


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_only_the_text_changes(saved, copy, layout):
    path = saved("t.csv", layout.format(a=A, b=B))
    table = read_table(path)
    column = table.text_column()
    assert table.column(column) == [A, B]
    assert copy(path, column).read_bytes() == layout.format(a=A.upper(), b=B.upper()).encode()


@pytest.mark.parametrize(
    ("mark", "codec", "word"),
    [
        (b"", "utf-8", "café 👍"),
        (codecs.BOM_UTF8, "utf-8", "café"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "café 👍"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "café"),
        (b"", "utf-16-le", "café"),
        (codecs.BOM_UTF32_LE, "utf-32-le", "café"),
        (b"", "cp1252", "café – it’s “naïve”"),
        (b"", "cp1251", "это было очень вкусно и совсем недорого"),
    ],
)
def test_the_encoding_is_found_and_kept(saved, copy, mark, codec, word):
    layout = "id,text\r\n" + "1,plain\r\n" * 700 + "2,{}\r\n"
    path = saved("t.csv", mark + layout.format(word).encode(codec))
    assert read_table(path).column("text")[-1] == word
    expected = layout.format(word.upper()).replace("plain", "PLAIN")
    assert copy(path).read_bytes() == mark + expected.encode(codec)


def test_gzip_is_read_and_written_the_same_each_time(saved, copy):
    path = saved("t.csv.gz", gzip.compress(b"id,text\n1,so good\n"))
    packed = copy(path).read_bytes()
    assert gzip.decompress(packed) == b"id,text\n1,SO GOOD\n"
    assert packed[4:8] == bytes(4)


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        (
            "t.csv",
            "text\nwell, it was fine\nno, not at all\n",
            ["well, it was fine", "no, not at all"],
        ),
        (
            "t.csv",
            "words\nwell, it was fine\nno, not at all\n",
            ["well, it was fine", "no, not at all"],
        ),
        ("t.csv", 'id,text\n1,"a\r\n\r\n""b"", c"\n', ['a\r\n\r\n"b", c']),
        ("t.csv", 'id,text\n1,"say \\"hi\\", ok"\n', ['say "hi", ok']),
        ("t.tsv", 'id\ttext\n1\t"so good\n2\t"meh" I said\n', ['"so good', '"meh" I said']),
        ("t.txt", "id\ttext\n1\tso good\n", ["so good"]),
    ],
)
def test_awkward_quoting(saved, name, content, texts):
    table = read_table(saved(name, content))
    assert table.column(table.text_column()) == texts


def test_a_new_text_is_quoted_when_it_must_be(saved, copy):
    output = copy(saved("t.csv", "id,text,n\n1,hi,2\n"), change=lambda _: 'a, "b"\nc')
    with output.open(newline="") as stream:
        assert list(csv.reader(stream))[1] == ["1", 'a, "b"\nc', "2"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b'3,"never closed,f', "never closed"),
        (b"3,I liked it, my wife did not,f", "4 cells for 3 columns"),
        (b"the rest of a text that lost its quotes", "1 of 3 cells"),
        (b"3,caf\xe9,f", "not utf-8"),
    ],
)
def test_a_malformed_record_is_reported_by_line_without_its_text(saved, row, cause):
    good = '1,"très\nbon café",m\n'.encode()
    with pytest.raises(InputError, match=f"line 4: .*{cause}") as caught:
        read_table(saved("t.csv", b"id,text,g\n" + good + row + b"\n" + good))
    assert "a malformed record" in str(caught.value)
    assert row[2:8].decode(errors="ignore") not in str(caught.value).replace("never closed", "")


def test_dropping_a_column_keeps_the_others_as_spelt(saved, copy):
    path = saved("t.csv", 'A title\n"id",who,text\r\n007,"Ana, B",hi there\r\n')
    assert copy(path, drop=["WHO"]).read_bytes() == b'A title\n"id",text\r\n007,HI THERE\r\n'


@pytest.mark.parametrize(
    ("original", "new", "written"),
    [
        ("lol =1+1", "=1+1", "'=1+1"),
        ("omg +1 to that", "+1 to that", "'+1 to that"),
        (" =A1 lol", "=A1", "'=A1"),
        ("- lol cmd|x", "-cmd|x", "'-cmd|x"),
        ("- milk!!", "- milk.", "- milk."),
        ("fine", "Fine.", "Fine."),
    ],
)
def test_a_rewrite_never_makes_a_formula(saved, copy, original, new, written):
    assert defuse(new, original) == written
    output = copy(saved("t.csv", f"id,text\n1,{original}\n"), change=lambda _: new)
    assert output.read_text() == f"id,text\n1,{written}\n"


def test_a_header_can_be_placed_or_denied(saved, copy):
    path = saved("t.csv", "1,so good\n2,so bad\n")
    assert copy(path, "column 2", header_row=0).read_text() == "1,SO GOOD\n2,SO BAD\n"
    path = saved("u.csv", "a,b\nc,d\n1,so bad\n")
    assert copy(path, "d", header_row=2).read_text() == "a,b\nc,d\n1,SO BAD\n"


HEADERLESS = [
    "I waited an hour for my husband\nThe soup was cold\nok\n",
    "well, it was fine\nno, not at all\nthe lift broke down\n",
    "Imogen Thackeray,Heating\nDesmond Okonjo,Parking\nOwen Garrity,Lifts\n",
    "Imogen\nDesmond\nPriyanka\n",
    "ann@example.org,good\nbob@example.org,bad\n",
    "P01,fine\nP02,awful\n",
    "1,so good\n2,so bad\n",
    "2024-03-01,Cold room\n2024-03-02,Nice staff\n",
    "f,yes\nm,no\nf,no\n",
    "1,the soup was cold\n",
    "SY8 4QX,ok\nLS6 9ZT,good\n",
    "Comment,My wife hated the room\nPraise,The staff were kind\n",
    "Great food and service\nTerrible wait at the bar\nLovely staff and clean rooms\n",
    "7,Why is the lift always broken?\n8,The soup was cold.\n",
    "name-12ab34cd56ef,Fine.\nname-99ab34cd56ff,Bad.\n",
    "Ann,34,My doctor\nBob,41,The nurse was kind\n",
    "Loved it\nWould not come again\nFood was cold\n",
]
HEADED = [
    "What did you think?\nThe soup was cold\nok\n",
    "Name,2019,2020,2021\nAnn,5,6,7\n",
    "0,1\nAnn,the soup was cold\n",
    "Please tell us about your stay.\nIt was cold in my room.\n",
    "Q1,Q2\nyes,the soup was cold\n",
    "words\nhi there\n",
    "Pros,Cons\nThe food was good,It was cold\n",
    "id,text,1,2,3,4\n1,it was cold,3,4,5,1\n",
    "Vorname,Kommentar\nAnna,Das Essen war sehr gut\nJonas,Es war kalt\n",
    "id,text\n",
    "id,What I liked,What I would change\n1,the soup was good,the wait was long\n",
    "Full Name,Verbatim Comment\nAnn Bell,it was so cold\n",
    "Reasons for leaving the job last year,Notes\nThe pay was too low,none of it\n",
    "Likes,Dislikes,Your thoughts on the new building\nsoup,wait,it is very cold in there\n",
    "What I liked,What I would change\nthe soup was good,the wait was long\n",
]


@pytest.mark.parametrize("content", HEADERLESS + HEADED)
def test_a_first_row_like_those_below_is_data(saved, content):
    table = read_table(saved("t.csv", content), expected=["column 1"])
    assert len(table) == content.count("\n") - (content in HEADED)


def test_a_title_above_no_header_is_no_row(saved, rewritten):
    path = saved("t.csv", "Calls by Imogen Thackeray\n\n1,Mon,my wife left\n2,Tue,We left.\n")
    output, summary = rewritten(path, columns=["column 3"])
    assert output.read_text() == "Calls by [name]\n\n1,Mon,My partner left.\n2,Tue,We left.\n"
    assert summary.rows == 2


def test_headings_stay_unless_they_name_someone(saved, rewritten):
    head = '"id",How was the Leeds clinic for your wife?,Mark,Score from {}\r\n'
    path = saved("t.csv", head.format("Imogen Thackeray") + "1,The soup was cold.,4,5\r\n")
    assert rewritten(path)[0].read_bytes().startswith(head.format("[name]").encode())
    assert '"Score from [name]": "5"' in rewritten(path, ".jsonl")[0].read_text()


def test_token_ids_in_a_cell_are_emptied(saved, rewritten):
    path = saved("t.csv", 'text,input_ids,tokens\nIt was cold.,"[101, 2009, 2001, 102]",4\n')
    assert rewritten(path, columns=["text"])[0].read_text().endswith('It was cold.,"",4\n')
