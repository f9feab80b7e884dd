"""Edit the XML of a workbook's sheets."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import unescape

from openpyxl.utils import column_index_from_string as column_number
from openpyxl.utils import get_column_letter as column_letters

from unprofile.tables.formats.xlsx.cells import (
    attribute,
    decode_text,
    element,
    inline_text,
    text_cell,
)
from unprofile.tables.formats.xlsx.references import (
    Removal,
    counts_places,
    reads_columns,
    recounted,
    shifted,
)

_ROW, _CELL, _FORMULA, _VALUE = element("row"), element("c"), element("f"), element("v")
_COLUMN, _NO_COLUMNS = element("col"), re.compile(r"<(\w+:|)cols>\s*</\1cols>")
_PLACED = element(
    "extLst|dimension|mergeCells|conditionalFormatting|dataValidations|hyperlinks|autoFilter"
    "|sortState|tableParts|legacyDrawing|ignoredErrors|protectedRanges|rowBreaks|colBreaks"
)
_FILTER, _CRITERION, _LINK = element("autoFilter"), element("filterColumn"), element("hyperlink")
_LINK_TEXT = re.compile(r"""\s(?:display|tooltip)\s*=\s*(["']).*?\1""", re.DOTALL)
_PLACE = re.compile(r"""\s(?:r|spans)\s*=\s*(["']).*?\1""")
_TYPE = re.compile(r"""\st\s*=\s*(["']).*?\1""")


@dataclass
class SheetPatch:
    """New texts by row and column, and the rows and columns to take out, of one sheet."""

    name: str
    changes: Mapping[int, Mapping[int, str]]
    rows: Removal
    columns: Removal
    #: The cells that each title row loses, in place of `columns`.
    titles: Mapping[int, Removal]
    #: What a formula may go on showing for each text of the sheet. None if it is taken out.
    fates: Mapping[str, str | None]
    defined_names: frozenset[str]
    used_strings: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._stale_columns = {
            c for row in self.changes.values() for c in row
        } | self.columns.numbers
        self._stale_shared: set[str | None] = set()
        self.moves_cells = bool(self.rows.numbers or self.columns.numbers)
        #: How many of the changes are yet to be made.
        self.pending = sum(map(len, self.changes.values()))

    def data_sheet(self, xml: str) -> str:
        self._stale_shared, number = set(), 0

        def edit(row: re.Match[str]) -> str:
            nonlocal number
            number = int(float(attribute(row["attributes"], "r") or number + 1))
            return "" if number in self.rows.numbers else self._row(row, number)

        if self.moves_cells:
            xml = _NO_COLUMNS.sub("", _COLUMN.sub(self._column_width, _PLACED.sub("", xml)))
        return _ROW.sub(edit, _without_link_texts(self.without_stale_filters(xml)))

    def other_sheet(self, xml: str) -> str:
        self._stale_shared = set()
        return _CELL.sub(
            lambda cell: self._kept_cell(cell, cell["attributes"], False), _without_link_texts(xml)
        )

    def without_stale_filters(self, xml: str) -> str:
        """A filter lists the values that it lets through."""

        def edit(filter: re.Match[str]) -> str:
            letters = re.search("[A-Z]+", attribute(filter["attributes"], "ref") or "")
            first = column_number(letters[0]) if letters else 1

            def keep(criterion: re.Match[str]) -> str:
                column = first + int(attribute(criterion["attributes"], "colId") or 0)
                return "" if column in self._stale_columns else criterion[0]

            return _CRITERION.sub(keep, filter[0])

        return _FILTER.sub(edit, xml)

    def defined_name(self, name: re.Match[str]) -> str:
        return _with_body(name, self._shifted(name["body"] or "", is_on_sheet=False))

    def _row(self, row: re.Match[str], number: int) -> str:
        changes, column = self.changes.get(number, {}), 0
        new_number, columns = self.rows.first(number), self.titles.get(number, self.columns)

        def edit(cell: re.Match[str]) -> str:
            nonlocal column
            attributes = cell["attributes"]
            place = attribute(attributes, "r")
            column = column_number(place.rstrip("0123456789")) if place else column + 1
            if column in columns.numbers:
                return ""
            if column not in changes and not self.moves_cells:
                return self._kept_cell(cell, attributes, True)
            reference = f"{column_letters(columns.first(column))}{new_number}"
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
        if formula := _FORMULA.search(body):
            body, attributes = self._formula_cell(body, attributes, formula, is_on_sheet)
        if attribute(attributes, "t") == "s" and (value := _VALUE.search(body)) and value["body"]:
            self.used_strings.add(int(value["body"]))
        return _with_body(cell, body, attributes)

    def _formula_cell(
        self, body: str, attributes: str, formula: re.Match[str], is_on_sheet: bool
    ) -> tuple[str, str]:
        text, prefix = formula["body"] or "", formula["prefix"]
        saved = (value := _VALUE.search(body)) and value["body"]
        untyped = _TYPE.sub("", attributes)
        fate = None
        # A saved result may repeat an original. Without it, a spreadsheet works it out afresh.
        if attribute(attributes, "t") in ("str", "s", "inlineStr"):
            shown = decode_text(unescape(saved or ""))
            fate = self.fates.get(shown)
            if self._is_stale(formula, is_on_sheet) or self.fates.get(shown, shown) != shown:
                body, attributes, saved = formula[0], untyped, None
        if not self.moves_cells:
            return body, attributes
        if saved:
            return body.replace(formula[0], ""), attributes
        is_shared = attribute(formula["attributes"], "t") is not None
        if fate is not None and (is_shared or counts_places(text)):
            return inline_text(
                fate, attribute(attributes, "r") or "", prefix
            ), f'{untyped} t="inlineStr"'
        if is_shared:
            return "", untyped
        if counts_places(text) and self._may_read_sheet(text, is_on_sheet):
            if (mended := recounted(text, self.name, is_on_sheet, self.columns)) is None:
                return f"<{prefix}v>#REF!</{prefix}v>", f'{untyped} t="e"'
            text = mended
        return _with_body(formula, self._shifted(text, is_on_sheet)), attributes

    def _may_read_sheet(self, formula: str, is_on_sheet: bool) -> bool:
        spelt = unescape(formula).replace("''", "'").lower()
        names = set(re.findall(r"[\w.]+", spelt))
        return is_on_sheet or self.name.lower() in spelt or bool(names & self.defined_names)

    def _is_stale(self, formula: re.Match[str], is_on_sheet: bool) -> bool:
        # Of the cells that share a formula, only the first spells it out.
        group = attribute(formula["attributes"], "si")
        if not formula["body"]:
            return group in self._stale_shared
        is_stale = reads_columns(formula["body"], self.name, is_on_sheet, self._stale_columns)
        if is_stale and group is not None:
            self._stale_shared.add(group)
        return is_stale

    def _shifted(self, formula: str, is_on_sheet: bool) -> str:
        return shifted(formula, self.name, is_on_sheet, self.rows, self.columns)

    def _column_width(self, width: re.Match[str]) -> str:
        low = self.columns.first(int(attribute(width[0], "min") or 1))
        high = self.columns.last(int(attribute(width[0], "max") or 1))
        others = re.sub(r"""\s(?:min|max)\s*=\s*(["']).*?\1""", "", width["attributes"])
        return _with_body(width, "", f' min="{low}" max="{high}"{others}') if low <= high else ""


def _without_link_texts(xml: str) -> str:
    """A link keeps a copy of its cell's text, which a spreadsheet doesn't need."""
    return _LINK.sub(lambda link: _LINK_TEXT.sub("", link[0]), xml)


def _with_body(match: re.Match[str], body: str, attributes: str | None = None) -> str:
    tag = match["prefix"] + match["tag"]
    opening = tag + (match["attributes"] if attributes is None else attributes)
    return f"<{opening}>{body}</{tag}>" if body else f"<{opening}/>"
