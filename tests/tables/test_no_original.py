"""A name that is planted in any part of a file of any format is gone, with no option."""

import gzip
import json
import random
import re
import zipfile
from html import unescape
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tests.tables.planting import records, transcripts, word, workbooks
from unprofile import InputError, Options
from unprofile.run import last_check, rewrite_file
from unprofile.tables.formats import FORMATS
from unprofile.tables.formats.delimited import DelimitedSource
from unprofile.tables.opening import open_sources
from unprofile.tables.source import Reading
from unprofile.tables.table import read_table

DATA = Path(__file__).parents[1] / "data"
FILES = DATA / "files"
LEAKS = [json.loads(line) for line in (DATA / "leaks/manifest.jsonl").read_text().splitlines()]
PLACES = records.PLACES | transcripts.PLACES | word.PLACES | workbooks.PLACES
FIRST = ["Imogen", "Desmond", "Priyanka", "Tobias", "Marisol", "Kwame", "Fiona", "Daniel", "Aisha"]
LAST = ["Thackeray", "Okonjo", "Lindqvist", "Brannigan", "Kowalski", "Nguyen", "Henderson", "Osei"]


def marker(seed):
    draws = random.Random(seed)
    things = draws.sample(["soup", "café", "buses", "rain", "prices", "garden", "noise"], 2)
    return f"my husband {draws.choice(['hated', 'liked'])} the {' and the '.join(things)} there"


def everything_in(path):
    """Read without the product's help."""
    if path.suffix == ".parquet":
        table = pq.read_table(path)
        return f"{path.read_bytes()} {table.to_pylist()} {table.schema.metadata}"
    if not zipfile.is_zipfile(path):
        return path.read_bytes().replace(b"\0", b"").decode(errors="replace")
    with zipfile.ZipFile(path) as archive:
        parts = [name.encode() + b" " + archive.read(name) for name in archive.namelist()]
    xml = b" ".join(parts).replace(b"\0", b"").decode(errors="replace")
    return unescape(xml + re.sub("<[^<>]*>", "", xml))


@pytest.mark.parametrize("place", PLACES)
def test_a_planted_name_is_gone(tmp_path, rewritten, place):
    draws = random.Random(place)
    first, last = draws.choice(FIRST), draws.choice(LAST)
    PLACES[place](path := tmp_path / place, f"{first} {last}")
    output, _ = rewritten(path)
    assert not re.findall(f"(?i){first}|{last}", everything_in(output))
    assert len(read_table(output)) == len(read_table(path))


def test_names_are_planted_in_every_format(tmp_path):
    formats = set()
    for place in filter(lambda place: Path(place).suffix not in (".docx", ".xlsx"), PLACES):
        PLACES[place](path := tmp_path / place, "Joan Pike")
        formats.add(open_sources(path, Reading())[0].format)
    assert formats | {"docx", "xlsx"} == set(FORMATS)


@pytest.mark.parametrize("case", LEAKS, ids=lambda case: case["file"])
def test_an_ordinary_file_gives_its_right_result(tmp_path, case):
    rewrite_file(DATA / "leaks" / case["file"], output := tmp_path / case["file"])
    found = everything_in(output)
    assert [words for words in case["absent"] if words.lower() in found.lower()] == []
    assert [words for words in case["keep"] if words not in found] == []


def test_the_last_check_stops_a_format_that_forgets_a_piece(saved, rewritten, monkeypatch):
    path = saved("t.csv", "Asked of Imogen Thackeray\n\nid,text\n1,I am Imogen Thackeray.\n")
    monkeypatch.setattr(DelimitedSource, "pieces", lambda self, record: [])
    with pytest.raises(InputError, match="lines 1 to 5, a hidden fact of the kind name") as caught:
        rewritten(path)
    assert "Imogen" not in str(caught.value) and not list(path.parent.glob("rewritten*"))
    assert "a hidden fact" in rewritten(path, allow_originals=True, resume=True)[1].warnings[-1]


def test_it_sees_through_escapes_packing_and_folders(tmp_path, saved):
    text = 'my husband said "très bien"\nand left 👍'
    line = json.dumps({"text": text, "more": f"RT: {text}"})
    saved("in/t.jsonl.gz", gzip.compress(line.encode("utf-16")))
    with pytest.raises(InputError, match=r"t\.jsonl\.gz holds, in the column 'more'"):
        rewrite_file(tmp_path / "in", tmp_path / "out", Options(method="plain"), columns=["text"])


def test_a_dropped_column_is_sought_too(saved, rewritten):
    path = saved("t.csv", f"text,notes,copy\nok,{marker(0)},{marker(0)}\n")
    with pytest.raises(InputError, match="the column 'copy'"):
        rewritten(path, columns=["text"], drop=["notes"])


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
        rewritten(saved("t.csv", "text,more\n" + "".join(rows)), columns=["text"])


def test_a_dropped_row_leaves_no_category(rewritten):
    output, _ = rewritten(FILES / "category.parquet", flagged="drop", flag="not-english")
    assert pq.read_table(output)["title"].chunk(0).dictionary.to_pylist() == ["Bad", "Fine"]


def test_text_stored_as_bytes_is_rewritten_or_malformed(rewritten):
    with pytest.raises(InputError, match="row 3: its 'text' is not UTF-8"):
        rewritten(FILES / "binary.parquet")
    output, summary = rewritten(FILES / "binary.parquet", malformed="skip")
    assert summary.rewritten == 2
    assert all(cell.startswith(b"My partner") for cell in pq.read_table(output)["text"].to_pylist())
