"""JSON and JSONL files, however they hold their rows and whatever their extension says."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import IO, Any

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.classifier import classify_contents
from unprofile.tables.contents import Contents
from unprofile.tables.files import InputFile, utf8
from unprofile.tables.formats import json_syntax as syntax
from unprofile.tables.labels import is_plain, unused
from unprofile.tables.names import is_text_name, match_column, unique_names
from unprofile.tables.nested import NestedSource, carried_out
from unprofile.tables.outline import Outline
from unprofile.tables.paths import KeyAddress, Keys, Paths, as_json, as_text
from unprofile.tables.pieces import Address, Piece, Role
from unprofile.tables.source import (
    Changes,
    NewTable,
    Reading,
    Record,
    Revision,
    Values,
    Writer,
)
from unprofile.text.folding import fold

_KINDS: dict[Any, str] = {dict: "an object", str: "a string", list: "a list"}
_ROW_KEY = "the row's key"
_LONG_ID = re.compile(r"-?\d{6,}")
_REPEAT = re.compile(r" \(\d+\)")
_SCRIPT = re.compile(r"\s*(?:(?:var|let|const) )?[\w.$]{1,200} *=\s*\[\s*[{\]]")
# Meta's exports spell each byte of a UTF-8 character as an escape of its own.
_SPELT_BYTES = re.compile(r"\\\\|(?:\\u00[89a-fA-F][0-9a-fA-F]){2,}")
_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*[,\]]')


class JsonSource(NestedSource):
    """One record a row. A row's `origin` is its key or index, if it has one."""

    def __init__(
        self,
        file: InputFile,
        format: str,
        records: Callable[[], Iterator[Record]],
        row_keys: Iterable[Any] = (),
    ):
        super().__init__(file, format)
        self._records = records
        self._row_keys = [key for key in row_keys if type(key) is str]
        self._spell = partial(syntax.spell, codec=file.codec)

    def pieces(self, record: Record) -> list[Piece]:
        if record.row is not None:
            key, (role, kind) = record.origin, self._role_of_keys
            is_named = type(key) is str and (role is Role.PERSON or not is_plain(key))
            return super().pieces(record) + [Piece(_ROW_KEY, key, role, kind)] * is_named
        if record.origin:
            return self._beside(record)
        comment = syntax.COMMENT.match(record.raw)
        return [Piece((), comment[1], Role.FIELD)] if comment else []

    @cached_property
    def _role_of_keys(self) -> tuple[Role, str]:
        """The rows' keys are judged as a column is."""
        contents = Contents()
        for key in self._row_keys:
            contents.see(key)
        holds = classify_contents({"key": contents})["key"]
        return (Role.PERSON, holds.fact) if holds.identifies else (Role.NAME, "")

    def _beside(self, record: Record) -> list[Piece]:
        """The fields before or after the rows."""
        outline = Outline.of(syntax.DECODER.decode(record.raw.join(record.origin)))
        self.note_losses(outline)
        # One long id for a whole file is that of a chat or an account, and not of a row.
        ids = [
            Piece(place, str(leaf.value), Role.PERSON, "id")
            for place, leaf in outline.leaves.items()
            if leaf.path[-1] == "id" and _LONG_ID.fullmatch(str(leaf.value))
        ]
        pieces = {piece.address: piece for piece in (*outline.pieces(), *ids)}
        return list(pieces.values())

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
        alike = (c for c in self.columns if fold(_REPEAT.sub("", c)) == fold(column))
        return [other for other in alike if other != column]

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        stream.write(self.file.mark)
        is_first, keys = True, set[str]()
        while revision := (yield):
            record, changes = revision
            raw = record.raw
            if record.row is not None:
                key, changes, dropped = self._revised(record, changes, drop, keys)
                if changes or dropped:
                    raw = syntax.splice(raw, record.start, changes, dropped, self._spell)
            elif changes or (record.origin and not record.problem):
                raw = self._revised_frame(record, changes)
            head, rest = raw[: record.start], raw[record.start :]
            if record.row is not None and key is not None:
                old = head[head.index('"') : head.rindex('"') + 1]
                head = head.replace(old, self._spell(key, old))
            if is_first and (record.row is not None or record.problem):
                # If the rows before this one were dropped, the comma that followed them goes too.
                is_first = False
                head = head.replace(",", "", 1) if head.lstrip()[:1] == "," else head
            stream.write(self.file.encode(head + rest))

    def values(self, record: Record, changes: Changes, drop: Sequence[str]) -> Values:
        return super().values(record, {a: t for a, t in changes.items() if a != _ROW_KEY}, drop)

    def _revised(
        self, record: Record, changes: Changes, drop: Sequence[str], taken: set[str]
    ) -> tuple[str | None, dict[Address, str], set[Keys]]:
        """The row's new key, which is none of those `taken`, and then its `revision`."""
        changes = dict(changes)
        if (key := changes.pop(_ROW_KEY, None)) is not None:
            taken.add(key := unused(key, taken, len(taken) + 1))
        return key, *self.revision(record, changes, drop)

    def _revised_frame(self, record: Record, changes: Changes) -> str:
        if not record.origin:
            comment = syntax.COMMENT.match(record.raw)
            assert comment
            return record.raw[: comment.start(1)] + changes[()] + record.raw[comment.end() :]
        text, (before, after) = record.raw.join(record.origin), record.origin
        outline = Outline.of(syntax.DECODER.decode(text))
        changes, emptied = carried_out(outline, changes, self.reading.keep_pictures)
        text = syntax.splice(text, syntax.skip_space(text, 0), changes, emptied, self._spell)
        return text[len(before) : len(text) - len(after)]

    def _observe(self, record: Record) -> None:
        self.top.update(dict.fromkeys(record.row if type(record.row) is dict else ["text"]))
        self.observe(self.outline(record))


class FrameSource(JsonSource):
    """A data frame that is stored by column, or as pandas' `orient="split"` stores it."""

    unit = "row"

    def __init__(self, file: InputFile, format: str, text: str, document: dict[str, Any]) -> None:
        self._text, self._document, self._is_split = text, document, _is_split(document)
        if self._is_split:
            header = unique_names(map(as_text, document["columns"]))
            self._slots: list[Any] = list(range(len(document["data"])))
            index = document.get("index")
            self._index = dict(enumerate(index if type(index) is list else ()))
        else:
            header, first = list(document), next(iter(document.values()))
            self._slots = list(first if type(first) is dict else range(len(first)))
            self._index = {slot: slot for slot in self._slots}
        self._numbers = {name: number for number, name in enumerate(header)}
        super().__init__(file, format, self._rows, self._index.values())

    def _cell(self, name: Any, slot: Any) -> Keys:
        return ("data", slot, self._numbers[name]) if self._is_split else (name, slot)

    def _rows(self) -> Iterator[Record]:
        for number, slot in enumerate(self._slots, 1):
            if self._is_split:
                row = dict(zip(self._numbers, self._document["data"][slot], strict=True))
            else:
                row = {name: cells[slot] for name, cells in self._document.items()}
            label = self._index.get(slot)
            # An index of several levels is a list.
            if type(label) is list:
                label = " ".join(level for level in label if type(level) is str)
            yield Record(number, row=row, origin=label)

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        def heading(name: Any) -> Keys:
            return ("columns", self._numbers[name]) if self._is_split else (name,)

        new: dict[Address, str] = {}
        dropped = {heading(name) for name in drop if name in self._numbers}
        unwritten, keys = set(self._slots), set[str]()
        holders = ["data", "index"] if self._is_split else list(self._numbers)
        while revision := (yield):
            record = revision[0]
            unwritten.remove(slot := self._slots[record.line - 1])
            key, changes, gone = self._revised(*revision, drop, keys)
            dropped |= {(*self._cell(name, slot), *rest) for name, *rest in gone}
            for address, text in changes.items():
                name, *rest = address.place if type(address) is KeyAddress else address
                place = (*self._cell(name, slot), *rest)
                if type(address) is KeyAddress and not rest:
                    new[heading(name) if self._is_split else KeyAddress((name,))] = text
                else:
                    new[KeyAddress(place) if type(address) is KeyAddress else place] = text
            if key is not None and self._is_split:
                label = self._index[slot]
                levels = [(n,) for n, level in enumerate(label) if type(level) is str]
                new |= {("index", slot, *n): key for n in (levels if type(label) is list else [()])}
            elif key is not None:
                new |= {KeyAddress((name, slot)): key for name in holders}
        dropped |= {(holder, slot) for holder in holders for slot in unwritten}
        text = syntax.splice(
            self._text, syntax.skip_space(self._text, 0), new, dropped, self._spell
        )
        stream.write(self.file.mark + self.file.encode(text))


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
        if _is_split(value) or _holds_columns(value):
            return FrameSource(file, format, document, value)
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
    if type(columns[0]) is not dict or any(c.keys() != columns[0].keys() for c in columns):
        return False
    is_headed = any(map(is_text_name, document)) and not any(map(is_text_name, columns[0]))
    is_flat = not any(type(cell) is dict for cell in columns[0].values())
    return all(map(str.isdecimal, columns[0])) or (is_headed and is_flat and len(columns) > 1)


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
    row_keys = [member.key for member in syntax.members(text, opening)] if key is None else []
    source = JsonSource(file, format, lambda: syntax.member_records(text, opening), row_keys)
    for name in gone:
        source.paths.add((name,))
    return source
