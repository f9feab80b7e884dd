"""Read one sheet of a workbook."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, Any

from openpyxl import load_workbook

from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import logger
from unprofile.tables import limits
from unprofile.tables.files import InputFile
from unprofile.tables.formats.xlsx.cells import decode_text
from unprofile.tables.formats.xlsx.patch import patch_workbook
from unprofile.tables.formats.xlsx.references import Removal
from unprofile.tables.formats.xlsx.sheet import SheetPatch
from unprofile.tables.header import find_header, names_text
from unprofile.tables.names import listing, unique_names
from unprofile.tables.paths import as_text
from unprofile.tables.source import Reading, Record, Revision, Source, Writer
from unprofile.text.folding import fold

_SNIFFED_ROWS = 300
_AUTHOR = re.compile(rb"<(?:\w+:)?(?:creator|lastModifiedBy)\b[^>]*>(?!openpyxl<)\s*[^<\s]")
_TELLING_PARTS = {
    "comments": r"comment",
    "pivot tables, which keep a copy of the original cells": r"pivotCache",
    "charts, images or text boxes": r"xl/(?:charts|media|embeddings)/|drawings/drawing",
    "a preview picture": r"thumbnail",
    "links to other workbooks": r"externalLinks/",
    "tracked changes": r"xl/revisions/",
}


class WorkbookSource(Source):
    unit = "row"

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
        self._blank = (None,) * len(names)

    def _load(self, stream: IO[bytes], reading: Reading) -> None:
        with zipfile.ZipFile(stream) as archive:
            limit = min(limits.MAX_WORKBOOK_BYTES, limits.unpacked_limit(self.file.size))
            if sum(info.file_size for info in archive.infolist()) > limit:
                raise InputError(
                    f"{self.file.name} unpacks to over {limits.in_megabytes(limit)}, the limit "
                    "for a workbook of its size.",
                    "Save the sheet as CSV.",
                )
            self._parts = _telling_parts(archive)
        workbook = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        for sheet in workbook.worksheets:
            # Some programs write a wrong size, which would hide the rows beyond it.
            sheet.reset_dimensions()
        sheet = self._choose(workbook.worksheets, reading)
        self.sheet_name, self.sheet_part = sheet.title, sheet._worksheet_path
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

        def merit(sheet: Any) -> tuple[bool, bool, bool, int]:
            rows = _as_texts(list(islice(sheet.iter_rows(values_only=True), _SNIFFED_ROWS)))
            index = find_header(rows, reading.expected)
            header, body = ([], []) if index is None else (rows[index], rows[index + 1 :])
            is_named = bool(body) and names_text(header, reading.expected)
            is_expected = not set(map(fold, reading.expected)).isdisjoint(map(fold, header))
            # Among sheets that name a text column the first wins, and among others the fullest.
            size = 0 if is_named else sum(len(cell) for row in body for cell in row)
            return is_expected, is_named, sheet.sheet_state == "visible", size

        chosen = max(sheets, key=merit)
        fact = f"Of the sheets in {self.file.name}, {chosen.title!r} is read."
        self.note(fact, "If another is meant, name it with {}.", Setting("sheet"))
        return chosen

    def scan(self) -> Iterator[Record]:
        for number, row in enumerate(self._rows, 1):
            is_row = number > self.header_row and any(value is not None for value in row)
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
        columns = Removal(self.positions[column] + 1 for column in drop)
        patch = SheetPatch(self.sheet_name, new, Removal(unwritten), columns)
        if patch.moves_cells:
            logger.info(
                f"Since cells move, {self.sheet_name!r} loses any merges, filters, comments and "
                "links, and the workbook's calculated formulas become their values."
            )
        patch_workbook(self.file, self.sheet_part, patch, stream)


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
