"""Read one sheet of a workbook as a table, and offer the rest of its words as pieces."""

import datetime
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import zip_longest
from typing import IO, Any, NamedTuple

from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import logger
from unprofile.tables import limits
from unprofile.tables.archives import Archive, require_small
from unprofile.tables.files import InputFile
from unprofile.tables.formats.xlsx.copy import Copy
from unprofile.tables.formats.xlsx.edits import Edits
from unprofile.tables.formats.xlsx.grid import Grid, Place, as_texts, read_grids
from unprofile.tables.formats.xlsx.layout import ABOUT_THE_DATA, SNIFFED_ROWS, InCell, SheetLayout
from unprofile.tables.formats.xlsx.package import NewPackage, Package
from unprofile.tables.formats.xlsx.references import RemovedLines
from unprofile.tables.formats.xlsx.words import WorkbookTexts, spliced
from unprofile.tables.header import count_subheaders, find_header, names_text, sparing_title
from unprofile.tables.names import is_free_text, listing, unique_names
from unprofile.tables.paths import as_text
from unprofile.tables.pieces import Address, Piece
from unprofile.tables.source import Reading, Record, Revision, Source, Writer
from unprofile.text.folding import fold


class WorkbookSource(Source):
    """A record's origin is its sheet. The last has none, and carries the words outside cells."""

    unit = "row"
    header_row: int
    cost_of_dropping = (
        "Since cells move, the sheet loses any merges, filters, drop-down lists and links, and the "
        "workbook's calculated formulas become their values."
    )

    def __init__(self, file: InputFile, reading: Reading) -> None:
        super().__init__(file, "xlsx")
        self.reading = reading
        with self._opened() as stream, zipfile.ZipFile(stream) as archive:
            require_small(archive, file, limits.MAX_WORKBOOK_BYTES, "Save the sheet as CSV.")
            grids = read_grids(stream, file.name)
            self._main = main = self._choose(grids, reading)
        self.sheet_name, self.sheets = main.title, [grid.title for grid in grids]
        self._grids = [grid for grid in grids if grid.is_visible or grid is main]
        self.header_is_guess, self.header_row = reading.header_row is None, reading.header_row or 0
        head = as_texts(main.rows[:SNIFFED_ROWS])
        if self.header_is_guess and (index := find_header(head, reading.expected)) is not None:
            self.header_row = index + 1
            self.note_titles(sum(any(map(str.strip, row)) for row in head[:index]))
        if self.header_row > len(main.rows):
            fix = Phrase("Check {}.", Setting("header_row"))
            raise InputError(f"{file.name} has no row {reading.header_row}.", fix)
        table = main.rows[max(0, self.header_row - 1) :]
        used = {i for row in table for i, value in enumerate(row) if value is not None}
        header = as_texts(table[:1])[0] if self.header_row else []
        header += [""] * (max(used, default=-1) + 1 - len(header))
        names = unique_names(name.strip() for name in header)
        self.set_columns({names[index]: index for index in sorted(used)})
        self.hidden_columns = {names[i] for i in used if i + 1 in main.hidden_columns}
        below = as_texts(table[1:3]) if self.header_row else []
        self._first_row = self.header_row + count_subheaders(header, below) + 1
        self.set_questions(below[0] if self._first_row > self.header_row + 1 else [])
        self._blank = (None,) * len(names)

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        with self.file.open_packed() as stream, warnings.catch_warnings():
            # openpyxl warns of features that it would not save, and it saves nothing here.
            warnings.simplefilter("ignore")
            try:
                yield stream
            except InputError:
                raise
            # A damaged workbook fails with whatever its parser met first.
            except Exception:
                cause = f"{self.file.name} is not an xlsx workbook, or is damaged."
                raise InputError(cause, "Save it again as xlsx.") from None

    def _choose(self, grids: Sequence[Grid], reading: Reading) -> Grid:
        if reading.sheet is not None:
            for grid in grids:
                if fold(grid.title) == fold(reading.sheet):
                    return grid
            titles = listing([grid.title for grid in grids])
            raise InputError(
                f"{self.file.name} has no sheet {reading.sheet!r}.", f"It has: {titles}."
            )
        if len(grids) == 1:
            return grids[0]

        merits = {g: _merit(g, place, reading.expected) for place, g in enumerate(grids)}
        best = max(merits.values())
        rivals = [grid for grid, merit in merits.items() if merit[:4] == best[:4]]
        if len(rivals) > 1 and best.has_sentences:
            titles = listing([grid.title for grid in rivals])
            cause = f"Several sheets of {self.file.name} hold sentences: {titles}."
            fix = Phrase("Name one with {}, or save each on its own.", Setting("sheet"))
            self.doubt = InputError(cause, fix)
        # A review finds its sheet by the headings, so the first that has them is the one to read.
        chosen = next(grid for grid in rivals if merits[grid].header == best.header)
        fact = f"Of the sheets in {self.file.name}, {chosen.title!r} is read."
        self.note(fact, "If another is meant, name it with {}.", Setting("sheet"))
        return chosen

    def scan(self) -> Iterator[Record]:
        main = self._main
        for number, row in enumerate(main.rows, 1):
            is_row = number >= self._first_row and any(value is not None for value in row)
            cells = row + self._blank[len(row) :] if is_row else None
            yield Record(number, row=cells, origin=main, is_hidden=number in main.hidden_rows)
        for grid in self._grids:
            if grid is not main:
                yield from (Record(n, origin=grid) for n, row in enumerate(grid.rows, 1) if row)
        yield Record(0)

    def value(self, record: Record, index: int) -> Any:
        value = record.row[index]
        # A sheet has no type for a day alone.
        if isinstance(value, datetime.datetime) and value.time() == datetime.time():
            return value.date()
        return value

    def pieces(self, record: Record) -> list[Piece]:
        # The trial comes first, so that a damaged part is reported before hours of work.
        trial, words = self._trial
        if record.origin is None:
            return list(words.pieces.values())
        if record.row is not None:
            return list(self.strays(record))
        if not record.origin.rows[record.line - 1]:
            return []
        calculated = trial.findings[record.origin].calculated
        return list(self._layouts[record.origin].pieces(record.line, calculated))

    def left_out(self) -> list[str]:
        trial, count = self._trial[0], len(self.sheets) - len(self._grids)
        findings = trial.findings.values()
        found = {
            f"{count} hidden sheet{'s' if count > 1 else ''}": count,
            "the cells whose formulas read hidden sheets": any(f.showing_hidden for f in findings),
            "formulas that reach outside the workbook, whose values stay": any(
                f.has_unfit for f in findings
            ),
            "the cells of hidden columns on other sheets": any(
                any(self._hidden_cells(grid)) for grid in self._grids if grid is not self._main
            ),
        }
        return list(dict.fromkeys([*filter(found.get, found), *trial.left_out]))

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        main = self._main
        unwritten, cells = set(range(1, len(main.rows) + 1)), {}
        others: dict[Address, str] = {}
        while revision := (yield):
            record, changes = revision
            if record.origin is main:
                unwritten.discard(record.line)
            if record.row is None:
                others.update(changes)
            else:
                cells.update({(record.line, index + 1): text for index, text in changes.items()})
        edits = self._edits(
            cells, others, RemovedLines(unwritten), {self.positions[c] for c in drop}
        )
        if edits.moves_cells:
            logger.info(self.cost_of_dropping)
        is_for_macros = str(getattr(stream, "name", "")).lower().endswith(".xlsm")
        with self.file.open_packed() as packed, Archive(stream, "w") as target:
            old, new = Package(zipfile.ZipFile(packed)), NewPackage(target, is_for_macros)
            Copy(old, new, edits, is_trial=False).write()

    @cached_property
    def _trial(self) -> tuple[Copy, WorkbookTexts]:
        edits = Edits(self._grids, self._main, self._first_row, self.reading.keep_pictures)
        with self._opened() as stream:
            trial = Copy(Package(zipfile.ZipFile(stream)), NewPackage(None), edits, is_trial=True)
            trial.write()
        return trial, edits.words

    @cached_property
    def _layouts(self) -> dict[Grid, SheetLayout]:
        headings = set(map(fold, self.columns))
        layouts = {g: SheetLayout.guessed(g, headings) for g in self._grids if g is not self._main}
        return layouts | {
            self._main: SheetLayout(self._main, range(self.header_row, self._first_row))
        }

    def _edits(
        self,
        cells: dict[Place, str],
        others: Mapping[Address, str],
        rows: RemovedLines,
        drop: set[int],
    ) -> Edits:
        main, findings = self._main, self._trial[0].findings
        titles = {
            number: RemovedLines(
                index + 1
                for index in sparing_title(row + [""] * (len(self._blank) - len(row)), drop)
            )
            for number, row in enumerate(as_texts(main.rows[: max(0, self.header_row - 1)]), 1)
        }
        edits = Edits(
            self._grids, main, self._first_row, self.reading.keep_pictures, WorkbookTexts(others)
        )
        edits.rows, edits.columns, edits.titles = rows, RemovedLines(i + 1 for i in drop), titles
        edits.cells[main] |= cells
        stretches: dict[tuple[str, int, int], dict[tuple[int, int], str]] = defaultdict(dict)
        for address, text in others.items():
            if isinstance(address, InCell):
                stretches[address[:3]][address[3:]] = text
        by_title = {grid.title: grid for grid in self._grids}
        for (title, row, column), new in stretches.items():
            grid = by_title[title]
            edits.cells[grid][row, column] = spliced(as_text(grid.at(row, column)), new)
        emptied = (p for p, text in cells.items() if not text and p[1] in main.hidden_columns)
        edits.clear(main, emptied)
        texts = {i + 1 for c, i in self.positions.items() if is_free_text(self.samples.get(c, []))}
        for grid in self._grids:
            shown = findings[grid].showing_hidden
            if grid is main:
                # The table's headings and texts have been cleaned like any others.
                shown = {p for p in shown if p not in cells and p[1] not in texts}
                shown = {p for p in shown if not self.header_row <= p[0] < self._first_row}
            edits.clear(grid, [*shown, *self._hidden_cells(grid)])
        edits.settle({grid: found.calculated for grid, found in findings.items()})
        return edits

    def _hidden_cells(self, grid: Grid) -> Iterator[Place]:
        """The run itself empties the hidden columns of the table."""
        end = self.header_row if grid is self._main else len(grid.rows) + 1
        for (row, column), _ in grid.filled() if grid.hidden_columns else ():
            if row < end and column in grid.hidden_columns:
                yield row, column


class _Merit(NamedTuple):
    """How likely a sheet is the one that is meant. Earlier fields count for more."""

    is_visible: bool
    is_expected: bool
    is_data: bool
    has_sentences: bool
    is_named: bool
    size: int
    earliness: int
    header: list[str]


def _merit(grid: Grid, place: int, expected: Sequence[str]) -> _Merit:
    rows = as_texts(grid.rows[:SNIFFED_ROWS])
    index = find_header(rows, expected)
    header, body = ([], []) if index is None else (rows[index], rows[index + 1 :])
    columns = [list(filter(None, cells)) for cells in zip_longest(*body)]
    is_named = bool(body) and names_text(header, expected)
    return _Merit(
        is_visible=grid.is_visible,
        is_expected=not set(map(fold, expected)).isdisjoint(map(fold, header)),
        is_data=bool(body) and not ABOUT_THE_DATA.search(grid.title),
        has_sentences=any(map(is_free_text, columns)),
        is_named=is_named,
        # Among sheets that name a text column the first wins, and among others the fullest.
        size=0 if is_named else sum(len(cell) for row in body for cell in row),
        earliness=-place,
        header=header,
    )
