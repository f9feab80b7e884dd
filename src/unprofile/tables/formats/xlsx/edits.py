"""All that differs between a workbook and its copy, apart from what no copy has."""

import datetime
from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from openpyxl.utils.datetime import to_excel

from unprofile.tables.formats.xlsx.grid import Grid, Place
from unprofile.tables.formats.xlsx.references import CellRange, RemovedLines
from unprofile.tables.formats.xlsx.words import WorkbookTexts

# A shorter text may stand in two places by chance.
_OWN_TEXT = 15


@dataclass
class Edits:
    #: The sheets that stay, and the one whose table is read.
    grids: Sequence[Grid]
    main: Grid
    #: The first row of that table's own.
    first_row: int = 1
    keeps_pictures: bool = False
    words: WorkbookTexts = field(default_factory=WorkbookTexts)
    #: New texts. An empty one clears its cell.
    cells: dict[Grid, dict[Place, str]] = field(default_factory=lambda: defaultdict(dict))
    #: What is taken out of the table's sheet.
    rows: RemovedLines = field(default_factory=RemovedLines)
    columns: RemovedLines = field(default_factory=RemovedLines)
    #: The cells that each title row loses, in place of `columns`.
    titles: Mapping[int, RemovedLines] = field(default_factory=dict)

    def __post_init__(self) -> None:
        #: By a sheet's title in lower case: the columns that have new cells.
        self.stale: dict[str, set[int]] = defaultdict(set)
        #: Likewise, the rows that are cleared in each column, in order.
        self._cleared: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._gone: set[Any] = set()
        self._typed: set[Any] = set()

    @property
    def moves_cells(self) -> bool:
        return bool(self.rows.numbers or self.columns.numbers)

    def clear(self, grid: Grid, places: Iterable[Place]) -> None:
        for place in sorted(places):
            self.cells[grid][place] = ""
            insort(self._cleared[grid.title.lower()][place[1]], place[0])

    def settle(self, calculated: Mapping[Grid, set[Place]]) -> None:
        """Once the new cells are known: find each original wherever else it stands."""
        self.words.fates = fates = self._fates(calculated[self.main])
        self.stale[self.main.title.lower()] |= self.columns.numbers
        for grid in self.grids:
            new, stale = self.cells[grid], self.stale[grid.title.lower()]
            for place, value in grid.filled():
                is_row = grid is self.main and place[0] >= self.first_row
                if value in fates and new.get(place) != "" and not is_row:
                    new[place] = fates[value]
                if place in new or (grid is self.main and self._is_removed(place)):
                    self._gone.add(_comparable(value))
                    if place in new and (is_row or grid is not self.main):
                        stale.add(place[1])
                elif place not in calculated[grid]:
                    self._typed.add(_comparable(value))

    def is_stale(self, span: CellRange) -> bool:
        return any(span.first <= column <= span.last for column in self.stale[span.sheet])

    def is_cleared(self, span: CellRange) -> bool:
        """Whether any of its cells is."""
        return any(
            bisect_left(rows, span.top) < bisect_right(rows, span.bottom)
            for column, rows in self._cleared[span.sheet].items()
            if span.first <= column <= span.last
        )

    def may_show(self, value: Any, is_stale: bool) -> bool:
        """Whether a formula may keep this result. A stale one reads cells that have changed."""
        value = _comparable(value)
        if value in self._typed:
            return True
        if isinstance(value, str):
            return not is_stale and value not in self._gone
        # A count may equal a lost number by chance. A date, a phone number or a latitude can't.
        return value not in self._gone or len(str(value).strip("-0.")) < 4

    def _is_removed(self, place: Place) -> bool:
        columns = self.titles.get(place[0], self.columns)
        return place[0] in self.rows.numbers or place[1] in columns.numbers

    def _fates(self, calculated: set[Place]) -> dict[str, str]:
        new, fates, kept, lost = self.cells[self.main], {}, set(), Counter[str]()
        for place, text in self.main.filled():
            if type(text) is str and place[0] >= self.first_row:
                if self._is_removed(place) or new.get(place) == "":
                    lost[text] += place not in calculated
                elif place in new:
                    fates[text] = new[place]
                elif place not in calculated:
                    kept.add(text)
        # A value that recurs is one of a question's options, which a codebook may list.
        blanks = {text: "" for text, n in lost.items() if n == 1 and len(text.split()) > 3}
        return {
            text: fate
            for text, fate in (blanks | fates).items()
            if text not in kept and (len(text) >= _OWN_TEXT or text.lower() not in fate.lower())
        }


def _comparable(value: Any) -> Any:
    """A date is a number that its cell shows in another way."""
    return to_excel(value) if isinstance(value, datetime.date) else value
