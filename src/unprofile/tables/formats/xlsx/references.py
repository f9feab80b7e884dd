"""Cell references in formulas: which columns they read, and where they point after a removal."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from openpyxl.utils import column_index_from_string as column_number
from openpyxl.utils import get_column_letter as column_letters

from unprofile.tables.limits import MAX_SHEET_ROWS

_CORNER = r"\$?[A-Z]{1,3}\$?\d{1,7}"
_REFERENCE = re.compile(
    r"""["][^"]*["]|\[(?:'.|[^]['])*\]"""
    r"|(?<![\w.$!])(?P<sheet>(?:'(?:[^']|'')+'|[\w.]+)!)?"
    rf"(?P<area>{_CORNER}(?::{_CORNER})?|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}|\$?\d{{1,7}}:\$?\d{{1,7}})"
    r"(?![\w(!])"
)
_PARTS = re.compile(r"(\$?)([A-Z]*)(\$?)(\d*)")
#: These count rows or columns, so they find another cell once some are taken out.
_BY_POSITION = re.compile(r"\b(?:[VH]LOOKUP|INDEX|OFFSET|INDIRECT|CHOOSE(?:COLS|ROWS))\(")
_LOOKUP_TAIL = re.compile(
    r"(?P<area>[A-Z$\d]+:[A-Z$\d]+)(?P<comma>\s*,\s*)(?P<number>\d+)(?=\s*[,)])"
)


class CellRange(NamedTuple):
    """Some columns and rows of a sheet, whose title is in lower case."""

    sheet: str
    first: int
    last: int
    top: int = 1
    bottom: int = MAX_SHEET_ROWS


class RemovedLines:
    """Rows or columns taken out of a sheet, counted from 1."""

    def __init__(self, numbers: Iterable[int] = ()) -> None:
        self._sorted = sorted(numbers)
        self.numbers = frozenset(self._sorted)

    def first(self, number: int) -> int:
        """The new place of this one or, if it is gone, of the next that stays."""
        return number - bisect_left(self._sorted, number)

    def last(self, number: int) -> int:
        """The new place of this one or, if it is gone, of the last before it that stays."""
        return number - bisect_right(self._sorted, number)


def areas_read(formula: str, sheet: str) -> Iterator[CellRange]:
    """`sheet` is the one that the formula stands on."""
    for match in _REFERENCE.finditer(formula):
        if match["area"]:
            numbers = [*map(column_number, re.findall("[A-Z]+", match["area"]) or ["A", "XFD"])]
            title = unquoted(match["sheet"][:-1]) if match["sheet"] else sheet
            rows = [*map(int, re.findall(r"\d+", match["area"]))] or [1, MAX_SHEET_ROWS]
            yield CellRange(title.lower(), min(numbers), max(numbers), min(rows), max(rows))


def unquoted(title: str) -> str:
    return title[1:-1].replace("''", "'") if title.startswith("'") else title


def filled_over(formula: str, rows: int, columns: int) -> str:
    """The formula as it reads that many rows down and columns across."""

    def move(corner: str) -> str:
        holds_column, letters, holds_row, digits = _PARTS.findall(corner)[0]
        if letters and not holds_column:
            letters = column_letters(max(1, column_number(letters) + columns))
        if digits and not (holds_row if letters else holds_column):
            digits = str(int(digits) + rows)
        return f"{holds_column}{letters}{holds_row}{digits}"

    return _REFERENCE.sub(
        lambda m: (
            (m["sheet"] or "") + ":".join(map(move, m["area"].split(":"))) if m["area"] else m[0]
        ),
        formula,
    )


def shifted(
    formula: str, sheet: str, is_on_sheet: bool, rows: RemovedLines, columns: RemovedLines
) -> str:
    def shift(match: re.Match[str]) -> str:
        if not _points_at(match, sheet, is_on_sheet):
            return match[0]
        corners = [list(_PARTS.findall(corner)[0]) for corner in match["area"].split(":")]
        for index, removal, read, write in (
            (1, columns, column_number, column_letters),
            (3, rows, int, str),
        ):
            if corners[0][index]:
                low = removal.first(read(corners[0][index]))
                high = removal.last(read(corners[-1][index]))
                if high < low:
                    return "#REF!"
                corners[0][index], corners[-1][index] = write(low), write(high)
        return (match["sheet"] or "") + ":".join(map("".join, corners))

    return _REFERENCE.sub(shift, formula)


def counts_places(formula: str) -> bool:
    return _BY_POSITION.search(formula) is not None


def recounted(formula: str, sheet: str, is_on_sheet: bool, columns: RemovedLines) -> str | None:
    """A formula's one plain VLOOKUP, asking for the same column as before. None if it can't."""
    tails = list(_LOOKUP_TAIL.finditer(formula))
    if _BY_POSITION.findall(formula) != ["VLOOKUP("] or len(tails) != 1:
        return None
    tail = tails[0]
    table = next((m for m in _REFERENCE.finditer(formula) if m.end() == tail.end("area")), None)
    if table is None or not (letters := re.search("[A-Z]+", tail["area"])):
        return None
    if not _points_at(table, sheet, is_on_sheet):
        return formula
    key = column_number(letters[0])
    wanted = key + int(tail["number"]) - 1
    if columns.numbers & {key, wanted}:
        return None
    number = columns.first(wanted) - columns.first(key) + 1
    return f"{formula[: tail.start('number')]}{number}{formula[tail.end() :]}"


def _points_at(match: re.Match[str], sheet: str, is_on_sheet: bool) -> bool:
    if match["area"] is None or match["sheet"] is None:
        return is_on_sheet and match["area"] is not None
    return unquoted(match["sheet"][:-1]).lower() == sheet.lower()
