"""Read one sheet of a workbook."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import IO, Any, NamedTuple

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import logger
from unprofile.tables import limits
from unprofile.tables.archives import require_small
from unprofile.tables.files import InputFile
from unprofile.tables.formats.xlsx.cells import decode_text
from unprofile.tables.formats.xlsx.patch import patch_workbook
from unprofile.tables.formats.xlsx.references import Removal
from unprofile.tables.formats.xlsx.sheet import SheetPatch
from unprofile.tables.header import count_subheaders, find_header, names_text, sparing_title
from unprofile.tables.names import is_free_text, listing, unique_names
from unprofile.tables.paths import as_text
from unprofile.tables.pieces import Piece
from unprofile.tables.source import Reading, Record, Revision, Source, Writer
from unprofile.text.folding import fold

_SNIFFED_ROWS = 300
_AUTHOR = re.compile(rb"<(?:\w+:)?(?:creator|lastModifiedBy)\b[^>]*>(?!openpyxl<)\s*[^<\s]")
_ABOUT_THE_DATA = re.compile(
    r"(?i)\b(?:code ?book|dictionary|variables|legend|key|labels|read ?me|instructions|about"
    r"|metadata|questions|cover|contents)\b"
)
_TELLING_PARTS = {
    "comments": r"comment",
    "pivot tables, which keep a copy of the original cells": r"pivotCache",
    "charts, images or text boxes": r"xl/(?:charts|media|embeddings)/|drawings/drawing",
    "a preview picture": r"thumbnail",
    "links to other workbooks": r"externalLinks/",
    "tracked changes": r"xl/revisions/",
}


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        """openpyxl's own removes `x005F_`, after which an escaped code would be decoded too."""
        if (part := self.package.find(SHARED_STRINGS)) is not None:
            with self.archive.open(part.PartName[1:]) as stream:
                for _, node in iterparse(stream):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        self.shared_strings.append(Text.from_tree(node).content)
                        node.clear()


class WorkbookSource(Source):
    unit = "row"
    header_row: int
    cost_of_dropping = (
        "Since cells move, the sheet loses any merges, filters, comments and links, and the "
        "workbook's calculated formulas become their values."
    )

    def __init__(self, file: InputFile, reading: Reading) -> None:
        super().__init__(file, "xlsx")
        with file.open_packed() as stream, warnings.catch_warnings():
            # openpyxl warns of features that it would not save, and it saves nothing here.
            warnings.simplefilter("ignore")
            try:
                self._load(stream, reading)
            except InputError:
                raise
            # A damaged workbook fails in openpyxl with whatever its parser met first.
            except Exception:
                cause = f"{file.name} is not an xlsx workbook, or is damaged."
                raise InputError(cause, "Save it again as xlsx.") from None
        self.header_is_guess, self.header_row = reading.header_row is None, reading.header_row or 0
        head = _as_texts(self._rows[:_SNIFFED_ROWS])
        if self.header_is_guess and (index := find_header(head, reading.expected)) is not None:
            self.header_row = index + 1
            self.note_titles(sum(any(map(str.strip, row)) for row in head[:index]))
        if self.header_row > len(self._rows):
            fix = Phrase("Check {}.", Setting("header_row"))
            raise InputError(f"{file.name} has no row {reading.header_row}.", fix)
        table = self._rows[max(0, self.header_row - 1) :]
        used = {i for row in table for i, value in enumerate(row) if value is not None}
        header = _as_texts(table[:1])[0] if self.header_row else []
        header += [""] * (max(used, default=-1) + 1 - len(header))
        names = unique_names(name.strip() for name in header)
        self.set_columns({names[index]: index for index in sorted(used)})
        below = _as_texts(table[1:3]) if self.header_row else []
        self._last_header_row = self.header_row + count_subheaders(header, below)
        self.set_questions(below[0] if self._last_header_row > self.header_row else [])
        self._blank = (None,) * len(names)

    def _load(self, stream: IO[bytes], reading: Reading) -> None:
        with zipfile.ZipFile(stream) as archive:
            require_small(archive, self.file, limits.MAX_WORKBOOK_BYTES, "Save the sheet as CSV.")
            self._parts = _telling_parts(archive)
        reader = _Reader(stream, read_only=True, data_only=True, keep_links=False)
        reader.read()
        workbook = reader.wb
        self._defined_names = frozenset(name.lower() for name in workbook.defined_names)
        for sheet in workbook.worksheets:
            # Some programs write a wrong size, which would hide the rows beyond it.
            sheet.reset_dimensions()
        sheet = self._choose(workbook.worksheets, reading)
        self.sheet_name, self.sheet_part = sheet.title, sheet._worksheet_path
        self.sheets = [each.title for each in workbook.worksheets]
        self._other_sheets = [name for name in workbook.sheetnames if name != sheet.title]
        self._rows, cells = [], 0
        for row in sheet.iter_rows(values_only=True):
            self._rows.append(tuple(decode_text(v) if type(v) is str else v for v in row))
            cells += len(row)
            if cells > limits.MAX_SHEET_CELLS or len(self._rows) > limits.MAX_SHEET_ROWS:
                raise InputError(
                    f"{self.file.name} has over {limits.MAX_SHEET_CELLS:,} cells or "
                    f"{limits.MAX_SHEET_ROWS:,} rows, the limits for a sheet.",
                    "Save it as CSV.",
                )

    def _choose(self, sheets: Sequence[Any], reading: Reading) -> Any:
        if reading.sheet is not None:
            for sheet in sheets:
                if fold(sheet.title) == fold(reading.sheet):
                    return sheet
            titles = listing([sheet.title for sheet in sheets])
            raise InputError(
                f"{self.file.name} has no sheet {reading.sheet!r}.", f"It has: {titles}."
            )
        if len(sheets) == 1:
            return sheets[0]

        merits = {sheet.title: _merit(sheet, reading.expected) for sheet in sheets}
        chosen = max(sheets, key=lambda sheet: merits[sheet.title])
        best = merits[chosen.title]
        rivals = [title for title, merit in merits.items() if merit[:3] == best[:3]]
        if len(rivals) > 1 and best.has_sentences:
            cause = f"Several sheets of {self.file.name} hold sentences: {listing(rivals)}."
            fix = Phrase("Name one with {}, or save each on its own.", Setting("sheet"))
            self.doubt = InputError(cause, fix)
        fact = f"Of the sheets in {self.file.name}, {chosen.title!r} is read."
        self.note(fact, "If another is meant, name it with {}.", Setting("sheet"))
        return chosen

    def pieces(self, record: Record) -> list[Piece]:
        return []

    def left_out(self) -> list[str]:
        return []

    def scan(self) -> Iterator[Record]:
        for number, row in enumerate(self._rows, 1):
            is_row = number > self._last_header_row and any(value is not None for value in row)
            yield Record(number, row=row + self._blank[len(row) :] if is_row else None)

    def value(self, record: Record, index: int) -> Any:
        value = record.row[index]
        # A sheet has no type for a day alone.
        if isinstance(value, datetime.datetime) and value.time() == datetime.time():
            return value.date()
        return value

    def leftovers(self) -> list[str]:
        sheets = [f"other sheets ({listing(self._other_sheets)})"] if self._other_sheets else []
        return sheets + self._parts

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        unwritten, new = set(range(1, len(self._rows) + 1)), {}
        while revision := (yield):
            record, changes = revision
            unwritten.discard(record.line)
            if changes:
                new[record.line] = {index + 1: text for index, text in changes.items()}
        dropped = {self.positions[column] for column in drop}
        titles = {
            number: Removal(
                index + 1
                for index in sparing_title(row + [""] * (len(self._blank) - len(row)), dropped)
            )
            for number, row in enumerate(_as_texts(self._rows[: max(0, self.header_row - 1)]), 1)
        }
        rows, columns = Removal(unwritten), Removal(index + 1 for index in dropped)
        fates = self._fates(new, rows, columns)
        patch = SheetPatch(self.sheet_name, new, rows, columns, titles, fates, self._defined_names)
        if patch.moves_cells:
            logger.info(self.cost_of_dropping)
        patch_workbook(self.file, self.sheet_part, patch, stream)

    def _fates(
        self, new: dict[int, dict[int, str]], rows: Removal, columns: Removal
    ) -> dict[str, str | None]:
        fates: dict[str, str | None] = {}
        for number, row in enumerate(self._rows, 1):
            changes = new.get(number, {})
            for column, text in enumerate(row, 1):
                if type(text) is not str:
                    continue
                if column in changes:
                    fates[text] = changes[column]
                elif number in rows.numbers or column in columns.numbers:
                    fates.setdefault(text, None)
                elif fates.get(text) is None:
                    fates[text] = text
        return fates


class _Merit(NamedTuple):
    """How likely a sheet is the one that is meant. Earlier fields count for more."""

    is_expected: bool
    is_data: bool
    has_sentences: bool
    is_named: bool
    is_visible: bool
    size: int


def _merit(sheet: Any, expected: Sequence[str]) -> _Merit:
    rows = _as_texts(list(islice(sheet.iter_rows(values_only=True), _SNIFFED_ROWS)))
    index = find_header(rows, expected)
    header, body = ([], []) if index is None else (rows[index], rows[index + 1 :])
    columns = [list(filter(None, cells)) for cells in zip_longest(*body)]
    is_named = bool(body) and names_text(header, expected)
    return _Merit(
        is_expected=not set(map(fold, expected)).isdisjoint(map(fold, header)),
        is_data=bool(body) and not _ABOUT_THE_DATA.search(sheet.title),
        has_sentences=any(map(is_free_text, columns)),
        is_named=is_named,
        is_visible=sheet.sheet_state == "visible",
        # Among sheets that name a text column the first wins, and among others the fullest.
        size=0 if is_named else sum(len(cell) for row in body for cell in row),
    )


def _as_texts(rows: Sequence[Sequence[Any]]) -> list[list[str]]:
    return [[as_text(value) for value in row] for row in rows]


def _telling_parts(archive: zipfile.ZipFile) -> list[str]:
    names = archive.namelist()
    found = [
        what
        for what, pattern in _TELLING_PARTS.items()
        if any(re.search(pattern, name, re.IGNORECASE) for name in names)
    ]
    if "docProps/core.xml" in names and _AUTHOR.search(archive.read("docProps/core.xml")):
        found.insert(0, "the workbook's author")
    if "xl/workbook.xml" in names and b":absPath" in archive.read("xl/workbook.xml"):
        found.append("the path of the folder where it was saved")
    if any(b"/hyperlink" in archive.read(name) for name in names if name.endswith(".rels")):
        found.append("the addresses behind hyperlinks")
    return found
