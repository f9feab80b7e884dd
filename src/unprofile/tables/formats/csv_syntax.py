"""Split CSV into fields as they are spelt.

The `csv` module forgets how a field was quoted, and can't go on after an unclosed quote. Keeping
the spelling is what lets every other cell be written back byte for byte.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from unprofile.tables import limits
from unprofile.tables.source import Record

_QUOTED = re.compile(r' *"((?:[^"]++|"")*+)" *')
_BACKSLASHED = re.compile(r' *"((?:[^"\\]++|\\.)*+)" *')
_OPENING = re.compile(r' *"')
_INSIDE = re.compile(r'(?:[^"]++|"")*+')
_CLOSING = re.compile(r'" *')


def split_records(lines: Iterable[str], separator: str | None) -> Iterator[Record]:
    """Records whose `row` is the list of raw fields. Without a separator there is one column."""
    return _Splitter(lines, separator).records()


def split_lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def line_end(raw: str) -> str:
    return "\r\n" if raw.endswith("\r\n") else raw[-1] if raw.endswith(("\n", "\r")) else ""


def unquote(field: str) -> str:
    if '"' not in field:
        return field
    if match := _QUOTED.fullmatch(field):
        return match[1].replace('""', '"')
    if match := _BACKSLASHED.fullmatch(field):
        return re.sub(r'\\(["\\])', r"\1", match[1])
    return field


def spell(text: str, separator: str, like: str = "") -> str:
    """The field for `text`, quoted if it must be or if the field that it replaces was."""
    must_quote = (like and _QUOTED.fullmatch(like)) or _OPENING.match(text)
    # A file that leaves its quotes or, in a single column, its commas bare keeps that habit.
    marks = (mark for mark in (separator, "\n", "\r", '"') if mark in text)
    if must_quote or any(mark not in like or like != unquote(like) for mark in marks):
        return '"' + text.replace('"', '""') + '"'
    return text


class _Splitter:
    def __init__(self, lines: Iterable[str], separator: str | None) -> None:
        self._lines = iter(lines)
        self._returned: deque[str] = deque()
        # No line holds a line break in its middle, so this never matches.
        self._separator = separator or "\n"
        # In a TSV file or a bare list of texts, a quote that doesn't pair up is part of the text.
        self._lenient = separator in ("\t", None)

    def records(self) -> Iterator[Record]:
        number = 1
        while line := self._next_line():
            if '"' not in line:
                yield Record(number, line, line.rstrip("\r\n").split(self._separator))
                number += 1
                continue
            taken = [line]
            fields = self._fields(taken)
            problem = "a quote opens and is never closed" if fields is None else ""
            yield Record(number, "".join(taken), fields, problem)
            number += len(taken)

    def _next_line(self) -> str:
        return self._returned.popleft() if self._returned else next(self._lines, "")

    def _fields(self, taken: list[str]) -> list[str] | None:
        fields, position = [], 0
        line = taken[-1].rstrip("\r\n")
        while position <= len(line):
            end = self._quoted_end(line, position)
            if end is None and self._runs_on(line, position):
                if (found := self._read_on(taken, position)) is not None:
                    fields.append(found[0])
                    line, position = taken[-1].rstrip("\r\n"), found[1] + 1
                    continue
                if not self._lenient:
                    return None
            if end is None:
                end = line.find(self._separator, position)
                end = len(line) if end < 0 else end
            fields.append(line[position:end])
            position = end + 1
        return fields

    def _ends_field(self, line: str, position: int) -> bool:
        return position == len(line) or line[position] == self._separator

    def _quoted_end(self, line: str, position: int) -> int | None:
        if (match := _QUOTED.match(line, position)) is None:
            return None
        if self._ends_field(line, match.end()):
            return match.end()
        match = _BACKSLASHED.match(line, position)
        return match.end() if match and self._ends_field(line, match.end()) else None

    @staticmethod
    def _runs_on(line: str, position: int) -> bool:
        return bool(_OPENING.match(line, position)) and not _QUOTED.match(line, position)

    def _read_on(self, taken: list[str], position: int) -> tuple[str, int] | None:
        """A quoted field that spans lines, and where it ends on the last of them."""
        more, size = [], 0
        while size <= limits.MAX_RECORD_CHARACTERS and (line := self._next_line()):
            more.append(line)
            size += len(line)
            inside = _INSIDE.match(line)
            if inside and (closing := _CLOSING.match(line, inside.end())):
                if not self._ends_field(line.rstrip("\r\n"), closing.end()):
                    break
                field = "".join([taken[-1][position:], *more[:-1], line[: closing.end()]])
                taken += more
                return field, closing.end()
        self._returned.extendleft(reversed(more))
        return None
