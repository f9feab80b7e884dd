"""Ordinary workbooks, each with a person's name in one place."""

import io
import zipfile

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image as Picture
from openpyxl.formatting.rule import CellIsRule
from openpyxl.packaging.custom import StringProperty
from openpyxl.styles import Font, NamedStyle
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.table import Table
from PIL import ExifTags, Image

ROWS = [
    ["id", "topic", "text"],
    [1, "Heating", "The radiator in the waiting room was cold all morning."],
    [2, "Parking", "There was nowhere to lock a bicycle near the door."],
]
SHEET = "xl/worksheets/sheet1.xml"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PLACES = {}


def survey(rows=ROWS):
    book = openpyxl.Workbook()
    book.active.title = "Data"
    for row in rows:
        book.active.append(row)
    return book


def add_sheet(book, title, rows, state="visible"):
    sheet = book.create_sheet(title)
    sheet.sheet_state = state
    for row in rows:
        sheet.append(row)
    return sheet


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode("latin-1") for name in archive.namelist()}


def save_parts(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml.encode("latin-1"))


def patch(path, part, old, new):
    parts = parts_of(path)
    assert old in parts[part]
    new = new.encode().decode("latin-1")
    save_parts(path, {**parts, part: parts[part].replace(old, new, 1)})


def photograph(artist):
    exif, saved = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Artist] = artist
    Image.new("RGB", (8, 8), "teal").save(saved, "JPEG", exif=exif)
    return Picture(saved)


def _place(name, edit):
    def plant(path, text):
        edit((book := survey()).active, text)
        book.save(path)

    PLACES[f"{name}.xlsx"] = plant


def _rows(name, rows, title=None, state="visible"):
    """On a second sheet if that has a title. `{}` stands for the name."""

    def plant(path, text):
        filled = [[c.format(text) if isinstance(c, str) else c for c in row] for row in rows]
        book = survey() if title else survey(filled)
        if title:
            add_sheet(book, title, filled, state)
        book.save(path)

    PLACES[f"{name}.xlsx"] = plant


def _xml(name, part, old, new):
    def plant(path, text):
        survey().save(path)
        patch(path, part, old, new.format(text))

    PLACES[f"{name}.xlsx"] = plant


def _part(name, kind, part, xml):
    def plant(path, text):
        survey().save(path)
        relation = f'<Relationship Id="x" Type="{RELATIONS}/{kind}" Target="/{part}"/>'
        patch(path, "xl/_rels/workbook.xml.rels", "</Rel", f"{relation}</Rel")
        with zipfile.ZipFile(path, "a") as archive:
            archive.writestr(part, xml.format(text))

    PLACES[f"{name}.xlsx"] = plant


def _tab(sheet, text):
    add_sheet(sheet.parent, text[:31], [["visits"], [3]])
    sheet["E1"], sheet["E2"] = "visits", "='{}'!A2".format(text[:31].replace("'", "''"))


def _hidden_column(sheet, text):
    sheet["D1"], sheet["D2"] = "misc", text
    sheet.column_dimensions["D"].hidden = True


def _hidden_row(sheet, text):
    sheet.append([3, "Heating", f"I told {text} about the draught twice."])
    sheet.row_dimensions[4].hidden = True


def _table_heading(sheet, text):
    sheet["D1"], sheet["E1"], sheet["E2"] = f"Score from {text}", "twice", 2
    sheet["E3"] = f"=2*SUM(Scores[Score from {text}])"
    sheet.add_table(Table(displayName="Scores", ref="A1:E3"))


def _chart(sheet, text):
    (chart := BarChart()).title = text
    chart.add_data(Reference(sheet, 1, 2, 1, 3))
    sheet.add_chart(chart)


def _rich_text(sheet, text):
    sheet.insert_rows(1)
    sheet["A1"] = CellRichText("Collected by ", TextBlock(InlineFont(b=True), text[:3]), text[3:])


def _validation(name, **settings):
    def edit(sheet, text):
        filled = {key: value.format(text) for key, value in settings.items()}
        sheet.add_data_validation(DataValidation(sqref="B2", **filled))

    _place(name, edit)


def _joined(text, joint):
    return joint.join("".join(filter(str.isalpha, word)) for word in text.split())


_rows("title row", [["Feedback gathered by {}"], [], *ROWS])
_rows("title's field", [["Interviewer: {}"], [], *ROWS])
_rows("title's two cells", [["Interviewer:", "{}"], [], *ROWS])
_rows("heading", [[*ROWS[0], "Rating by {}"], [*ROWS[1], 3], [*ROWS[2], 4]])
_rows("hidden sheet", [["id", "misc"], [1, "{}"]], "Key", "hidden")
_rows("very hidden sheet", [["{}"]], "Key", "veryHidden")
_rows("other sheet's names", [["id", "Name"], [1, "{}"]], "People")
_rows("other sheet's text", [["id", "note"], [1, "I spoke to {} about it at length."]], "Later")
_rows("cover sheet", [["Study", "Waiting rooms"], ["Interviewer", "{}"]], "Cover")
_rows("codebook", [["variable", "label"], ["topic", "The topic as coded by {}"]], "Codebook")
_rows("string in a formula", [["count"], ['=COUNTIF(Data!B:B,"{}")']], "Totals")
_rows("link in a formula", [["reply"], ['=HYPERLINK("file:///home/{}/a.txt","Open")']], "Links")
_rows("another file's formula", [["n"], ["='C:\\Users\\{}\\[a.xlsx]Sheet1'!A1"]], "Totals")
_place("tab name", _tab)
_place("hidden column", _hidden_column)
_place("hidden row", _hidden_row)
_place(
    "other sheet's hidden column",
    lambda s, text: _hidden_column(add_sheet(s.parent, "More", [["n"], [1]]), text),
)
_place("comment", lambda s, text: setattr(s["B2"], "comment", Comment(f"Ask {text}", text)))
_place("link", lambda s, text: setattr(s["B2"], "hyperlink", f"mailto:{_joined(text, '.')}@x.org"))
_place(
    "link's tip",
    lambda s, text: setattr(s["B2"], "hyperlink", Hyperlink("B2", "Data!A1", text, text)),
)
for _name, _joint in (("defined name", "_"), ("defined name in one word", "")):
    _place(
        _name,
        lambda s, text, joint=_joint: s.parent.defined_names.add(
            DefinedName(_joined(text, joint), attr_text="Data!$A$2")
        ),
    )
_place(
    "defined name's value",
    lambda s, text: s.parent.defined_names.add(DefinedName("lead", text, attr_text=f'"{text}"')),
)
_validation("drop-down list", type="list", formula1='"Nobody,{}"')
_validation("prompt", promptTitle="{}", prompt="If you are unsure, ask {}.", error="Tell {}")
_place(
    "conditional format",
    lambda s, text: s.conditional_formatting.add(
        "B2:B3", CellIsRule("equal", [f'"{text}"'], font=Font(b=True))
    ),
)
_place(
    "filter",
    lambda s, text: (
        setattr(s.auto_filter, "ref", "A1:C3"),
        s.auto_filter.add_filter_column(1, [text]),
    ),
)
_place("table", lambda s, text: s.add_table(Table(displayName=_joined(text, "_"), ref="A1:C3")))
_place("table's heading", _table_heading)
_place("print header", lambda s, text: setattr(s.oddHeader.center, "text", f"&B{text}&B, page &P"))
_place("print footer", lambda s, text: setattr(s.firstFooter.left, "text", f"Prepared by: {text}"))
_place("author", lambda s, text: setattr(s.parent.properties, "creator", text))
_place("property", lambda s, text: s.parent.custom_doc_props.append(StringProperty("Owner", text)))
_place("code name", lambda s, text: setattr(s.sheet_properties, "codeName", _joined(text, "")))
_place("chart", _chart)
_place("picture", lambda s, text: s.add_image(photograph(text), "E2"))
_place("style", lambda s, text: setattr(s["A2"], "style", NamedStyle(text)))
_place("number format", lambda s, text: setattr(s["A2"], "number_format", f'0" for {text}"'))
_place("rich text", _rich_text)
_xml("phonetic run", SHEET, "Heating</t>", 'Heating</t><rPh sb="0" eb="1"><t>{}</t></rPh>')
_xml(
    "saved result",
    SHEET,
    "</sheetData>",
    '<row r="4"><c r="B4" t="str"><f>[1]People!A1</f><v>{}</v></c></row></sheetData>',
)
_xml(
    "protected range",
    SHEET,
    "</sheetData>",
    '</sheetData><protectedRanges><protectedRange sqref="A1" name="{}"/></protectedRanges>',
)
_xml("XML comment", SHEET, "<sheetData>", "<!-- {} --><sheetData>")
_xml("theme", "xl/theme/theme1.xml", 'name="Office Theme"', 'name="{}"')
_xml("reservation", "xl/workbook.xml", "<workbookPr", '<fileSharing userName="{}"/><workbookPr')
_xml("saved path", "xl/workbook.xml", "<bookViews", '<absPath url="C:\\Users\\{}"/><bookViews')
_part("custom XML", "customXml", "customXml/item1.xml", "<owner>{}</owner>")
_part("commenter", "person", "xl/persons/person.xml", '<list><person displayName="{}"/></list>')
_part("pivot cache", "pivotCacheDefinition", "xl/pivotCache/a.xml", '<cache refreshedBy="{}"/>')
_part("connection", "connections", "xl/connections.xml", '<dbPr connection="UID={}"/>')
_part("macro", "vbaProject", "xl/vbaProject.bin", "' Written by {}")
