"""Find a delimited file's separator and header from its first lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import multimode

from unprofile.errors import InputError, Phrase, Setting
from unprofile.tables.formats.csv_syntax import split_records, unquote
from unprofile.tables.header import count_subheaders, find_header, is_made_of_names, names_text
from unprofile.tables.names import has_letter
from unprofile.tables.source import Reading
from unprofile.text.folding import fold

_SEPARATORS = ",;\t|"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
FENCE = re.compile(r"\s*```\w*\s*")


@dataclass(frozen=True)
class CsvLayout:
    #: None where each line is one cell.
    separator: str | None
    #: The line on which the header starts; 0 without one.
    header_line: int
    header: list[str]
    #: The first rows of data, and how many lines of title stand above the header.
    body: list[list[str]]
    titles: int
    #: A survey's second header row, and the line on which its last one starts.
    subheader: Sequence[str] = ()
    #: Without a header, the last line of the titles.
    last_header_line: int = 0

    @property
    def agreement(self) -> float:
        """The share of rows as wide as the header."""
        widths = [len(row) == len(self.header) for row in self.body]
        return sum(widths) / len(widths) if widths else 1.0


def find_layout(lines: Sequence[str], reading: Reading, usual: str) -> CsvLayout:
    if reading.separator is not None:
        return _layout(lines, _named_separator(reading.separator), reading)
    if lines and (declared := DECLARED.fullmatch(lines[0])):
        return _layout(lines, declared[1], reading)
    present = [mark for mark in _SEPARATORS if any(mark in line for line in lines[:50])]
    layouts = [_layout(lines, separator, reading) for separator in present]
    layouts = [layout for layout in layouts if len(layout.header) > 1]
    single = _layout(lines, None, reading)

    def is_named(layout: CsvLayout) -> bool:
        return names_text(layout.header, reading.expected) and is_made_of_names(layout.header)

    def merit(layout: CsvLayout) -> tuple[bool, bool, int, float, bool]:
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
    if not best.header_line:
        spaced = sum(has_letter(row[0]) and row[1][:1] == " " for row in best.body if row[1:])
        return single if 2 * spaced >= len(best.body) or is_named(single) else best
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


def _layout(lines: Sequence[str], separator: str | None, reading: Reading) -> CsvLayout:
    records = [
        record
        for record in split_records(lines, separator)
        if not FENCE.fullmatch(record.raw) and (record.line > 1 or not DECLARED.match(record.raw))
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
        used = [index for index, row in enumerate(rows) if "".join(row).strip()]
        width = max(multimode(len(rows[index]) for index in used), default=0)
        titles = len(list(takewhile(lambda index: len(rows[index]) < width, used)))
        if reading.header_row == 0:
            width, titles = max(map(len, rows), default=0), 0
        last_line = records[used[titles - 1]].line if titles else 0
        body = [rows[index] for index in used[titles:]]
        return CsvLayout(separator, 0, [""] * width, body, titles, (), last_line)
    last = index + count_subheaders(rows[index], rows[index + 1 : index + 3])
    subheader = rows[index + 1] if last > index else []
    body = [row for row in rows[last + 1 :] if "".join(row).strip()]
    titles = sum(1 for row in rows[:index] if "".join(row).strip())
    first_line, last_line = records[index].line, records[last].line
    return CsvLayout(separator, first_line, rows[index], body, titles, subheader, last_line)
