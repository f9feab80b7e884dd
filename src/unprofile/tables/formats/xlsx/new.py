"""Stream rows into a new workbook that has no author, no dates of its own and no formulas."""

import datetime
import math
from contextlib import ExitStack
from decimal import Decimal
from typing import IO, Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.styles import Alignment
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from unprofile.tables import limits
from unprofile.tables.archives import Archive
from unprofile.tables.formats.xlsx.cells import encode_text
from unprofile.tables.paths import Number, as_text
from unprofile.tables.source import NewTable, Values, Writer

_EXACT_DIGITS = 15


def write(stream: IO[bytes], table: NewTable) -> Writer[Values]:
    book = Workbook(write_only=True)
    book.properties.creator = None
    book.properties.created = book.properties.modified = datetime.datetime(1980, 1, 1)
    sheet, letters = book.create_sheet("Sheet1"), {}
    for number, column in enumerate(table.columns, 1):
        letters[column] = letter = get_column_letter(number)
        sheet.column_dimensions[letter].width = 60 if column in table.defused else 18
    wrapped = WriteOnlyCell(sheet)
    wrapped.alignment, wrapped.quotePrefix = Alignment(wrap_text=True, vertical="top"), True

    def cell(value: Any, reference: str) -> Any:
        if value is None or isinstance(value, bool) or _is_excel_date(value):
            return value
        # The value is set directly: openpyxl would round a number, and take "=1" for a formula.
        made = WriteOnlyCell(sheet)
        if isinstance(value, int | float | Number | Decimal) and _fits_a_double(value):
            made._value = str(value)
        else:
            text = encode_text(as_text(value), reference)
            made._value, made.data_type = text or CellRichText(""), "s"
            made._style = wrapped._style
        return made

    row: Values | None = {column: column for column in table.columns}
    count = 0
    with ExitStack() as stack:
        # openpyxl keeps the rows in a private temporary file, which must go after a failure too.
        stack.callback(lambda: sheet.closed or (sheet.close(), sheet._writer.cleanup()))
        while row is not None:
            limits.require_sheet_rows(count := count + 1)
            sheet.append([cell(row.get(c), f"{letter}{count}") for c, letter in letters.items()])
            row = yield
        ExcelWriter(book, stack.enter_context(Archive(stream, "w"))).save()


def _is_excel_date(value: Any) -> bool:
    """Excel has no time zones, and nothing finer than a millisecond."""
    if isinstance(value, datetime.datetime) and (value.tzinfo or value.microsecond % 1000):
        return False
    return isinstance(value, datetime.date) and value.year > 1900


def _fits_a_double(value: int | float | Number | Decimal) -> bool:
    """Long ids are written as text, or Excel would round them."""
    if isinstance(value, float):
        return math.isfinite(value)
    exact = Decimal(value)
    if not exact.is_finite() or (exact == exact.to_integral() and abs(exact) >= 10**_EXACT_DIGITS):
        return False
    return Decimal(repr(float(exact))) == exact
