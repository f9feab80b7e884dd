"""Files as survey tools and platforms export them."""

import csv
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from unprofile import InputError, Rewriter
from unprofile.tables.table import read_table

FILES = Path(__file__).parents[1] / "data" / "files"
SAID = "my wife and i loved the room sooo much"


@pytest.mark.parametrize("headers", [2, 3])
@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_qualtrics(tmp_path, rewritten, headers, suffix):
    rows = list(csv.reader(io.StringIO((FILES / "qualtrics.csv").read_text())))
    rows = rows[:headers] + rows[3:]
    path, frame = tmp_path / f"t{suffix}", pd.DataFrame(rows)
    text = {"sep": "\t", "encoding": "utf-16"} if suffix == ".tsv" else {}
    (frame.to_excel if suffix == ".xlsx" else frame.to_csv)(path, header=False, index=False, **text)
    output, summary = rewritten(path, columns=[rows[1][-1]], drop=["ResponseId"])
    read = pd.read_excel if suffix == ".xlsx" else pd.read_csv
    after = read(output, header=None, dtype=str, **text).values.tolist()
    assert after[:headers] == [row[:2] + row[3:] for row in rows[:headers]]
    assert (summary.rows, summary.columns) == (3, ["Q2"])
    assert all(f"{name!r}" in summary.warnings[0] for name in rows[0][:-1] if name != "ResponseId")


def test_surveymonkey(saved, rewritten):
    head = "Respondent ID,Rate these,,Anything else?\n,Food,Staff,Open-Ended Response\n"
    output, summary = rewritten(saved("t.csv", f"{head}1,Good,Poor,{SAID}\n"), drop=["Staff"])
    assert output.read_text().startswith(
        "Respondent ID,Rate these,Anything else?\n,Food,Open-Ended Response\n1,Good,My partner"
    )
    assert (summary.rows, summary.warnings) == (1, [])


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet"])
def test_one_sentence_in_a_late_row_is_rewritten_or_warned_of(tmp_path, saved, rewritten, suffix):
    rows = "ok,\n" * 300 + "ok,we left before the end of it\n" + "ok,\n" * 9
    path = rewritten(saved("t.csv", f"text,more\n{rows}"), suffix, columns=["text"])[0]
    path = path.rename(tmp_path / f"u{suffix}")
    summary = rewritten(path)[1]
    assert (summary.columns, summary.warnings) == (["text", "more"], [])
    assert "'more' also holds text" in rewritten(path, columns=["text"])[1].warnings[0]


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
def test_tokens_count_as_text(rewritten, suffix):
    assert "husband" in (FILES / "tokens.jsonl").read_text()
    assert "husband" not in " ".join(
        read_table(rewritten(FILES / "tokens.jsonl", suffix)[0]).texts("tokens")
    )


def test_pandas_split(rewritten):
    output, summary = rewritten(FILES / "split.json", drop=["city"])
    frame = pd.read_json(output, orient="split")
    assert (summary.rows, list(frame), list(frame["id"])) == (2, ["id", "text"], ["a1", "b2"])
    assert frame["text"].str.startswith("My partner").all()
    keeping = Rewriter(method="plain", keep="family")
    output, _ = rewritten(FILES / "split.json", rewriter=keeping, flagged="drop", flag="fact")
    assert pd.read_json(output, orient="split").empty


def test_twitters_script_is_read_as_json(rewritten):
    start, _, array = rewritten(FILES / "tweets.js")[0].read_text().partition(" = ")
    assert start == "window.YTD.tweets.part0"
    assert json.loads(array)[0]["tweet"]["full_text"].startswith("[handle] ")


def test_messengers_encoding_is_repaired(rewritten):
    assert (
        read_table(FILES / "messenger.json")
        .texts("content")[0]
        .endswith("wife’s car is that bad 👩🏽")
    )
    output, summary = rewritten(
        FILES / "messenger.json", drop=["participants,title", "sender_name"]
    )
    assert not any(word in output.read_text() for word in ("wife", "husband", "Joan"))
    assert summary.rows == 2


@pytest.mark.parametrize("name", ["ragged-long.csv", "ragged-short.csv"])
def test_a_cell_that_slid_is_malformed(rewritten, name):
    with pytest.raises(InputError, match="line 3: it has"):
        rewritten(FILES / name, drop=["name"])


@pytest.mark.parametrize("columns", [[], ["column 3"]])
def test_a_first_row_of_data_is_never_copied(rewritten, columns):
    first = (FILES / "no-header.csv").read_bytes().splitlines()[0]
    assert first not in rewritten(FILES / "no-header.csv", columns=columns)[0].read_bytes()


@pytest.mark.parametrize(("drop", "kept"), [("Other (2)", "vegan"), ("Other (4)", "name-")])
def test_columns_of_one_heading_are_chosen_apart(rewritten, drop, kept):
    output, _ = rewritten(FILES / "same-heading.csv", drop=[drop])
    assert read_table(output).column("Other")[0].startswith(kept)


def test_a_title_outlives_its_column(saved, rewritten):
    output, _ = rewritten(
        saved("t.csv", f"Spring survey,,\nid,day,text\n1,Mon,{SAID}\n"), drop=["id"]
    )
    assert output.read_text().startswith("Spring survey,\nday,text\n")


def zipped(name, content=""):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.pdf", b"%PDF-1.7", "a PDF file.*docx"),
        ("t.doc", b"\xd0\xcf\x11\xe0", r"\(\.doc\)\. Save it as docx"),
        ("t.xlsx", b"\xd0\xcf\x11\xe0" + "Workbook".encode("utf-16-le"), r"\(\.xls\)"),
        ("t.ods", zipped("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), "as xlsx"),
        ("chat.zip", zipped("_chat.txt"), "Unpack it"),
        ("t.xls", b"<html><table><tr><td>hi", "is HTML"),
        ("t.txt", b'<?xml version="1.0"?><a>hi</a>', "is XML"),
        ("t.yaml", b"text: hi there\n", "is a .yaml file"),
        ("t.js", b"alert('hi')\n", "is a script"),
    ],
    ids=range(9),
)
def test_what_is_not_understood_is_refused_by_name(saved, name, content, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(name, content))


def test_several_sheets_of_sentences_need_a_choice_only_to_convert(tmp_path, rewritten):
    assert rewritten(FILES / "codebook.xlsx")[1].columns == ["What did you think?"]
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Autumn")):
        sheet.append(["text"])
        sheet.append([SAID])
    book.save(path := tmp_path / "t.xlsx")
    sheets = openpyxl.load_workbook(rewritten(path)[0])
    assert [sheet["A2"].value[:10] for sheet in sheets] == ["My partner"] * 2
    with pytest.raises(InputError, match="hold sentences: 'Sheet', 'Autumn'"):
        rewritten(path, ".csv")


def test_an_assistant_does_not_repeat_what_was_hidden_in_the_users_turn(saved, rewritten):
    turns = {
        "user": "My wife has lupus.",
        "assistant": "I'm sorry your wife is ill. Her GP can help!!",
    }
    chat = {"messages": [{"role": role, "content": said} for role, said in turns.items()]}
    output, _ = rewritten(saved("t.jsonl", json.dumps(chat)))
    answer = json.loads(output.read_text())["messages"][1]["content"]
    assert answer.startswith("I'm sorry your partner is") and answer.endswith("Their GP can help!!")
