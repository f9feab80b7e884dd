"""CSV and TSV files."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import IO, Any

from unprofile.tables.csv_layout import FENCE, find_layout
from unprofile.tables.csv_syntax import line_end, spell, split_records, unquote
from unprofile.tables.encoding import Encoding
from unprofile.tables.files import InputFile
from unprofile.tables.formulas import defuse
from unprofile.tables.header import title_note
from unprofile.tables.names import unique_names
from unprofile.tables.source import (
    Address,
    Changes,
    Reading,
    Record,
    Source,
    Writer,
    require_few_columns,
)

SNIFFED_LINES = 300
_TOKEN = re.compile(r"\s*(?:[\w.+:/-]*\w)?\s*")


class DelimitedSource(Source):
    def __init__(self, file: InputFile, encoding: Encoding, reading: Reading, format: str) -> None:
        super().__init__(file)
        self.format, self.encoding = format, encoding
        with closing(encoding.lines(file)) as lines:  # type: ignore[type-var]
            head = list(islice(lines, SNIFFED_LINES + (reading.header_row or 0)))
        self.layout = layout = find_layout(head, reading, "\t" if format == "tsv" else ",")
        require_few_columns(len(layout.header), file)
        #: Every separator is followed by a space, which is no part of the cell.
        self.padded = len(layout.header) > 1 and all(n[:1] == " " for n in layout.header[1:])
        self.columns = unique_names(name.strip() for name in layout.header)
        self.positions = {column: index for index, column in enumerate(self.columns)}
        self.header_is_guess = reading.header_row is None
        regular = [row for row in layout.body if len(row) == len(self.columns)]
        self._wordy = {i for row in regular for i, cell in enumerate(row) if len(cell.split()) > 1}
        self._has_regular_rows = bool(regular)
        self._surplus_lines: list[int] = []
        if layout.titles and self.header_is_guess:
            self.notes.append(title_note(file.name, layout.titles, "line"))

    def scan(self) -> Iterator[Record]:
        width, header_line = len(self.columns), self.layout.header_line
        blank = " \t\r\n" + (self.layout.separator or "")
        header, in_broken_text = None, False
        for record in split_records(self.encoding.lines(self.file), self.layout.separator):
            if record.line <= header_line:
                header, record.row, record.problem = record.row, None, ""
            elif record.row is None:
                in_broken_text = True
            elif record.row == header and width > 1:
                # Files joined end to end repeat their header.
                record.row = None
            elif not record.raw.strip(blank) or ("`" in record.raw and FENCE.fullmatch(record.raw)):
                record.row = None
            else:
                record.problem = self.encoding.fault(record.raw)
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
            self.notes.append(
                f"{self.file.name} has rows with more cells than columns (line "
                f"{', '.join(map(str, lines[:5]))}{' and more' if len(lines) > 5 else ''}). "
                "The extra cells are not rewritten, and another format would leave them out."
            )

    def value_at(self, record: Record, index: int) -> str:
        field = record.row[index]
        return unquote(field.removeprefix(" ") if self.padded and index else field)

    def texts(self, record: Record, column: str) -> list[tuple[Address, str]]:
        index = self.positions[column]
        return [(index, self.value_at(record, index))] if index < len(record.row) else []

    def values(self, record: Record, changes: Changes, drop: Sequence[str]) -> dict[str, Any]:
        return {
            column: changes[index] if index in changes else self.value_at(record, index)
            for index, column in enumerate(self.columns[: len(record.row)])
            if column not in drop
        }

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer:
        return _DelimitedWriter(self, stream, {self.positions[column] for column in drop})


class _DelimitedWriter(Writer):
    def __init__(self, source: DelimitedSource, stream: IO[bytes], dropped: set[int]) -> None:
        self._source, self._stream, self._dropped = source, stream, dropped
        self._separator = source.layout.separator or ("\t" if source.format == "tsv" else ",")
        stream.write(source.encoding.mark)

    def write(self, record: Record, changes: Changes) -> None:
        raw = record.raw
        if record.row is not None and (changes or self._dropped):
            fields = list(record.row)
            for index, text in changes.items():
                text = defuse(text, self._source.value_at(record, index))
                pad = " " if self._source.padded and index and fields[index][:1] == " " else ""
                fields[index] = pad + spell(text, self._separator, fields[index])
            line = self._join(fields)
            # A row of nothing but separators would be read back as no row at all.
            raw = (
                line if line.strip(" \t" + self._separator) else '""' + line.strip(" ")
            ) + line_end(raw)
        elif self._dropped and not record.problem:
            raw = self._narrowed(record)
        self._stream.write(self._source.encoding.encode(raw))

    def _narrowed(self, record: Record) -> str:
        """The header, and titles and blank rows that are as wide as it, lose their cells too."""
        lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", record.raw)
        fields = next(split_records(lines, self._source.layout.separator)).row
        if fields is None or len(fields) != len(self._source.columns):
            return record.raw
        return self._join(fields) + line_end(record.raw)

    def _join(self, fields: list[str]) -> str:
        if self._dropped:
            fields = [field for index, field in enumerate(fields) if index not in self._dropped]
            if fields and self._source.padded:
                fields[0] = fields[0].removeprefix(" ")
        return self._separator.join(fields)

    def finish(self) -> None:
        pass
