"""Write the rows of a sheet: new texts, kept values, and formulas that show no original."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from openpyxl.utils import coordinate_to_tuple, range_boundaries
from openpyxl.utils import get_column_letter as column_letters

from unprofile.tables.formats.xlsx.cells import as_xml, decode_text
from unprofile.tables.formats.xlsx.edits import Edits
from unprofile.tables.formats.xlsx.grid import Grid, Place
from unprofile.tables.formats.xlsx.markup import MAIN, Element, Unfit, wordless
from unprofile.tables.formats.xlsx.naming import Naming, ReadsHidden, quoted
from unprofile.tables.formats.xlsx.references import counts_places, filled_over, recounted, shifted
from unprofile.tables.formats.xlsx.strings import Strings

_CELL, _FORMULA, _VALUE, _INLINE = (f"{{{MAIN}}}{tag}" for tag in ("c", "f", "v", "is"))
_BROKEN = "e", "<v>#REF!</v>"
#: A cell's type, and the XML inside it.
_Content = tuple[str, str]


@dataclass
class Findings:
    """What a trial copy learns of one sheet's formulas."""

    calculated: set[Place] = field(default_factory=set)
    showing_hidden: set[Place] = field(default_factory=set)
    has_unfit: bool = False


class Rows:
    def __init__(self, grid: Grid, edits: Edits, naming: Naming, strings: Strings) -> None:
        self._grid, self._edits, self._naming, self._strings = grid, edits, naming, strings
        self._new, self._is_main = edits.cells[grid], grid is edits.main
        self._shared: dict[str, tuple[Place, str]] = {}
        self._number = 0
        self.findings = Findings()

    def write(self, row: Element, is_trial: bool) -> str:
        self._number = number = int(float(row.get("r") or self._number + 1))
        if is_trial and next(row.iter(_FORMULA), None) is None:
            return ""
        edits, is_moved, cells = self._edits, self._is_main, []
        new_number = edits.rows.first(number) if is_moved else number
        columns = edits.titles.get(number, edits.columns)
        is_gone = is_moved and number in edits.rows.numbers
        for place, cell in self._placed(row):
            formula = self._spelt(cell.find(_FORMULA), place)
            if not (is_gone or (is_moved and place[1] in columns.numbers)):
                column = columns.first(place[1]) if is_moved else place[1]
                reference = f"{column_letters(column)}{new_number}"
                kind, body = self._content(cell, place, formula, reference)
                style = f' s="{int(cell.get("s"))}"' if cell.get("s") else ""
                typed = f' t="{kind}"' if kind else ""
                cells.append(f'<c r="{reference}"{style}{typed}>{body}</c>')
        attributes = _attributes(tuple(i for i in row.items() if i[0] not in ("r", "spans")))
        return "" if is_gone else f'<row r="{new_number}"{attributes}>{"".join(cells)}</row>'

    def _placed(self, row: Element) -> Iterator[tuple[Place, Element]]:
        column = 0
        for cell in row.iterchildren(_CELL):
            column = coordinate_to_tuple(spelt)[1] if (spelt := cell.get("r")) else column + 1
            yield (self._number, column), cell

    def _spelt(self, formula: Element, place: Place) -> str:
        """Of cells that share a formula only the first spells it out, and that one may go."""
        if formula is None:
            return ""
        if formula.get("t") == "shared":
            (row, column), text = self._shared.setdefault(formula.get("si"), (place, formula.text))
            return formula.text or filled_over(text or "", place[0] - row, place[1] - column)
        return formula.text or ""

    def _content(self, cell: Element, place: Place, formula: str, reference: str) -> _Content:
        new = self._new.get(place)
        is_row = self._is_main and place[0] >= self._edits.first_row
        if formula and (content := self._formula(cell, place, formula, new, is_row)):
            return content
        value = self._grid.at(*place)
        if new is None:
            return self._saved(cell, value, reference)
        if new == "" and not (is_row and type(value) is str):
            return "", ""
        if type(value) in (int, float) and new.isdecimal():
            return "", f"<v>{new}</v>"
        return _text(new, reference)

    def _saved(self, cell: Element, value: object, reference: str) -> _Content:
        kind, saved = cell.get("t", "n"), cell.findtext(_VALUE)
        # A cell with `vm` stands for a picture or a linked record.
        if value is None or cell.get("vm"):
            return "", ""
        if kind == "s":
            return kind, f"<v>{self._strings.use(int(saved), str(value))}</v>"
        if kind == "inlineStr" and (runs := self._strings.runs(cell.find(_INLINE))):
            return kind, f"<is>{runs}</is>"
        if kind in ("n", "b", "d", "e"):
            return "" if kind == "n" else kind, f"<v>{as_xml(saved, reference)}</v>"
        return _text(str(value), reference)

    def _formula(
        self, cell: Element, place: Place, text: str, new: str | None, is_row: bool
    ) -> _Content | None:
        """None says that the cell holds a plain value from now on."""
        edits, value, element = self._edits, self._grid.at(*place), cell.find(_FORMULA)
        covered = _covered(element, place)
        self.findings.calculated.update(covered)
        spans = list(self._naming.spans(text, self._grid.title))
        is_stale = any(map(edits.is_stale, spans))
        if new is not None and (is_row or not new or not is_stale):
            return None
        is_own = type(value) is str and quoted(value) in text and self._is_plain(value)
        is_shown = value is not None and (is_own or edits.may_show(value, is_stale))
        if new is not None:
            is_shown = value in edits.words.fates
        try:
            cleaned = self._naming.formula(text)
        except Unfit as failure:
            if isinstance(failure, ReadsHidden):
                self.findings.showing_hidden.update(covered)
            else:
                self.findings.has_unfit = True
            return None if is_shown or new else ("", "")
        # Worked out afresh from cleared cells, it would give a wrong result.
        if value is not None and any(map(edits.is_cleared, spans)):
            return None if is_shown else ("", "")
        if edits.moves_cells:
            if is_shown:
                return None
            if (mended := self._moved(text, len(covered) > 1)) is None:
                return _BROKEN
            cleaned = self._naming.formula(mended)
        is_array = element.get("t") == "array" and not edits.moves_cells
        array = f' t="array"{_attributes((("ref", element.get("ref", "")),))}' if is_array else ""
        body = f"<f{array}>{as_xml(decode_text(cleaned), cell.get('r'))}</f>"
        # Without a saved result, a spreadsheet works it out afresh.
        if not is_shown:
            return "", body
        if new is None and cell.get("t", "n") in ("n", "b", "d", "e"):
            kind, saved = self._saved(cell, value, cell.get("r"))
            return kind, body + saved
        return "str", f"{body}<v>{as_xml(new or value, cell.get('r'))}</v>"

    def _is_plain(self, text: str) -> bool:
        return self._edits.words.text(text) == text

    def _moved(self, formula: str, is_spread: bool) -> str | None:
        """The formula once rows or columns are taken out, or None if it can't be mended."""
        edits, title = self._edits, self._edits.main.title
        spans = self._naming.spans(formula, self._grid.title)
        if not self._is_main and all(span.sheet != title.lower() for span in spans):
            return None if is_spread else formula
        if is_spread or self._naming.uses_table(formula, title):
            return None
        mended = formula
        if counts_places(formula):
            mended = recounted(formula, title, self._is_main, edits.columns) or ""
        return shifted(mended, title, self._is_main, edits.rows, edits.columns) or None


def _covered(formula: Element, place: Place) -> list[Place]:
    """An array formula fills several cells."""
    if formula.get("t") != "array" or not formula.get("ref"):
        return [place]
    left, top, right, bottom = range_boundaries(formula.get("ref"))
    return [(row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)]


def _text(text: str, reference: str) -> _Content:
    """Typed as text, so that no first character can make it a formula."""
    return "inlineStr", f'<is><t xml:space="preserve">{as_xml(text, reference)}</t></is>'


@lru_cache(256)
def _attributes(items: tuple[tuple[str, str], ...]) -> str:
    return "".join(f' {key}="{value}"' for key, value in wordless(dict(items)).items())
