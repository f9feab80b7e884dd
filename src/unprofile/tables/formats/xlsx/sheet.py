"""Copy what surrounds a sheet's rows: its widths, merges, filters, rules, links and print setup."""

import re
from collections.abc import Callable

from openpyxl.utils import column_index_from_string as column_number

from unprofile.tables.formats.xlsx.cells import decode_text, encode_text
from unprofile.tables.formats.xlsx.edits import Edits
from unprofile.tables.formats.xlsx.grid import Grid
from unprofile.tables.formats.xlsx.markup import RELATIONS, Element, Unfit, harmless, names
from unprofile.tables.formats.xlsx.naming import Naming, quoted
from unprofile.tables.formats.xlsx.references import shifted
from unprofile.tables.formats.xlsx.styles import FONT_NAMES, LOOKS, number_format

_PRINTED = [f"{page}{edge}" for page in ("odd", "even", "first") for edge in ("Header", "Footer")]
_FILTERS = names(
    """autoFilter filterColumn filters filter dateGroupItem customFilters customFilter top10
    dynamicFilter colorFilter iconFilter sortState sortCondition"""
)
#: These are tied to the places of cells, and no longer fit once rows or columns are taken out.
_PLACED = _FILTERS | names(
    """dimension mergeCells mergeCell conditionalFormatting cfRule formula colorScale dataBar
    iconSet cfvo dataValidations dataValidation formula1 formula2 hyperlinks hyperlink tableParts
    tablePart ignoredErrors ignoredError rowBreaks colBreaks brk extLst ext f sqref id cfIcon
    conditionalFormattings fillColor borderColor negativeFillColor negativeBorderColor axisColor
    sparklineGroups sparklineGroup sparklines sparkline colorSeries colorNegative colorAxis
    colorMarkers colorFirst colorLast colorHigh colorLow"""
)
_FRAME = names(
    """sheetPr tabColor outlinePr pageSetUpPr sheetViews sheetView pane selection sheetFormatPr cols
    col sheetData sheetProtection printOptions pageMargins pageSetup headerFooter drawing"""
).union(_PRINTED)
_TABLE = _FILTERS | names(
    "tableColumns tableColumn calculatedColumnFormula totalsRowFormula tableStyleInfo"
)
_PRINT_CODE = re.compile(
    r'Page &P|&(?:"[^"]*"|K[\dA-Fa-f+-]{6}|\d+|.)|(?P<text>(?:(?!Page &P)[^&])+)', re.DOTALL
)
_PROMPTS = {"promptTitle": 32, "errorTitle": 32, "prompt": 255, "error": 255}
_LONGEST_LIST = 255


class Frame:
    def __init__(self, grid: Grid, edits: Edits, naming: Naming) -> None:
        self._grid, self._edits, self._naming, self._words = grid, edits, naming, edits.words
        self.is_moved = grid is edits.main and edits.moves_cells
        self._filters = dict.fromkeys(("filter@val", "customFilter@val"), self._unchanged)

    def sheet(self, root: Element, parts: dict[str, Callable[[str], str]]) -> Element:
        """`parts` has the handlers that copy the sheet's tables and drawings."""
        for link in list(root.iter("{*}hyperlink")):
            if link.get(f"{{{RELATIONS}}}id") or not link.get("location"):
                link.getparent().remove(link)
        self._drop_stale_filters(root)
        if self.is_moved:
            self._move_widths(root)
        formulas = ("formula", "formula2", "f", "cfvo@val", "hyperlink@location")
        handlers = {
            **dict.fromkeys(formulas, self.formula),
            **dict.fromkeys(_PRINTED, self._printed),
            **{f"dataValidation@{key}": self._prompt(most) for key, most in _PROMPTS.items()},
            **self._filters,
            **FONT_NAMES,
            **parts,
            "formula1": self._list,
            "cfRule@text": self._words.text,
            "numFmt@formatCode": number_format(self._words),
        }
        return harmless(root, _FRAME if self.is_moved else _FRAME | _PLACED | LOOKS, handlers)

    def table(self, root: Element, rename_style: Callable[[str], str]) -> Element:
        self._drop_stale_filters(root)
        root.set("name", root.get("displayName"))
        handlers = {
            **self._filters,
            **dict.fromkeys(("table@name", "table@displayName"), self._naming.name),
            **dict.fromkeys(("calculatedColumnFormula", "totalsRowFormula"), self.formula),
            "tableColumn@name": self._heading,
            "tableColumn@totalsRowLabel": self._words.text,
            "tableStyleInfo@name": rename_style,
        }
        return harmless(root, _TABLE, handlers)

    def formula(self, text: str) -> str:
        edits, title = self._edits, self._edits.main.title
        if edits.moves_cells:
            if self._naming.uses_table(text, title):
                raise Unfit
            text = shifted(text, title, False, edits.rows, edits.columns)
        return self._naming.formula(text)

    def _heading(self, name: str) -> str:
        new = self._naming.columns[decode_text(name).lower()]
        return name if new.lower() == decode_text(name).lower() else encode_text(new, "")

    def _list(self, text: str) -> str:
        """A drop-down list may spell out its items, each of which is cleaned as its cells are."""
        if not re.fullmatch(r'"(?:[^"]|"")*"', text):
            return self.formula(text)
        items = text[1:-1].replace('""', '"').split(",")
        new = [item.replace(item.strip(), self._words.text(item.strip())) for item in items]
        if new != items and len(",".join(new)) > _LONGEST_LIST:
            raise Unfit
        return quoted(",".join(dict.fromkeys(new)))

    def _prompt(self, most: int) -> Callable[[str], str]:
        return lambda text: encode_text(self._words.text(decode_text(text))[:most], "")

    def _printed(self, text: str) -> str:
        """A header mixes words with codes for fonts and page numbers. &G stands for a picture."""
        return _PRINT_CODE.sub(
            lambda token: (
                self._words.text(token[0]).replace("&", "&&")
                if token["text"]
                else token[0].replace("&G", "")
            ),
            text,
        )

    def _unchanged(self, value: str) -> str:
        if self._words.text(value) != value:
            raise Unfit
        return value

    def _drop_stale_filters(self, root: Element) -> None:
        """A filter lists the values that it lets through."""
        stale = self._edits.stale[self._grid.title.lower()]
        for criterion in list(root.iter("{*}filterColumn")):
            letters = re.search("[A-Z]+", criterion.getparent().get("ref", ""))
            first = column_number(letters[0]) if letters else 1
            if first + int(criterion.get("colId", 0)) in stale:
                criterion.getparent().remove(criterion)

    def _move_widths(self, root: Element) -> None:
        columns = self._edits.columns
        for width in root.findall("{*}cols/{*}col"):
            low, high = columns.first(int(width.get("min"))), columns.last(int(width.get("max")))
            width.attrib.update({"min": str(low), "max": str(high)})
            if high < low:
                width.getparent().remove(width)
