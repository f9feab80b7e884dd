"""JSON and JSONL files, however they hold their rows and whatever their extension says."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Any

from unprofile.errors import InputError, Setting
from unprofile.tables import limits
from unprofile.tables.contents import as_sentence
from unprofile.tables.files import InputFile, utf8
from unprofile.tables.formats import json_syntax as syntax
from unprofile.tables.names import is_text_name, listing, match_column, unique_names
from unprofile.tables.paths import Keys, Paths, as_json, as_text
from unprofile.tables.pieces import Piece
from unprofile.tables.source import (
    SAMPLED_ROWS,
    Changes,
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
_SCRIPT = re.compile(r"\s*(?:(?:var|let|const) )?[\w.$]{1,200} *=\s*\[\s*[{\]]")
# Meta's exports spell each byte of a UTF-8 character as an escape of its own.
_SPELT_BYTES = re.compile(r"\\\\|(?:\\u00[89a-fA-F][0-9a-fA-F]){2,}")
_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*[,\]]')


class JsonSource(NestedSource):
    """One record a row."""

    def __init__(self, file: InputFile, format: str, records: Callable[[], Iterator[Record]]):
        super().__init__(file, format)
        self._records = records
        self._names: dict[Keys, str] = {}
        self._flat_shapes: set[tuple[str, ...]] = set()

    def pieces(self, record: Record) -> list[Piece]:
        return []

    def left_out(self) -> list[str]:
        return []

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

    def _write_whole(self, stream: IO[bytes], text: str, new: Changes, dropped: set[Keys]) -> None:
        text = syntax.splice(text, syntax.skip_space(text, 0), new, dropped, self._spell)
        stream.write(self.file.mark + self.file.encode(text))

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
                    for key, value in row.items():
                        if type(value) is str and key in self.samples:
                            self.contents[key].see(value)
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
            if keys in self._names and len(value) > 3 and type(value[0]) is str:
                self.contents[self._names[keys]].see(as_sentence(value))
        else:
            # Objects keyed by id would add columns without end; their parents stay addressable.
            if keys not in self._names and len(self._names) < limits.MAX_COLUMNS:
                self._names[keys] = name = self.paths.add(keys)
                if name not in self.samples:
                    self.samples[name] = []
                    self.columns.append(name)
            if isinstance(value, str) and keys in self._names:
                self.contents[self._names[keys]].see(value)
                if type(value) is str:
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
        self._write_whole(stream, self._text, new, dropped)


class SplitSource(JsonSource):
    """pandas' `orient="split"`: the names in `columns`, and rows without names in `data`."""

    unit = "row"

    def __init__(self, file: InputFile, format: str, text: str, document: dict[str, Any]) -> None:
        super().__init__(file, format, self._rows)
        self._text, self._document = text, document
        self._header = unique_names(map(as_text, document["columns"]))
        self._count = len(document["data"])
        if any(type(label) is str for label in document.get("index", ())):
            self.note(f"The index of {file.name} holds strings, which are not rewritten.")

    def _rows(self) -> Iterator[Record]:
        for number, cells in enumerate(self._document["data"], 1):
            yield Record(number, row=dict(zip(self._header, cells, strict=True)))

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        places = {name: index for index, name in enumerate(self._header)}
        new: dict[Keys, str] = {}
        dropped: set[Keys] = {("columns", places[name]) for name in drop if name in places}
        unwritten = set(range(self._count))
        while revision := (yield):
            record, changes = revision
            unwritten.remove(row := record.line - 1)
            new |= {("data", row, places[p[0]], *p[1:]): text for p, text in changes.items()}
            for name, *within in self.paths.places(record.row, drop):
                dropped.add(("data", row, places[str(name)], *within))
        dropped |= {(field, row) for field in ("data", "index") for row in unwritten}
        self._write_whole(stream, self._text, new, dropped)


def read(file: InputFile, reading: Reading) -> JsonSource:
    format = reading.format or "json"

    def stream(in_array: bool) -> Iterator[Record]:
        with file.open_text() as text:
            yield from syntax.stream_records(text, file.name, in_array)

    with file.open_text() as text:
        head = text.read(2**18).lstrip()
    if _SCRIPT.match(head):
        return JsonSource(file, "js", lambda: stream(in_array=True))
    if format == "js":
        cause = f"{file.name} is a script, and not a list of records such as Twitter's tweets.js."
        raise InputError(cause, "Save the records as JSON.")
    first_line, _, rest = head.replace("\r", "\n").partition("\n")
    is_by_line = _is_json(first_line.rstrip(" ,")) and rest.strip()
    if head.startswith("[") and not is_by_line:
        return JsonSource(file, format, lambda: stream(in_array=True))
    if is_by_line or not head.startswith("{") or (format == "jsonl" and first_line.strip() != "{"):
        return JsonSource(file, format, lambda: syntax.line_records(file))

    document = _read_whole(file)
    if '"sender_name"' in document and '"participants"' in document:
        document = _SPELT_BYTES.sub(_respelt, document)
    start = syntax.skip_space(document, 0)
    syntax.require_shallow(document, 1, file.name)
    try:
        value, end = syntax.DECODER.raw_decode(document, start)
    except json.JSONDecodeError as error:
        raise syntax.invalid(error, error.lineno, file.name) from None
    if not document[end:].strip():
        if _is_split(value):
            return SplitSource(file, format, document, value)
        if _holds_columns(value):
            return ColumnarSource(file, format, document, value)
        if (found := _rows_within(value, reading)) is not None:
            return _wrapped(file, format, document, *found, reading)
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
    if _SCRIPT.match(head):
        return "js"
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


def _respelt(escapes: re.Match[str]) -> str:
    try:
        return json.dumps(json.loads(f'"{escapes[0]}"').encode("latin-1").decode())[1:-1]
    except UnicodeDecodeError:
        return escapes[0]


def _is_split(document: dict[str, Any]) -> bool:
    columns, rows = document.get("columns"), document.get("data")
    if type(columns) is not list or type(rows) is not list:
        return False
    is_even = all(type(row) is list and len(row) == len(columns) for row in rows)
    return is_even and document.keys() <= {"columns", "index", "data"}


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


def _rows_within(value: dict[str, Any], reading: Reading) -> tuple[str | None, list[str]] | None:
    """The key of the rows in `{"data": [...]}` or `{"id1": {...}, ...}`, and the other keys."""
    tops = Paths()
    for key in value:
        tops.add((key,))
    paths = [*reading.expected, *(name for name in reading.dropped if re.search(r"[.\[]", name))]
    if any(tops.match(name.replace("[", ".").split(".")[0]) for name in paths):
        return None
    if any(is_text_name(key) and type(item) is str for key, item in value.items()):
        return None
    items = list(value.values())
    if len(items) > 1 and all(type(item) is dict and item.keys() & items[0] for item in items):
        return None, []
    lists = [k for k, item in value.items() if type(item) is list and dict in map(type, item[:1])]
    if "participants" in lists and "messages" in lists:
        lists = ["messages"]
    if len(lists) != 1:
        return None
    return lists[0], [key for key in value if key != lists[0]]


def _wrapped(
    file: InputFile, format: str, text: str, key: str | None, others: list[str], reading: Reading
) -> JsonSource:
    """The rows under `key`, or else the document's members. Fields beside them can be dropped."""
    opening = syntax.skip_space(text, 0)
    names = [part for name in reading.dropped for part in (name, *name.split(","))]
    gone = [found for name in names if (found := match_column(name, others))]
    if gone:
        text = syntax.splice(text, opening, {}, {(name,) for name in gone}, lambda new, old: new)
    if key is not None:
        opening = next(m for m in syntax.members(text, opening) if m.key == key).value_start
    source = JsonSource(file, format, lambda: syntax.member_records(text, opening))
    for name in gone:
        source.paths.add((name,))
    if kept := [name for name in others if name not in gone]:
        fact = f"{file.name} has fields beside its rows, which are not rewritten: {listing(kept)}."
        source.note(fact, "Remove them with {}.", Setting("drop"))
    return source
