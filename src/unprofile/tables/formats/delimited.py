"""CSV and TSV files."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO

from unprofile.errors import Setting
from unprofile.notices import logger
from unprofile.tables.files import InputFile, utf8
from unprofile.tables.first_row import heading_roles, title_pieces
from unprofile.tables.formats.csv_layout import DECLARED, FENCE, find_layout
from unprofile.tables.formats.csv_syntax import line_end, spell, split_lines, split_records, unquote
from unprofile.tables.formulas import defuse, looks_like_formula
from unprofile.tables.header import names_text, sparing_title
from unprofile.tables.json_cells import JsonCellSource
from unprofile.tables.labels import names_token_ids
from unprofile.tables.names import has_letter, unique_names
from unprofile.tables.paths import as_text
from unprofile.tables.pieces import Piece, Role
from unprofile.tables.source import (
    NewTable,
    Reading,
    Record,
    Revision,
    Values,
    Writer,
)

_SNIFFED_LINES = 300
_NUMBERS = re.compile(r"[\[(]*\s*-?\d+(?:[,\s]+-?\d+){2}")
_USUAL = {"csv": ",", "tsv": "\t"}


class DelimitedSource(JsonCellSource):
    def __init__(self, file: InputFile, reading: Reading) -> None:
        super().__init__(file, reading.format or "csv")
        head = list(islice(file.lines(), _SNIFFED_LINES + (reading.header_row or 0)))
        self.layout = layout = find_layout(head, reading, _USUAL[self.format])
        #: Every separator is followed by a space, which is no part of the cell.
        self.padded = len(layout.header) > 1 and all(n[:1] == " " for n in layout.header[1:])
        names = unique_names(name.strip() for name in layout.header)
        self.set_columns({name: index for index, name in enumerate(names)})
        self.set_questions(layout.subheader)
        self.header_is_guess, self.header_row = reading.header_row is None, layout.header_line
        regular = [row for row in layout.body if len(row) == len(self.columns)]
        #: The most words that each column has in those rows.
        self._words = [max(len(c.split()) for c in cells) for cells in zip(*regular, strict=True)]
        self._drops = bool(reading.dropped)
        self._heading_roles = heading_roles(layout.header, layout.body)
        self.note_titles(layout.titles if layout.header_line else 0)
        if self.header_is_guess and names and not layout.header_line:
            fact = f"{file.name} seems to have no header, so its first row is read as data."
            self.note(fact, "If it has one, say so with {}.", Setting("header_row"))
        for name, cells in zip(names, zip(*regular, strict=True), strict=False):
            if names_token_ids(name) and any(map(_NUMBERS.match, cells)):
                self.hidden_columns.add(name)

    def pieces(self, record: Record) -> list[Piece]:
        if record.row is not None:
            surplus = enumerate(record.row[len(self.columns) :], len(self.columns))
            beyond = [Piece(i, self._unspelt(field, i), Role.FIELD) for i, field in surplus]
            return [*self.strays(record), *beyond]
        if record.line == 1 and DECLARED.match(record.raw):
            return []
        cells = [self._unspelt(field, i) for i, field in enumerate(record.origin or ())]
        if not self._is_header(record):
            return title_pieces(cells)
        is_first = record.line == self.layout.header_line
        roles = self._heading_roles if is_first else [Role.LABEL] * len(cells)
        return [
            Piece(index, cell, role, "name" if role is Role.PERSON else "")
            for index, (cell, role) in enumerate(zip(cells, roles, strict=False))
        ]

    def _is_header(self, record: Record) -> bool:
        first, last = self.layout.header_line, self.layout.last_header_line
        is_repeated = [*map(unquote, record.origin or ())] == self.layout.header
        return first > 0 and (first <= record.line <= last or is_repeated)

    def scan(self) -> Iterator[Record]:
        width, header_line = len(self.columns), self.layout.header_line
        blank = " \t\r\n" + (self.layout.separator or "")
        header, in_broken_text = None, False
        for record in split_records(self.file.lines(), self.layout.separator):
            # What is no row keeps its fields here. A title's quote need not close.
            record.origin = record.row
            if record.line <= self.layout.last_header_line:
                header = record.row if record.line == header_line else header
                record.origin = record.row or [record.raw.rstrip("\r\n")]
                record.row, record.problem = None, ""
            elif record.line == 1 and DECLARED.match(record.raw):
                record.row = None
            elif record.row is None:
                in_broken_text = True
            elif record.row == header and width > 1:
                # Files joined end to end repeat their header.
                record.row = None
            elif not record.raw.strip(blank) or FENCE.fullmatch(record.raw):
                record.row = None
            else:
                record.problem = self.file.fault(record.raw)
                if len(record.row) == width:
                    in_broken_text = False
                elif in_broken_text:
                    record.problem = "it may be the rest of a text whose quote is never closed"
                else:
                    record.problem = record.problem or self._misfit(record.row)
                if record.problem:
                    record.row = record.origin = None
            yield record

    def _misfit(self, fields: list[str]) -> str:
        """A ragged row is harmless only if no cell can have slid into another column."""
        cells, width = list(map(unquote, fields)), len(self.columns)
        if surplus := "".join(cells[width:]).strip():
            is_split_text = not self.padded and any(cell.startswith(" ") for cell in cells[1:])
            if self._drops or is_split_text or has_letter(surplus) or self._has_stray(cells):
                return f"it has {len(cells)} cells for {width} columns; a text may lack its quotes"
        elif len(cells) < width and self._has_stray(cells):
            return f"it has {len(cells)} of {width} cells, with words in a column that has fewer"
        return ""

    def _has_stray(self, cells: list[str]) -> bool:
        """Whether a cell is too wordy for its column, and would fit one that the row lacks."""
        missing = max(self._words[len(cells) :], default=0)
        for cell, most in zip(cells, self._words, strict=False):
            words = len(cell.split())
            if words > most and (words > 2 if most <= 1 else most <= 4 and missing > most):
                return True
        return False

    def value(self, record: Record, index: int) -> str:
        return self._unspelt(record.row[index], index)

    def _unspelt(self, field: str, index: int) -> str:
        return unquote(field.removeprefix(" ") if self.padded and index else field)

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        dropped = {self.positions[column] for column in drop}
        separator = self.layout.separator or _USUAL[self.format]

        stream.write(self.file.mark)
        while revision := (yield):
            record, changes = revision
            raw, changes = record.raw, self.by_cell(record, changes)
            if (changes or dropped) and (fields := list(record.row or record.origin or ())):
                lost = self._lost(record, dropped)
                for index, text in changes.items():
                    text = defuse(text, self._unspelt(fields[index], index))
                    pad = " " if self.padded and index and fields[index][:1] == " " else ""
                    fields[index] = pad + spell(text, separator, fields[index])
                fields = [field for index, field in enumerate(fields) if index not in lost]
                if lost and fields and self.padded:
                    fields[0] = fields[0].removeprefix(" ")
                # A row of nothing but separators would be read back as no row at all.
                if not (line := separator.join(fields)).strip(" \t" + separator) and record.row:
                    line = '""' + line.strip(" ")
                raw = line + line_end(raw)
            stream.write(self.file.encode(raw))

    def _lost(self, record: Record, dropped: set[int]) -> set[int]:
        """The header, and titles and blank rows that are as wide, lose their cells too."""
        if record.row is None and not self._is_header(record):
            if len(record.origin) != len(self.columns):
                return set()
            return sparing_title(list(map(unquote, record.origin)), dropped)
        return dropped


read = DelimitedSource


def write(stream: IO[bytes], table: NewTable) -> Writer[Values]:
    separator, with_formulas = _USUAL[table.format], set()
    row: Values | None = {column: column for column in table.columns}
    is_header = True
    while row is not None:
        cells = [as_text(row.get(column)) for column in table.columns]
        for index, column in enumerate(table.columns):
            if is_header or column in table.defused:
                cells[index] = defuse(cells[index])
            elif looks_like_formula(cells[index]):
                with_formulas.add(column)
        fields = [spell(cell, separator) for cell in cells]
        # A row of nothing but separators and spaces would be read back as no row at all.
        if cells and not "".join(fields).strip(" \t`"):
            fields[0] = f'"{cells[0]}"'
        stream.write(utf8(separator.join(fields) + "\n"))
        row, is_header = (yield), False
    for column in sorted(with_formulas):
        logger.warning(
            f"Column {column!r} has cells that a spreadsheet would run as formulas. They are "
            "written as they were; in xlsx they would stay text."
        )


def recognise(head: str, reading: Reading) -> str | None:
    layout = find_layout(split_lines(head)[:_SNIFFED_LINES], reading, "\t")
    # Prose has commas too, but spaces with them.
    is_bare = not layout.titles and not any(name.startswith(" ") for name in layout.header)
    asked_for = reading.separator is not None or reading.header_row is not None
    if asked_for or (
        layout.separator
        and layout.body
        and layout.agreement >= 0.8
        and (layout.subheader or names_text(layout.header, reading.expected))
        and (layout.separator == "\t" or reading.expected or is_bare)
    ):
        return "tsv" if layout.separator == "\t" else "csv"
    return None
