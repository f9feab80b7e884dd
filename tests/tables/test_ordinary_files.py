"""Small files as programs write them: what is personal goes, and what is harmless stays."""

import csv
import json

import docx
import openpyxl
import pytest

from tests.tables.builders import add_xml, word_document
from unprofile.facts.finder import Finder
from unprofile.run.roles import mask_pieces
from unprofile.tables.convert import write_rows
from unprofile.tables.pieces import Role
from unprofile.tables.table import read_table

SAID = "The radiator was cold all week."
HEARD = "I do live in Corby"
FILES = {
    "zoom chat.txt": (
        f"10:15:02 From Tariq Mahmood to Everyone:\n\t{SAID}\n"
        f"10:17:11 From lena to Tariq Mahmood:\n\t{SAID}\n",
        ["From [name 1] to Everyone:", "From [name 2] to [name]:"],
    ),
    "zoom's older chat.txt": (
        f"00:03:12\tTariq Mahmood:\t{SAID}\n00:07:11\tlena:\t{SAID}\n",
        ["00:03:12\t[name 1]:", "00:07:11\t[name 2]:"],
    ),
    "teams title.txt": (
        f"Interview with Leilani Kahale-20240312_101502-Meeting Recording\nP1: {SAID}\nP2: Yes.\n",
        ["Interview with [name]"],
    ),
    "german chat.txt": (
        "09.03.24, 10:43 - Jörg: Ich habe die Datei an die Gruppe geschickt, danke Gruppe.\n"
        "09.03.24, 10:45 - Jörg hat die Gruppe verlassen\n",
        ["[name 1] hat die Gruppe verlassen"],
    ),
    "footnote.csv": (
        f"id,text\n1,{SAID}\n2,{SAID}\nChecked by Tomasz Wieczorek,\n",
        ["\n2,", "Checked by [name],"],
    ),
    "script.txt": (
        f"MAGS\nWho are you?\n\nJOY\n{SAID}\n\nART\nIt was.\n\nMAGS\nThanks.\n\nJOY\nYes.\n",
        ["[name 1]\nWho are you?", "[name 3]\nIt was.", "[name 2]\nYes."],
    ),
    "minutes.txt": (
        f"PROBLEM\n{SAID}\n\nACTION\nFix it.\n\nPROBLEM\nIt rained.\n\nACTION\nWait.\n",
        ["PROBLEM\nIt rained.", "ACTION\nWait."],
    ),
    "guessed words.json": (
        json.dumps(
            {
                "items": [{"alternatives": [{"content": w}]} for w in HEARD.split()],
                "transcripts": [{"transcript": HEARD}],
            }
        ),
        ['"content": "live"', '"content": "a town'],
    ),
    "turns.csv": (
        'speaker,text\nWill,"Hope, do you want to start?"\nHope,No.\nWill,Oh.\nHope,I hope so.\n',
        ["[name], do you want to start?", "I hope so."],
    ),
    "a row an answer.csv": (
        f"question,answer\nWhere do you live?,Looe\nHow was it?,{SAID}\n",
        ["Where do you live?,[place]"],
    ),
    "letter.txt": (f"{SAID}\n\nYours sincerely\n\nA. Winter\n", ["\n\n[name]"]),
    "scales.csv": (
        f"Extraversion,Neuroticism,Likert,text\n3,4,1,{SAID}\n",
        ["Extraversion,Neuroticism,Likert"],
    ),
    "who said it.md": (
        f"| Who | Said |\n|---|---|\n| Gethin | {SAID} |\n\n![Gethin at the gate](a.jpg)\n",
        ["![[name] at the gate]"],
    ),
    "scores.csv": (
        f"logit_a,logit_b,text\n1.23456,-2.34567,{SAID}\n",
        ["1.23456,-2.34567"],
    ),
    "name of words.csv": (
        "name,text\nDawn Field,It was cold.\nAmit Levy,He set the nickname for Dawn Field.\n",
        ["nickname for someone"],
    ),
    "chatgpt.jsonl": (
        json.dumps({"author": {"role": "assistant"}, "content": {"parts": [SAID]}}) + "\n",
        ['"role": "assistant"'],
    ),
    "tables.md": (
        "| Name | Topic |\n|-|-|\n| Ola | Heating |\n\n| Name | Type |\n|-|-|\n| sep | text |\n",
        ["| [name] | Heating |", "| sep | text |"],
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_its_right_result(saved, rewritten, name):
    content, expected = FILES[name]
    output = rewritten(saved(name, content))[0].read_text(encoding="utf-8")
    assert [words for words in expected if words not in output] == []


def test_the_name_of_something_loses_people_addresses_and_dates_of_birth():
    expected = {
        **dict.fromkeys(["Rose Hill", "Aoife Ní Bhriain", "Tom", "S. White"], "[name]"),
        **dict.fromkeys(["Will", "Hope", "Nurse Hall", "PC Stone"], "[name]"),
        "The Okonkwo family": "The [name] family",
        "Hill household": "[name] household",
        "Interview with Hope": "Interview with [name]",
        "Will's notes": "[name]'s notes",
        **{text: text for text in ("Host family", "Nurse Manager", "Town Hall", "Bill Payments")},
        "hope baker interview": "[name] interview",
        "12 Mill Lane, Otley": "[place], [place]",
        "DOB 03/04/1971": "DOB [date]",
        **{text: text for text in ("Amber", "May", "Rich Text", "Leeds 2024-03-09")},
    }
    count = len(expected)
    masked = mask_pieces(Finder(), list(expected), [Role.NAME] * count, [None] * count)
    assert [result.text for result in masked] == list(expected.values())


@pytest.mark.parametrize(
    "rows",
    [
        [("Will", SAID, "[name 1]"), ("Hope", SAID, "[name 2]"), ("Will", SAID, "[name 1]")],
        [("Speaker", "Text", "Speaker"), ("Hope", SAID, "[name 1]"), ("INT", SAID, "INT")],
        [("Town", "Score", "Town"), ("Reading", "3", "[place]")],
        [("Room", "Score", "Room"), ("Hall", "3", "Hall")],
    ],
)
def test_a_word_table_is_read_by_its_columns(tmp_path, rewritten, rows):
    document = word_document(SAID)
    for row, texts in zip(document.add_table(len(rows), 2).rows, rows, strict=True):
        row.cells[0].text, row.cells[1].text = texts[:2]
    document.save(path := tmp_path / "t.docx")
    table = docx.Document(rewritten(path)[0]).tables[0]
    found = [[cell.text for cell in row.cells] for row in table.rows]
    assert found == [[new, said] for _, said, new in rows]


def test_a_merged_field_goes_if_its_name_says_that_it_is_personal(tmp_path, rewritten):
    document = word_document(SAID)
    for name, shown in (("City", "Reading"), ("City", "«City»"), ("Topic", "Heating")):
        field = f'<w:fldSimple w:instr=" MERGEFIELD {name} "><w:r><w:t>{shown}</w:t></w:r>'
        add_xml(document, f"<w:p>{field}</w:fldSimple></w:p>")
    document.save(path := tmp_path / "t.docx")
    texts = [paragraph.text for paragraph in docx.Document(rewritten(path)[0]).paragraphs]
    assert texts[1:] == ["[removed]", "«City»", "Heating"]


def test_a_workbook_loses_names_in_stray_cells_and_keeps_its_page_numbers(tmp_path, rewritten):
    book = openpyxl.Workbook()
    for row in (["id", "text"], [1, SAID], [2, SAID], ["Checked by Tomasz Wieczorek"]):
        book.active.append(row)
    book.active.oddFooter.center.text = "Printed by jmoreau - Page &P"
    log = book.create_sheet("Log")
    log["A1"], log["B4"] = "Rang about the heating, and will call back.", "Ngozi"
    book.save(path := tmp_path / "t.xlsx")
    book = openpyxl.load_workbook(rewritten(path)[0])
    assert book.active["A4"].value == "Checked by [name]"
    assert book.active.oddFooter.center.text.endswith("Page &P")
    assert "Ngozi" not in book["Log"]["B4"].value


def test_a_new_tables_heading_is_no_formula(tmp_path):
    write_rows(path := tmp_path / "t.csv", "csv", ["=1+1", "text"], [{"text": "a"}])
    assert path.read_text().splitlines() == ["'=1+1,text", ",a"]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_people_who_head_columns_get_pseudonyms(tmp_path, rewritten, format):
    row = {"Day": "Mon", "Priya": "early", "Declan": "late", "Mary": "off", "Notes": SAID}
    write_rows(path := tmp_path / f"rota.{format}", format, list(row), [row])
    day, *people, notes = read_table(rewritten(path)[0]).columns
    assert (day, notes) == ("Day", "Notes") and [name[:5] for name in people] == ["name-"] * 3


@pytest.mark.parametrize("is_escaped", [True, False])
def test_json_in_a_cell_is_a_tree_of_strings(tmp_path, rewritten, is_escaped):
    said = 'Zoë calls it “the box” and "the fridge".\nI am a nurse in Otley.'
    turns = [{"role": "user", "content": said}, {"role": "assistant", "content": "That's a pity!!"}]
    chat = {"messages": turns, "lat": 53.9051, "handle": "redkite", "age": 31, "plan": "pro"}
    chat |= {"input_ids": [101, 2023, 2003, 102], "picture": "data:image/png;base64," + "QUJD" * 40}
    with (path := tmp_path / "log.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["id", "chat"], [1, json.dumps(chat, ensure_ascii=is_escaped)]])
    output, summary = rewritten(path)
    with output.open(encoding="utf-8", newline="") as file:
        new = json.loads(next(csv.DictReader(file))["chat"])
    left = json.dumps(new, ensure_ascii=False)
    assert [w for w in ("Zo", "nurse", "Otley", "53.9", "redkite", "QUJD") if w in left] == []
    assert '"the fridge"' in new["messages"][0]["content"] and new["messages"][1] == turns[1]
    assert (new["age"], new["plan"], new["input_ids"]) == ("[age]", "pro", [])
    assert len(summary.left_out) == 2
