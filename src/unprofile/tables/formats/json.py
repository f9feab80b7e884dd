"""JSON and JSONL files, however they hold their rows and whatever their extension says."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Any

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.files import InputFile, utf8
from unprofile.tables.formats import json_syntax as syntax
from unprofile.tables.names import is_text_name, listing
from unprofile.tables.paths import Keys, Paths, as_json
from unprofile.tables.source import (
    SAMPLED_ROWS,
    NestedSource,
    NewTable,
    Reading,
    Record,
    Revision,
    Values,
    Writer,
)
from unprofile.text.folding import fold

_KINDS: dict[Any, str] = {dict: "an object", str: "a string", list: "a list"}
_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*[,\]]')


class JsonSource(NestedSource):
    """One record a row."""

    def __init__(self, file: InputFile, format: str, records: Callable[[], Iterator[Record]]):
        super().__init__(file, format)
        self._records = records
        self._names: dict[Keys, str] = {}
        self._flat_shapes: set[tuple[str, ...]] = set()

    def scan(self) -> Iterator[Record]:
        kind = None
        for record in self._records():
            if record.row is not None:
                record.problem = self.file.fault(record.raw)
                # No column would cover a bare string among objects.
                if record.row and type(record.row) is not (kind := kind or type(record.row)):
                    record.problem = f"it is not {_KINDS[kind]}, as the first record is"
                if record.problem:
                    record.row = None
            yield record

    def match(self, name: str) -> str | None:
        return self.paths.match(name) if self.rows else name

    def twins(self, column: str) -> list[str]:
        return [other for other in self.columns if other != column and fold(other) == fold(column)]

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        stream.write(self.file.mark)
        is_first = True
        while revision := (yield):
            record, changes = revision
            raw = record.raw
            dropped = self.paths.places(record.row, drop) if drop and record.row else set()
            if changes or dropped:
                raw = syntax.splice(raw, record.start, changes, dropped, self._spell)
            if is_first and (record.row is not None or record.problem):
                # If the rows before this one were dropped, the comma that followed them goes too.
                is_first = False
                raw = raw.replace(",", "", 1) if raw[: record.start].lstrip()[:1] == "," else raw
            stream.write(self.file.encode(raw))

    def _spell(self, text: str, old: str) -> str:
        fits = text.encode(self.file.codec, "ignore").decode(self.file.codec) == text
        return json.dumps(text, ensure_ascii=(old.isascii() and "\\u" in old) or not fits)

    def _observe(self, record: Record) -> None:
        row = record.row
        if type(row) is dict:
            shape = tuple(row)
            is_flat = {dict, list}.isdisjoint(map(type, row.values()))
            if is_flat and shape in self._flat_shapes:
                if self.rows > SAMPLED_ROWS and self.rows % 97:
                    return
            elif is_flat and len(self._flat_shapes) < 1000:
                self._flat_shapes.add(shape)
        self.top.update(dict.fromkeys(row if type(row) is dict else ["text"]))
        self._discover(row, ())

    def _discover(self, value: Any, keys: Keys) -> None:
        if type(value) is dict and (value or not keys):
            for key, item in value.items():
                self._discover(item, (*keys, key))
        elif type(value) is list and value:
            for item in value:
                self._discover(item, keys)
        else:
            # Objects keyed by id would add columns without end; their parents stay addressable.
            if keys not in self._names and len(self._names) < limits.MAX_COLUMNS:
                self._names[keys] = name = self.paths.add(keys)
                if name not in self.samples:
                    self.samples[name] = []
                    self.columns.append(name)
            if type(value) is str and keys in self._names:
                self._sample(self._names[keys], value)


class ColumnarSource(JsonSource):
    """Stored by column: `{"text": [...], ...}`, or pandas' default `{"text": {"0": ...}, ...}`."""

    unit = "row"

    def __init__(self, file: InputFile, format: str, text: str, document: dict[str, Any]) -> None:
        super().__init__(file, format, self._rows)
        self._text, self._document = text, document
        first = next(iter(document.values()))
        self._index: list[str | int] = list(first if type(first) is dict else range(len(first)))

    def _rows(self) -> Iterator[Record]:
        for number, key in enumerate(self._index, 1):
            yield Record(number, row={name: cells[key] for name, cells in self._document.items()})

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        new: dict[Keys, str] = {}
        dropped: set[Keys] = {(name,) for name in drop if name in self._document}
        unwritten = set(self._index)
        while revision := (yield):
            record, changes = revision
            unwritten.remove(key := self._index[record.line - 1])
            new |= {(place[0], key, *place[1:]): text for place, text in changes.items()}
            dropped |= {(p[0], key, *p[1:]) for p in self.paths.places(record.row, drop)}
        dropped |= {(column, key) for column in self._document for key in unwritten}
        start = syntax.skip_space(self._text, 0)
        text = syntax.splice(self._text, start, new, dropped, self._spell)
        stream.write(self.file.mark + self.file.encode(text))


def read(file: InputFile, reading: Reading) -> JsonSource:
    format = reading.format or "json"

    def stream(in_array: bool) -> Iterator[Record]:
        with file.open_text() as text:
            yield from syntax.stream_records(text, file.name, in_array)

    with file.open_text() as text:
        head = text.read(2**18).lstrip()
    first_line, _, rest = head.replace("\r", "\n").partition("\n")
    is_by_line = _is_json(first_line.rstrip(" ,")) and rest.strip()
    if head.startswith("[") and not is_by_line:
        return JsonSource(file, format, lambda: stream(in_array=True))
    if is_by_line or not head.startswith("{") or (format == "jsonl" and first_line.strip() != "{"):
        return JsonSource(file, format, lambda: syntax.line_records(file))

    document = _read_whole(file)
    start = syntax.skip_space(document, 0)
    syntax.require_shallow(document, 1, file.name)
    try:
        value, end = syntax.DECODER.raw_decode(document, start)
    except json.JSONDecodeError as error:
        raise syntax.invalid(error, error.lineno, file.name) from None
    if not document[end:].strip():
        if _holds_columns(value):
            return ColumnarSource(file, format, document, value)
        if (found := _rows_within(document, start, value, reading)) is not None:
            opening, others = found
            source = JsonSource(file, format, lambda: syntax.member_records(document, opening))
            if others:
                fact = f"{file.name} has fields beside its rows, which are not rewritten"
                source.note(f"{fact}: {listing(others)}.")
            return source
    return JsonSource(file, format, lambda: stream(in_array=False))


def write(stream: IO[bytes], table: NewTable) -> Writer[Values]:
    is_array, is_empty = table.format == "json", True
    while (row := (yield)) is not None:
        line = as_json(dict(row))
        stream.write(utf8(("[\n  " if is_empty else ",\n  ") + line if is_array else line + "\n"))
        is_empty = False
    if is_array:
        stream.write(b"[]\n" if is_empty else b"\n]\n")


def recognise(head: str, reading: Reading) -> str | None:
    if not _START.match(head):
        return None
    return "json" if head.lstrip().startswith("[") else "jsonl"


def _is_json(line: str) -> bool:
    try:
        syntax.DECODER.decode(line)
    except (json.JSONDecodeError, RecursionError):
        return False
    return True


def _read_whole(file: InputFile) -> str:
    with file.open_text() as stream:
        text = stream.read(limits.MAX_IN_MEMORY_BYTES + 1)
    if len(text) > limits.MAX_IN_MEMORY_BYTES:
        size = limits.in_megabytes(limits.MAX_IN_MEMORY_BYTES)
        cause = f"{file.name} is one JSON object of over {size}, which is the limit."
        raise InputError(cause, "Save its rows as JSONL or as one array.")
    return text


def _holds_columns(document: dict[str, Any]) -> bool:
    columns = list(document.values())
    if not columns or any(type(column) is not type(columns[0]) for column in columns):
        return False
    if type(columns[0]) is list:
        return all(len(c) == len(columns[0]) and dict not in map(type, c) for c in columns)
    return (
        type(columns[0]) is dict
        and all(map(str.isdecimal, columns[0]))
        and all(column.keys() == columns[0].keys() for column in columns)
    )


def _rows_within(
    document: str, start: int, value: dict[str, Any], reading: Reading
) -> tuple[int, list[str]] | None:
    """Where the rows open in `{"data": [...]}` or `{"id1": {...}, ...}`, and the other keys."""
    tops = Paths()
    for key in value:
        tops.add((key,))
    if any(tops.match(name.replace("[", ".").split(".")[0]) for name in reading.expected):
        return None
    if any(is_text_name(key) and type(item) is str for key, item in value.items()):
        return None
    items = list(value.values())
    if len(items) > 1 and all(type(item) is dict and item.keys() & items[0] for item in items):
        return start, []
    lists = [k for k, item in value.items() if type(item) is list and dict in map(type, item[:1])]
    if len(lists) != 1:
        return None
    opening = next(m for m in syntax.members(document, start) if m.key == lists[0])
    return opening.value_start, [key for key in value if key != lists[0]]
