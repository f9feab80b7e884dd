"""JSON stored by column: `{"text": [...], ...}`, or pandas' default `{"text": {"0": ...}, ...}`."""

from collections.abc import Iterator, Sequence
from typing import IO, Any

from unprofile.tables.encoding import Encoding
from unprofile.tables.files import InputFile
from unprofile.tables.json_records import JsonRecord
from unprofile.tables.json_source import JsonSource
from unprofile.tables.json_syntax import skip_space, splice
from unprofile.tables.paths import Keys
from unprofile.tables.source import Changes, Record, Writer


def holds_columns(document: dict[str, Any]) -> bool:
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


class ColumnarJsonSource(JsonSource):
    unit = "row"

    def __init__(
        self, file: InputFile, encoding: Encoding, format: str, text: str, document: dict[str, Any]
    ) -> None:
        super().__init__(file, encoding, format, self._rows)
        self.text, self.document = text, document
        first = next(iter(document.values()))
        self.index: list[str | int] = list(first if type(first) is dict else range(len(first)))

    def _rows(self) -> Iterator[JsonRecord]:
        for number, key in enumerate(self.index, 1):
            yield JsonRecord(number, row={name: c[key] for name, c in self.document.items()})

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer:
        return _ColumnarWriter(self, stream, drop)


class _ColumnarWriter(Writer):
    def __init__(self, source: ColumnarJsonSource, stream: IO[bytes], drop: Sequence[str]) -> None:
        self._source, self._stream, self._drop = source, stream, drop
        self._changes: dict[Keys, str] = {}
        self._dropped: set[Keys] = {(name,) for name in drop if name in source.document}
        self._unwritten = set(source.index)

    def write(self, record: Record, changes: Changes) -> None:
        key = self._source.index[record.line - 1]
        self._unwritten.remove(key)
        for (column, *within), text in changes.items():
            self._changes[column, key, *within] = text
        for column, *within in self._source.paths.ends(record.row, self._drop):
            self._dropped.add((column, key, *within))

    def finish(self) -> None:
        source = self._source
        self._dropped |= {(column, key) for column in source.document for key in self._unwritten}
        start = skip_space(source.text, 0)
        text = splice(source.text, start, self._changes, self._dropped, source.spell)
        self._stream.write(source.encoding.mark + source.encoding.encode(text))
