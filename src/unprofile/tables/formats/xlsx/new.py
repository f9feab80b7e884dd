"""Stream rows into a new workbook that has no author, no dates of its own and no formulas."""

import datetime
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from itertools import count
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


Sheet = tuple[Sequence[str], Iterable[Values]]


def write(stream: IO[bytes], table: NewTable) -> Writer[Values]:
    with _new_book(stream) as book:
        add = _new_sheet(book, "Sheet1", table.columns, table.defused)
        while (row := (yield)) is not None:
            add(row)


def write_sheets(stream: IO[bytes], sheets: Mapping[str, Sheet]) -> None:
    """Each sheet's columns and rows, by its title."""
    with _new_book(stream) as book:
        for title, (columns, rows) in sheets.items():
            rows = list(rows)
            wide = [c for c in columns if any(len(as_text(row.get(c))) > 30 for row in rows[:200])]
            add = _new_sheet(book, title, columns, wide)
            for row in rows:
                add(row)


@contextmanager
def _new_book(stream: IO[bytes]) -> Iterator[Workbook]:
    book = Workbook(write_only=True)
    book.properties.creator = None
    book.properties.created = book.properties.modified = datetime.datetime(1980, 1, 1)
    try:
        yield book
        with Archive(stream, "w") as archive:
            ExcelWriter(book, archive).save()
    finally:
        # openpyxl keeps the rows in a private temporary file, which must go after a failure too.
        for sheet in (sheet for sheet in book.worksheets if not sheet.closed):
            sheet.close()
            sheet._writer.cleanup()


def _new_sheet(
    book: Workbook, title: str, columns: Sequence[str], wide: Collection[str]
) -> Callable[[Values], None]:
    """Writes the header, and gives the function that adds a row."""
    sheet, letters, numbers = book.create_sheet(title), {}, count(1)
    sheet.freeze_panes = "A2"
    for number, column in enumerate(columns, 1):
        letters[column] = letter = get_column_letter(number)
        sheet.column_dimensions[letter].width = 60 if column in wide else 18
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

    def add(row: Values) -> None:
        limits.require_sheet_rows(number := next(numbers))
        sheet.append([cell(row.get(c), f"{letter}{number}") for c, letter in letters.items()])

    add({column: column for column in columns})
    return add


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
