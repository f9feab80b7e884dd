"""Write rows from another format as Parquet, with the narrowest types that lose nothing."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import islice
from typing import IO, Any

import pyarrow as pa

from unprofile.tables.convert import Row, RowWriter
from unprofile.tables.parquet import RowGroups
from unprofile.tables.paths import Number, as_text

_BATCH_ROWS = 2048
_UNFIT = (pa.ArrowException, OverflowError, UnicodeEncodeError, ValueError, TypeError)


class ParquetRows(RowWriter):
    def __init__(self, stream: IO[bytes], columns: Sequence[str], all_rows: Iterable[Row]) -> None:
        types = _find_types(columns, all_rows)
        self._schema = pa.schema([(_valid(name), types[name] or pa.string()) for name in columns])
        self._types = types
        self._groups = RowGroups(stream, self._schema)
        self._rows: list[Row] = []

    def write(self, row: Row) -> None:
        self._rows.append(row)
        if len(self._rows) >= _BATCH_ROWS:
            self._flush()

    def _flush(self) -> None:
        arrays = []
        for column, type in self._types.items():
            cells = [row.get(column) for row in self._rows]
            if type is None or type == pa.string():
                cells = [None if cell is None else _valid(as_text(cell)) for cell in cells]
            arrays.append(pa.array(_native(cells), type or pa.string()))
        self._groups.add(pa.RecordBatch.from_arrays(arrays, schema=self._schema))
        self._rows = []

    def finish(self) -> None:
        if self._rows:
            self._flush()
        self._groups.finish()

    def abandon(self) -> None:
        self._groups.abandon()


def _find_types(columns: Sequence[str], rows: Iterable[Row]) -> dict[str, pa.DataType | None]:
    """None for a column that no one type holds exactly. It is written as text."""
    types: dict[str, pa.DataType | None] = dict.fromkeys(columns, pa.null())
    has_long_integers = set()
    rows = iter(rows)
    while batch := list(islice(rows, _BATCH_ROWS)):
        for column, known in types.items():
            if known is None:
                continue
            try:
                cells = _native([row.get(column) for row in batch])
                types[column] = _widened(known, cells)
            except _UNFIT:
                types[column] = None
                continue
            if any(type(cell) is int and abs(cell) > 2**53 for cell in cells):
                has_long_integers.add(column)
            if column in has_long_integers and types[column] == pa.float64():
                types[column] = None
    return {name: None if type == pa.null() else type for name, type in types.items()}


def _widened(known: pa.DataType, cells: list[Any]) -> pa.DataType | None:
    kinds = {type(cell) for cell in cells if cell is not None}
    # Arrow would take True for 1.0, and a time of day for its date.
    if len(kinds) > 1 and kinds != {int, float}:
        return None
    schemas = [pa.schema([("cell", type)]) for type in (known, pa.array(cells).type)]
    unified = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    return None if "struct<>" in str(unified) else unified


def _native(value: Any) -> Any:
    if isinstance(value, Number):
        if value.lstrip("-").isdecimal():
            return int(value)
        number = float(value)
        if number == number and Decimal(repr(number)) != Decimal(value):
            raise ValueError("a float would lose digits")
        return number
    if isinstance(value, dict):
        return {key: _native(item) for key, item in value.items()}
    return [_native(item) for item in value] if isinstance(value, list) else value


def _valid(text: str) -> str:
    """Parquet is strictly UTF-8, and JSON may hold half of a surrogate pair."""
    return text.encode(errors="replace").decode()
