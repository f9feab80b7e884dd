"""Stream rows into a new workbook that has no author, no dates of its own and no formulas."""

import datetime
import math
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import IO, Any

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.convert import Row, RowWriter
from unprofile.tables.paths import Number, as_text
from unprofile.tables.xlsx.cells import column_letters, member, text_cell

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
# Positions among the styles below.
_DATE, _DATETIME, _TEXT = "1", "2", "3"
_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" '
    'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
    f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>'
    f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_RELATION}/officeDocument" Target="xl/workbook.xml"/>'
    "</Relationships>",
    "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATION}">'
    '<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_RELATION}/worksheet" Target="worksheets/sheet1.xml"/>'
    f'<Relationship Id="rId2" Type="{_RELATION}/styles" Target="styles.xml"/></Relationships>',
    "xl/styles.xml": f"<styleSheet {_MAIN}>"
    '<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border/></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0"/></cellStyleXfs>'
    '<cellXfs count="4"><xf numFmtId="0" xfId="0"/>'
    '<xf numFmtId="14" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="22" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="0" xfId="0" quotePrefix="1" applyAlignment="1">'
    '<alignment wrapText="1" vertical="top"/></xf></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>",
}
_EPOCH = datetime.datetime(1899, 12, 30)
_EXACT_DIGITS = 15


class WorkbookRows(RowWriter):
    def __init__(self, stream: IO[bytes], columns: Sequence[str], wide: Sequence[bool]) -> None:
        self._columns, self._count = columns, 0
        self._letters = [column_letters(number) for number in range(1, len(columns) + 1)]
        self._archive = zipfile.ZipFile(stream, "w")
        for name, xml in _PARTS.items():
            self._archive.writestr(member(name), _DECLARATION + xml)
        self._sheet = self._archive.open(member("xl/worksheets/sheet1.xml"), "w")
        widths = "".join(
            f'<col min="{n}" max="{n}" width="{60 if is_wide else 18}" customWidth="1"/>'
            for n, is_wide in enumerate(wide, 1)
        )
        cols = f"<cols>{widths}</cols>" if widths else ""
        self._sheet.write(f"{_DECLARATION}<worksheet {_MAIN}>{cols}<sheetData>".encode())
        self.write({column: column for column in columns})

    def write(self, row: Row) -> None:
        self._count += 1
        if self._count > limits.MAX_SHEET_ROWS:
            raise InputError(
                f"A sheet holds at most {limits.MAX_SHEET_ROWS:,} rows. "
                "Write a .csv or .parquet file instead."
            )
        cells = "".join(
            _cell(f"{letters}{self._count}", row.get(column))
            for letters, column in zip(self._letters, self._columns, strict=True)
        )
        self._sheet.write(f'<row r="{self._count}">{cells}</row>'.encode())

    def finish(self) -> None:
        self._sheet.write(b"</sheetData></worksheet>")
        self._sheet.close()
        self._archive.close()

    def abandon(self) -> None:
        for opened in (self._sheet, self._archive):
            with suppress(OSError, ValueError):
                opened.close()


def _cell(reference: str, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return f'<c r="{reference}" t="b"><v>{int(value)}</v></c>'
    if isinstance(value, int | float | Number | Decimal) and _fits_a_double(value):
        return f'<c r="{reference}"><v>{value}</v></c>'
    if type(value) is datetime.date and value.year > 1900:
        return f'<c r="{reference}" s="{_DATE}"><v>{(value - _EPOCH.date()).days}</v></c>'
    # Excel has no time zones, and nothing finer than a millisecond.
    if isinstance(value, datetime.datetime) and value.year > 1900 and value.tzinfo is None:
        if value.microsecond % 1000 == 0:
            days = (value - _EPOCH) / datetime.timedelta(days=1)
            return f'<c r="{reference}" s="{_DATETIME}"><v>{days!r}</v></c>'
    return text_cell(reference, as_text(value), _TEXT)


def _fits_a_double(value: int | float | Number | Decimal) -> bool:
    """Long ids are written as text, or Excel would round them."""
    if isinstance(value, float):
        return math.isfinite(value)
    exact = Decimal(value)
    if not exact.is_finite() or (exact == exact.to_integral() and abs(exact) >= 10**_EXACT_DIGITS):
        return False
    return Decimal(repr(float(exact))) == exact
