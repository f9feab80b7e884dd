"""Edit the XML of a workbook's sheets."""

import re
from collections.abc import Mapping

from openpyxl.utils import column_index_from_string as column_number
from openpyxl.utils import get_column_letter as column_letters

from unprofile.tables.formats.xlsx.cells import attribute, element, text_cell
from unprofile.tables.formats.xlsx.references import Removal, reads_columns, shifted

_ROW, _CELL, _FORMULA, _VALUE = element("row"), element("c"), element("f"), element("v")
_COLUMN, _NO_COLUMNS = element("col"), re.compile(r"<(\w+:|)cols>\s*</\1cols>")
_PLACED = element(
    "extLst|dimension|mergeCells|conditionalFormatting|dataValidations|hyperlinks|autoFilter"
    "|sortState|tableParts|legacyDrawing|ignoredErrors|protectedRanges|rowBreaks|colBreaks"
)
_PLACE = re.compile(r"""\s(?:r|spans)\s*=\s*(["']).*?\1""")
_TYPE = re.compile(r"""\st\s*=\s*(["']).*?\1""")


class SheetPatch:
    """New texts by row and column, and the rows and columns to take out, of one sheet."""

    def __init__(
        self, name: str, changes: Mapping[int, Mapping[int, str]], rows: Removal, columns: Removal
    ) -> None:
        self._name, self._changes, self._rows, self._columns = name, changes, rows, columns
        self._stale_columns = {c for row in changes.values() for c in row} | columns.numbers
        self._stale_shared: set[str | None] = set()
        self.moves_cells = bool(rows.numbers or columns.numbers)
        #: How many of the changes are yet to be made.
        self.pending = sum(map(len, changes.values()))
        self.used_strings: set[int] = set()

    def data_sheet(self, xml: str) -> str:
        self._stale_shared, number = set(), 0

        def edit(row: re.Match[str]) -> str:
            nonlocal number
            number = int(float(attribute(row["attributes"], "r") or number + 1))
            return "" if number in self._rows.numbers else self._row(row, number)

        if self.moves_cells:
            xml = _NO_COLUMNS.sub("", _COLUMN.sub(self._column_width, _PLACED.sub("", xml)))
        return _ROW.sub(edit, xml)

    def other_sheet(self, xml: str) -> str:
        self._stale_shared = set()
        return _CELL.sub(lambda cell: self._kept_cell(cell, cell["attributes"], False), xml)

    def defined_name(self, name: re.Match[str]) -> str:
        return _with_body(name, self._shifted(name["body"] or "", is_on_sheet=False))

    def _row(self, row: re.Match[str], number: int) -> str:
        changes, column = self._changes.get(number, {}), 0
        new_number = self._rows.first(number)

        def edit(cell: re.Match[str]) -> str:
            nonlocal column
            attributes = cell["attributes"]
            place = attribute(attributes, "r")
            column = column_number(place.rstrip("0123456789")) if place else column + 1
            if column in self._columns.numbers:
                return ""
            if column not in changes and not self.moves_cells:
                return self._kept_cell(cell, attributes, True)
            reference = f"{column_letters(self._columns.first(column))}{new_number}"
            if column in changes:
                self.pending -= 1
                return text_cell(
                    reference, changes[column], attribute(attributes, "s"), cell["prefix"]
                )
            return self._kept_cell(cell, f' r="{reference}"{_PLACE.sub("", attributes)}', True)

        attributes = row["attributes"]
        if self.moves_cells:
            attributes = f' r="{new_number}"{_PLACE.sub("", attributes)}'
        return _with_body(row, _CELL.sub(edit, row["body"] or ""), attributes)

    def _kept_cell(self, cell: re.Match[str], attributes: str, is_on_sheet: bool) -> str:
        body = cell["body"] or ""
        kind, value = attribute(attributes, "t"), _VALUE.search(body)
        if formula := _FORMULA.search(body):
            text = formula["body"] or ""
            # A formula's saved result may repeat an original. A spreadsheet works it out afresh.
            if self._is_stale(formula, is_on_sheet) and kind in ("str", "s", "inlineStr"):
                body, value, attributes = formula[0], None, _TYPE.sub("", attributes)
            if self.moves_cells:
                is_shared = attribute(formula["attributes"], "t") is not None
                if (value and value["body"]) or is_shared:
                    body = body.replace(formula[0], "")
                else:
                    body = _with_body(formula, self._shifted(text, is_on_sheet))
        if kind == "s" and value and value["body"]:
            self.used_strings.add(int(value["body"]))
        return _with_body(cell, body, attributes)

    def _is_stale(self, formula: re.Match[str], is_on_sheet: bool) -> bool:
        # Of the cells that share a formula, only the first spells it out.
        group = attribute(formula["attributes"], "si")
        if not formula["body"]:
            return group in self._stale_shared
        is_stale = reads_columns(formula["body"], self._name, is_on_sheet, self._stale_columns)
        if is_stale and group is not None:
            self._stale_shared.add(group)
        return is_stale

    def _shifted(self, formula: str, is_on_sheet: bool) -> str:
        return shifted(formula, self._name, is_on_sheet, self._rows, self._columns)

    def _column_width(self, width: re.Match[str]) -> str:
        low = self._columns.first(int(attribute(width[0], "min") or 1))
        high = self._columns.last(int(attribute(width[0], "max") or 1))
        others = re.sub(r"""\s(?:min|max)\s*=\s*(["']).*?\1""", "", width["attributes"])
        return _with_body(width, "", f' min="{low}" max="{high}"{others}') if low <= high else ""


def _with_body(match: re.Match[str], body: str, attributes: str | None = None) -> str:
    tag = match["prefix"] + match["tag"]
    opening = tag + (match["attributes"] if attributes is None else attributes)
    return f"<{opening}>{body}</{tag}>" if body else f"<{opening}/>"
