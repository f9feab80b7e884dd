import datetime
import re
import zipfile

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from tests.tables.new_table import write_table
from tests.tables.planting.workbooks import (
    PLACES,
    ROWS,
    add_sheet,
    parts_of,
    patch,
    photograph,
    save_parts,
    survey,
)
from unprofile import InputError, Options
from unprofile.run import rewrite_file
from unprofile.tables import Reading, limits
from unprofile.tables.formats.xlsx.references import RemovedLines, filled_over, shifted
from unprofile.tables.opening import open_sources
from unprofile.tables.table import read_table

DAY = datetime.datetime(2024, 2, 29)
SHEET = "xl/worksheets/sheet2.xml"


@pytest.fixture
def workbook(tmp_path):
    """As a spreadsheet saves one: shared strings, and formulas with their results."""
    book = openpyxl.Workbook()
    book.properties.creator = "A. Writer"
    book.active.title = "Notes"
    book.active.append(["Read me first", "=SUM(Data!D4:D5)"])
    sheet = book.create_sheet("Data")
    sheet.append(["Spring survey"])
    sheet.append([])
    sheet.append(["id", "who", "text", "score", "day", "echo", "twice"])
    sheet.append(["007", "ana", "the soup was cold", 0.25, DAY, "=C4", "=D4*2"])
    sheet.append(["008", "ben", "we would go again", 4, DAY, None, "=D5*2"])
    sheet["C4"].font = Font(bold=True)
    sheet["B4"].comment = Comment("a regular", "A. Writer")
    sheet.add_table(Table(displayName="Rows", ref="A3:G5"))
    book.save(path := tmp_path / "t.xlsx")

    parts, strings = parts_of(path), []

    def share(match):
        strings.append(f"<si>{match[1]}</si>")
        return f't="s"><v>{len(strings) - 1}</v>'

    xml = re.sub(r't="inlineStr"><is>(.*?)</is>', share, parts[SHEET])
    xml = re.sub(r"><f>C4</f><v(?: ?/>|></v>)", ' t="str"><f>C4</f><v>the soup was cold</v>', xml)
    xml = re.sub(r"<f>D4\*2</f><v(?: ?/>|></v>)", "<f>D4*2</f><v>0.5</v>", xml)
    parts[SHEET] = xml.replace("<v>0.25</v>", "<v>0.30000000000000004</v>")
    if strings:
        main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
        parts["xl/sharedStrings.xml"] = f'<sst xmlns="{main}">{"".join(strings)}</sst>'
        kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
        parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(
            "</Types>", f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
        )
    save_parts(path, parts)
    assert "the soup was cold" in parts["xl/sharedStrings.xml"]
    assert "<v>the soup was cold</v>" in parts[SHEET]
    return path


def test_the_sheet_and_its_header_are_found(workbook):
    table = read_table(workbook)
    assert table.column("text") == ["the soup was cold", "we would go again"]
    assert table.column("day") == ["2024-02-29"] * 2


def test_all_else_survives_and_no_original_does(workbook, copy):
    output = copy(workbook)
    assert not any("the soup" in xml or "go again" in xml for xml in parts_of(output).values())
    book = openpyxl.load_workbook(output)
    row = ["007", "ana", "THE SOUP WAS COLD", 0.30000000000000004, DAY, "=C4", "=D4*2"]
    assert [cell.value for cell in book["Data"][4]] == row
    assert book["Data"]["C4"].font.bold
    assert book["Notes"]["B1"].value == "=SUM(Data!D4:D5)"
    assert openpyxl.load_workbook(output, data_only=True)["Data"]["G4"].value == 0.5


def test_a_new_text_stays_text(workbook, copy):
    cell = openpyxl.load_workbook(copy(workbook, change=lambda _: "=1+1 <&>"))["Data"]["C4"]
    assert (cell.value, cell.data_type) == ("=1+1 <&>", "s")


def test_dropping_moves_cells_and_what_points_at_them(workbook, copy):
    output = copy(workbook, drop=["who"], drop_rows=[1])
    assert not any(re.search(r"\b(ana|ben|regular|soup)\b", x) for x in parts_of(output).values())
    book = openpyxl.load_workbook(output)
    assert list(book["Data"].values)[2:] == [
        ("id", "text", "score", "day", "echo", "twice"),
        ("008", "WE WOULD GO AGAIN", 4, DAY, None, "=C4*2"),
    ]
    assert book["Notes"]["B1"].value == "=SUM(Data!C4:C4)"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('$C$5&"C5"&LOG10(A1)', '$B$4&"C5"&LOG10(A1)'),
        ("SUM(A:D,B1)", "SUM(A:C,#REF!)"),
        ("Other!C5+'My data'!C5", "Other!C5+'My data'!B4"),
    ],
)
def test_references_shift(formula, expected):
    assert shifted(formula, "My data", True, RemovedLines([2]), RemovedLines([2])) == expected


def test_cells_without_references_and_with_prefixes_are_patched(workbook, copy):
    parts = parts_of(workbook)
    xml = re.sub(r'<c r="\w+"', "<c", parts[SHEET].replace('<c r="G5"', '<c/><c r="G5"'))
    xml = re.sub(r"<(/?)(?!\?)(\w+)\b(?!:)", r"<\1x:\2", xml).replace('xmlns="', 'xmlns:x="')
    save_parts(workbook, {**parts, SHEET: xml})
    assert read_table(copy(workbook)).column("text") == ["THE SOUP WAS COLD", "WE WOULD GO AGAIN"]


def test_what_is_left_out_is_listed(workbook):
    (source,) = open_sources(workbook, Reading())
    assert source.left_out() == ["properties, such as the author", "comments"]


def test_a_new_workbook_keeps_types_and_has_no_formulas(tmp_path):
    row = {"a": "=1+1", "b": 2**60, "c": 1.5, "d": True, "e": DAY, "f": "007"}
    write_table(tmp_path / "t.xlsx", list(row), [row])
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active[2]
    assert [cell.value for cell in cells] == ["=1+1", str(2**60), 1.5, True, DAY, "007"]
    assert cells[0].data_type == "s"


def test_limits(workbook, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="Excel's limit is 32,767"):
        write_table(tmp_path / "long.xlsx", ["text"], [{"text": "x" * 40_000}])
    assert not (tmp_path / "long.xlsx").exists()
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to over"):
        read_table(workbook)


def test_a_new_workbook_is_the_same_each_time_and_leaves_no_temporary_file(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    write_table(tmp_path / "a.xlsx", ["n"], [{"n": 0.1 + 0.2}])
    with pytest.raises(InputError):
        write_table(tmp_path / "b.xlsx", ["text"], [{"text": "private"}, {"text": "x" * 40_000}])
    assert list(scratch.iterdir()) == []
    assert read_table(tmp_path / "a.xlsx").column("n") == ["0.30000000000000004"]
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert {info.date_time[0] for info in archive.infolist()} == {1980}
        assert set(re.findall(rb">(\d{4})-", archive.read("docProps/core.xml"))) == {b"1980"}


def test_codes_are_decoded_once_and_emoji_are_joined(workbook, copy):
    parts = parts_of(workbook)
    coded = "First_x005F_x0020_Name _xD83D__xDE00_"
    parts["xl/sharedStrings.xml"] = parts["xl/sharedStrings.xml"].replace(
        "the soup was cold", coded
    )
    save_parts(workbook, parts)
    for path in (workbook, copy(workbook, change=lambda text: f"{text}!")):
        assert read_table(path).column("text")[0].startswith("First_x0020_Name 😀")


def test_a_cell_is_measured_in_utf_16(tmp_path):
    with pytest.raises(InputError, match="has 40,000 characters"):
        write_table(tmp_path / "t.xlsx", ["text"], [{"text": "😀" * 20_000}])


def test_a_title_outlives_its_column(workbook, copy):
    assert (
        openpyxl.load_workbook(copy(workbook, drop=["id"]))["Data"]["A1"].value == "Spring survey"
    )


@pytest.mark.parametrize(
    ("formula", "saved", "expected"),
    [
        ('VLOOKUP("007",Data!A4:G5,4,0)', "", '=VLOOKUP("007",Data!A4:F5,3,0)'),
        ('VLOOKUP("007",Data!A4:G5,2,0)', "ana", "#REF!"),
        ('VLOOKUP("007",Data!A4:G5,3,0)', "the soup was cold", "THE SOUP WAS COLD"),
        ("INDEX(Data!A4:G5,2,1)", "008", "008"),
        ("INDEX(Data!A4:G5,2,4)", "", "#REF!"),
        ("UPPER(Data!B4)", "ANA", "=UPPER(#REF!)"),
    ],
)
def test_no_formula_shows_a_wrong_value_after_a_drop(workbook, copy, formula, saved, expected):
    parts, notes = parts_of(workbook), "xl/worksheets/sheet1.xml"
    cell = f'<c r="B1" t="str"><f>{formula}</f><v>{saved}</v></c>'
    save_parts(workbook, {**parts, notes: re.sub('<c r="B1".*?</c>', cell, parts[notes])})
    assert openpyxl.load_workbook(copy(workbook, drop=["who"]))["Notes"]["B1"].value == expected


NAME = "Imogen Thackeray"


def cleaned(path, **settings):
    output = path.with_name("cleaned.xlsx")
    rewrite_file(path, output, Options(method="plain", seed=0), force=True, **settings)
    return openpyxl.load_workbook(output)


def with_results(book, path, part, results):
    """openpyxl saves no result of a formula, as a spreadsheet would."""
    book.save(path)
    parts = parts_of(path)
    for place, result in results.items():
        kind = ' t="str"' if isinstance(result, str) else ""
        cell = rf'<c r="{place}"{kind}>\1<v>{result}</v></c>'
        parts[part] = re.sub(rf'<c r="{place}"[^>]*>(<f.*?</f>).*?</c>', cell, parts[part])
    save_parts(path, parts)
    return path


def test_a_renamed_tab_or_heading_takes_its_formulas_along(tmp_path):
    PLACES["tab name.xlsx"](path := tmp_path / "t.xlsx", NAME)
    book = cleaned(path)
    assert (book.sheetnames, book["Data"]["E2"].value) == (["Data", "(name)"], "='(name)'!A2")
    PLACES["table's heading.xlsx"](path, NAME)
    sheet = cleaned(path).active
    assert sheet["D1"].value == sheet.tables["Scores"].column_names[3] == "Score from (name)"
    assert sheet["E3"].value == "=2*SUM(Scores[Score from (name)])"


def test_nothing_reads_or_shows_a_hidden_sheet(tmp_path, copy):
    book = survey()
    add_sheet(book, "Key", [["quince", 8812]], "hidden")
    book.defined_names.add(DefinedName("year", attr_text="Key!$B$1"))
    formulas = ["=Key!A1", "=year", "=UPPER(A1)", '=INDIRECT("Key!A1")', "=YEAR(Data!A2)"]
    totals = add_sheet(book, "Totals", [formulas])
    totals.defined_names.add(DefinedName("ids", attr_text="Data!$A$2:$A$3"))
    totals.add_data_validation(DataValidation("list", "Key!$A$1:$A$2", sqref="A2"))
    results = {"A1": "quince", "B1": 8812, "C1": "QUINCE", "D1": "quince", "E1": 1900}
    output = copy(with_results(book, tmp_path / "t.xlsx", "xl/worksheets/sheet3.xml", results))
    assert not re.search("(?i)quince|8812|Key!", " ".join(parts_of(output).values()))
    book = openpyxl.load_workbook(output)
    assert (book.sheetnames, list(book["Totals"].defined_names)) == (["Data", "Totals"], ["ids"])
    assert next(book["Totals"].values) == (None, None, None, None, "=YEAR(Data!A2)")


def test_a_sum_over_a_hidden_column_keeps_its_value(tmp_path):
    book = survey([[*ROWS[0], "part", "total"], [*ROWS[1], 7, "=A2+D2"], [*ROWS[2], 9, "=A3*2"]])
    book.active.column_dimensions["D"].hidden = True
    path = with_results(book, tmp_path / "t.xlsx", "xl/worksheets/sheet1.xml", {"E2": 8, "E3": 4})
    rows = list(cleaned(path).active.values)
    assert [row[3:] for row in rows] == [("part", "total"), (None, 8), (None, "=A3*2")]


def test_other_sheets_are_cleaned_as_tables_and_still_match(tmp_path):
    book = survey([[*ROWS[0], "Name"], [*ROWS[1], NAME], [*ROWS[2], "Owen Garrity"]])
    book.active.add_data_validation(DataValidation("list", f'"{NAME},Nobody"', sqref="D2:D3"))
    said = "My husband thought that the lift was sooo slow."
    add_sheet(book, "Later", [["Name", "Phone", "text"], [NAME, 447700900412, said]])
    codebook = [("Name", "Meaning"), ("topic", "What the answer is about, as we coded it")]
    add_sheet(book, "Codebook", codebook)
    add_sheet(book, "Totals", [["count"], [f'=COUNTIF(Data!D:D,"{NAME}")']])
    book.save(path := tmp_path / "t.xlsx")
    book = cleaned(path, reading=Reading(sheet="Data"))
    pseudonym, (name, phone, text) = book["Data"]["D2"].value, list(book["Later"].values)[1]
    assert name == pseudonym != NAME
    assert phone.startswith("phone-")
    assert text.startswith("My partner")
    assert "sooo" not in text
    assert list(book["Codebook"].values) == codebook
    assert book["Totals"]["A2"].value == f'=COUNTIF(Data!D:D,"{pseudonym}")'
    assert book["Data"].data_validations.dataValidation[0].formula1 == f'"{pseudonym},Nobody"'


def test_a_title_keeps_its_label(tmp_path):
    PLACES["title's field.xlsx"](path := tmp_path / "t.xlsx", "Hope")
    assert cleaned(path).active["A1"].value == "Interviewer: [name]"


def test_a_kept_picture_has_no_metadata(tmp_path, copy):
    (book := survey()).active.add_image(photograph(NAME), "E2")
    book.save(path := tmp_path / "t.xlsx")
    assert not any("media" in name for name in parts_of(copy(path)))
    output = copy(path, keep_pictures=True)
    assert NAME not in " ".join(parts_of(output).values())
    assert len(openpyxl.load_workbook(output).active._images) == 1


def test_a_shared_formula_outlives_its_first_cell(tmp_path, copy):
    survey([*ROWS[:1], [1, "a", "=B2"], [2, "b", "=B3"]]).save(path := tmp_path / "t.xlsx")
    first = '<c r="C2" t="str"><f t="shared" si="0" ref="C2:C3">B2&amp;$B$1</f><v>atopic</v></c>'
    parts, part = parts_of(path), "xl/worksheets/sheet1.xml"
    save_parts(path, {**parts, part: re.sub('<c r="C2".*?</c>', first, parts[part])})
    patch(path, part, "<f>B3</f>", '<f t="shared" si="0"/>')
    sheet = openpyxl.load_workbook(copy(path)).active
    assert (sheet["C2"].value, sheet["C3"].value) == ("ATOPIC", "=B3&$B$1")


def test_references_fill_over():
    assert filled_over('A1+$A1+A$1+SUM(B:B,2:$3)&"A1"&T[A1]', 1, 2) == (
        'C2+$A2+C$1+SUM(D:D,3:$3)&"A1"&T[A1]'
    )


def test_a_damaged_part_is_bad_input(workbook):
    save_parts(workbook, {**parts_of(workbook), "xl/tables/table1.xml": "<table"})
    with pytest.raises(InputError, match="is damaged"):
        cleaned(workbook)
