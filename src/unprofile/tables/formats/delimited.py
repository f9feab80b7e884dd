"""CSV and TSV files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import IO

from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import logger
from unprofile.tables.files import InputFile, utf8
from unprofile.tables.formats.csv_syntax import line_end, spell, split_lines, split_records, unquote
from unprofile.tables.formulas import defuse, looks_like_formula
from unprofile.tables.header import find_header, is_made_of_names, names_text
from unprofile.tables.names import unique_names
from unprofile.tables.paths import as_text
from unprofile.tables.source import NewTable, Reading, Record, Revision, Source, Values, Writer
from unprofile.text.folding import fold

_SNIFFED_LINES = 300
_TOKEN = re.compile(r"\s*(?:[\w.+:/-]*\w)?\s*")
_USUAL = {"csv": ",", "tsv": "\t"}
_SEPARATORS = ",;\t|"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_FENCE = re.compile(r"\s*```\w*\s*")


@dataclass(frozen=True)
class Layout:
    #: None where each line is one cell.
    separator: str | None
    #: The line on which the header starts; 0 without one.
    header_line: int
    header: list[str]
    #: The first rows of data, and how many lines of title stand above the header.
    body: list[list[str]]
    titles: int

    @property
    def agreement(self) -> float:
        """The share of rows as wide as the header."""
        widths = [len(row) == len(self.header) for row in self.body]
        return sum(widths) / len(widths) if widths else 1.0


class DelimitedSource(Source):
    def __init__(self, file: InputFile, reading: Reading) -> None:
        super().__init__(file, reading.format or "csv")
        head = list(islice(file.lines(), _SNIFFED_LINES + (reading.header_row or 0)))
        self.layout = layout = _find_layout(head, reading, _USUAL[self.format])
        #: Every separator is followed by a space, which is no part of the cell.
        self.padded = len(layout.header) > 1 and all(n[:1] == " " for n in layout.header[1:])
        names = unique_names(name.strip() for name in layout.header)
        self.set_columns({name: index for index, name in enumerate(names)})
        self.header_is_guess = reading.header_row is None
        regular = [row for row in layout.body if len(row) == len(self.columns)]
        self._wordy = {i for row in regular for i, cell in enumerate(row) if len(cell.split()) > 1}
        self._has_regular_rows = bool(regular)
        self._surplus_lines: list[int] = []
        self.note_titles(layout.titles)

    def scan(self) -> Iterator[Record]:
        width, header_line = len(self.columns), self.layout.header_line
        blank = " \t\r\n" + (self.layout.separator or "")
        header, in_broken_text = None, False
        for record in split_records(self.file.lines(), self.layout.separator):
            if record.line <= header_line:
                header, record.row, record.problem = record.row, None, ""
            elif record.row is None:
                in_broken_text = True
            elif record.row == header and width > 1:
                # Files joined end to end repeat their header.
                record.row = None
            elif not record.raw.strip(blank) or _FENCE.fullmatch(record.raw):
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
                    record.row = None
            yield record

    def _misfit(self, fields: list[str]) -> str:
        """A ragged row is harmless unless words have slid into a column that holds none."""
        cells, width = list(map(unquote, fields)), len(self.columns)
        strays = [cell for index, cell in enumerate(cells) if index not in self._wordy]
        if "".join(cells[width:]).strip():
            if not self._has_regular_rows:
                strays = cells[width:]
            if not all(map(_TOKEN.fullmatch, strays)):
                return f"it has {len(cells)} cells for {width} columns; a text may lack its quotes"
        elif self._has_regular_rows and any(len(cell.split()) > 2 for cell in strays):
            return f"it has {len(cells)} of {width} cells, with words in a column that has none"
        return ""

    def _observe(self, record: Record) -> None:
        super()._observe(record)
        surplus = record.row[len(self.columns) :]
        if surplus and "".join(map(unquote, surplus)).strip():
            self._surplus_lines = [*self._surplus_lines[:5], record.line]

    def survey(self) -> None:
        super().survey()
        if lines := self._surplus_lines:
            self.note(
                f"{self.file.name} has rows with more cells than columns (line "
                f"{', '.join(map(str, lines[:5]))}{' and more' if len(lines) > 5 else ''}). "
                "The extra cells are not rewritten, and another format would leave them out."
            )

    def value(self, record: Record, index: int) -> str:
        field = record.row[index]
        return unquote(field.removeprefix(" ") if self.padded and index else field)

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        dropped = {self.positions[column] for column in drop}
        separator = self.layout.separator or _USUAL[self.format]

        def join(fields: list[str]) -> str:
            if dropped:
                fields = [field for index, field in enumerate(fields) if index not in dropped]
                if fields and self.padded:
                    fields[0] = fields[0].removeprefix(" ")
            return separator.join(fields)

        stream.write(self.file.mark)
        while revision := (yield):
            record, changes = revision
            raw = record.raw
            if record.row is not None and (changes or dropped):
                fields = list(record.row)
                for index, text in changes.items():
                    text = defuse(text, self.value(record, index))
                    pad = " " if self.padded and index and fields[index][:1] == " " else ""
                    fields[index] = pad + spell(text, separator, fields[index])
                # A row of nothing but separators would be read back as no row at all.
                if not (line := join(fields)).strip(" \t" + separator):
                    line = '""' + line.strip(" ")
                raw = line + line_end(raw)
            elif dropped and not record.problem:
                # The header, and titles and blank rows that are as wide, lose their cells too.
                fields = next(split_records(split_lines(raw), self.layout.separator)).row
                if fields is not None and len(fields) == len(self.columns):
                    raw = join(fields) + line_end(raw)
            stream.write(self.file.encode(raw))


read = DelimitedSource


def write(stream: IO[bytes], table: NewTable) -> Writer[Values]:
    separator, with_formulas = _USUAL[table.format], set()
    row: Values | None = {column: column for column in table.columns}
    is_header = True
    while row is not None:
        cells = [as_text(row.get(column)) for column in table.columns]
        for index, column in enumerate(() if is_header else table.columns):
            if column in table.defused:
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
    layout = _find_layout(split_lines(head)[:_SNIFFED_LINES], reading, "\t")
    # Prose has commas too, but spaces with them.
    is_bare = not layout.titles and not any(name.startswith(" ") for name in layout.header)
    asked_for = reading.separator is not None or reading.header_row is not None
    if asked_for or (
        layout.separator
        and layout.body
        and layout.agreement >= 0.8
        and names_text(layout.header, reading.expected)
        and (layout.separator == "\t" or reading.expected or is_bare)
    ):
        return "tsv" if layout.separator == "\t" else "csv"
    return None


def _find_layout(lines: Sequence[str], reading: Reading, usual: str) -> Layout:
    if reading.separator is not None:
        return _layout(lines, _named_separator(reading.separator), reading)
    if lines and (declared := _DECLARED.fullmatch(lines[0])):
        return _layout(lines, declared[1], reading)
    present = [mark for mark in _SEPARATORS if any(mark in line for line in lines[:50])]
    layouts = [_layout(lines, separator, reading) for separator in present]
    layouts = [layout for layout in layouts if len(layout.header) > 1]
    single = _layout(lines, None, reading)

    def is_named(layout: Layout) -> bool:
        return names_text(layout.header, reading.expected) and is_made_of_names(layout.header)

    def merit(layout: Layout) -> tuple[bool, bool, int, float, bool]:
        agreement = layout.agreement
        usual_one = layout.separator == usual
        return is_named(layout), agreement >= 0.5, -layout.titles, round(agreement, 1), usual_one

    if not layouts:
        return single
    best = max(layouts, key=merit)
    if [fold(name) for name in single.header] == [fold(name) for name in reading.expected]:
        return best if best.titles and is_named(best) else single
    if is_named(best) and (best.agreement >= 0.5 or not best.titles):
        return best
    # Commas in the rows of a one-column file belong to the text.
    if best.titles and (is_named(single) or best.agreement < 0.8 or _is_prose(best.header)):
        return single
    return best


def _is_prose(header: Sequence[str]) -> bool:
    return all(name.startswith(" ") for name in header[1:]) and any(
        len(name.split()) > 1 or name.endswith((".", "!")) for name in header
    )


def _named_separator(name: str) -> str:
    separator = _SEPARATOR_NAMES.get(name.lower(), name)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"{name!r} can't be a separator.", "Give one character, or 'tab'.")
    return separator


def _layout(lines: Sequence[str], separator: str | None, reading: Reading) -> Layout:
    records = [
        record
        for record in split_records(lines, separator)
        if not _FENCE.fullmatch(record.raw) and (record.line > 1 or not _DECLARED.match(record.raw))
    ]
    # A line with an unclosed quote stays in sight, or it could pass for blank.
    rows = [list(map(unquote, record.row or [record.raw.strip()])) for record in records]
    if reading.header_row is None:
        index = find_header(rows, reading.expected)
    else:
        starts = [record.line for record in records]
        if reading.header_row and reading.header_row not in starts:
            fix = Phrase("Check {}.", Setting("header_row"))
            raise InputError(f"No row starts on line {reading.header_row}.", fix)
        index = starts.index(reading.header_row) if reading.header_row else None
    if index is None:
        body = [row for row in rows if "".join(row).strip()]
        return Layout(separator, 0, [""] * max(map(len, body), default=0), body, 0)
    body = [row for row in rows[index + 1 :] if "".join(row).strip()]
    titles = sum(1 for row in rows[:index] if "".join(row).strip())
    return Layout(separator, records[index].line, rows[index], body, titles)
