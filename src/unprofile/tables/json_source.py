"""JSON and JSONL files with one record a row."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Any

from unprofile.tables import limits
from unprofile.tables.encoding import Encoding
from unprofile.tables.files import InputFile
from unprofile.tables.json_records import JsonRecord
from unprofile.tables.json_syntax import splice
from unprofile.tables.paths import Keys, Paths, as_text, edited
from unprofile.tables.source import SAMPLED_ROWS, Address, Changes, Record, Source, Writer
from unprofile.text.folding import fold

_KINDS: dict[Any, str] = {dict: "an object", str: "a string", list: "a list"}


class JsonSource(Source):
    is_nested = True

    def __init__(
        self,
        file: InputFile,
        encoding: Encoding,
        format: str,
        records: Callable[[], Iterator[JsonRecord]],
    ) -> None:
        super().__init__(file)
        self.format, self.encoding, self._records = format, encoding, records
        self.paths = Paths()
        self._names: dict[Keys, str] = {}
        self._top: dict[str, None] = {}
        self._flat_shapes: set[tuple[str, ...]] = set()

    def scan(self) -> Iterator[Record]:
        kind = None
        for record in self._records():
            if record.row is not None:
                record.problem = self.encoding.fault(record.raw)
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

    def texts(self, record: Record, column: str) -> list[tuple[Address, str]]:
        row = record.row
        if type(row) is dict and type(text := row.get(column)) is str and "." not in column:
            return [((column,), text)]
        return [leaf for leaf in self.paths.walk(row, column) if type(leaf[1]) is str]

    def cell(self, record: Record, column: str) -> str:
        return "\n".join(as_text(value) for _, value in self.paths.walk(record.row, column))

    def top_columns(self, drop: Sequence[str]) -> list[str]:
        return [column for column in self._top if column not in drop]

    def values(self, record: Record, changes: Changes, drop: Sequence[str]) -> dict[str, Any]:
        row = edited(record.row, changes, self.paths.ends(record.row, drop))
        return row if isinstance(row, dict) else {"text": row}

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer:
        return _JsonWriter(self, stream, drop)

    def spell(self, text: str, old: str) -> str:
        escaped = (old.isascii() and "\\u" in old) or not self.encoding.holds(text)
        return json.dumps(text, ensure_ascii=escaped)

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
        self._top.update(dict.fromkeys(row if type(row) is dict else ["text"]))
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


class _JsonWriter(Writer):
    def __init__(self, source: JsonSource, stream: IO[bytes], drop: Sequence[str]) -> None:
        self._source, self._stream, self._drop = source, stream, drop
        self._is_first = True
        stream.write(source.encoding.mark)

    def write(self, record: Record, changes: Changes) -> None:
        assert isinstance(record, JsonRecord)
        raw = record.raw
        if record.row is not None:
            dropped = self._source.paths.ends(record.row, self._drop) if self._drop else set()
            if changes or dropped:
                raw = splice(raw, record.start, changes, dropped, self._source.spell)
        if self._is_first and (record.row is not None or record.problem):
            # If the rows before this one were dropped, the comma that followed them goes too.
            self._is_first = False
            raw = raw.replace(",", "", 1) if raw[: record.start].lstrip()[:1] == "," else raw
        self._stream.write(self._source.encoding.encode(raw))

    def finish(self) -> None:
        pass
