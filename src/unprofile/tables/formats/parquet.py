"""Parquet files. Columns that aren't rewritten never leave Arrow, so their types are exact."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from itertools import islice
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.files import InputFile
from unprofile.tables.paths import Keys, Number, as_text, edited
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
    writing,
)

_BATCH_ROWS = 2048
_GROUP_ROWS, _GROUP_BYTES = 32_768, 64 * 2**20
# These describe columns. Any other metadata is free text that the user should know of.
_SCHEMA_METADATA = (b"pandas", b"huggingface", b"ARROW:", b"org.apache.spark", b"parquet.avro")
_UNFIT = (pa.ArrowException, OverflowError, UnicodeEncodeError, ValueError, TypeError)


class _Batch(dict[str, list[Any]]):
    """An Arrow batch whose columns become Python lists only when asked for."""

    def __init__(self, arrow: pa.RecordBatch) -> None:
        self.arrow = arrow

    def __missing__(self, name: str) -> list[Any]:
        return self.setdefault(name, _to_python(self.arrow.column(name)))


class ParquetSource(NestedSource):
    unit = "row"

    def __init__(self, file: InputFile, reading: Reading) -> None:
        super().__init__(file, "parquet")
        with self._open() as parquet:
            self.schema, self.metadata = parquet.schema_arrow, parquet.metadata
        self.top = dict.fromkeys(self.schema.names)
        if len(self.top) < len(self.schema):
            raise InputError(f"{file.name} has two columns of one name.", "Rename one.")
        for group in map(self.metadata.row_group, range(self.metadata.num_row_groups)):
            if group.total_byte_size > limits.MAX_ROW_GROUP_BYTES:
                size = limits.in_megabytes(limits.MAX_ROW_GROUP_BYTES)
                cause = f"A row group of {file.name} unpacks to over {size}, which is the limit."
                raise InputError(cause, "Write it with smaller row groups.")
        leaves = [leaf for field in self.schema for leaf in _leaves(field.type, (field.name,))]
        self.set_columns({self.paths.add(keys): n for n, (keys, _) in enumerate(leaves)})
        self._textual = [self.paths.add(keys) for keys, type in leaves if _may_be_text(type)]
        self._branches: dict[str | None, Iterable[str]] = {None: self.top}

    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        with self.file.open_packed() as stream:
            try:
                yield pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            except (pa.ArrowException, OSError):
                cause = f"{self.file.name} is not a Parquet file, or is damaged."
                raise InputError(cause, "Export it again.") from None

    def scan(self) -> Iterator[Record]:
        line = 0
        with self._open() as parquet:
            # Group by group: over a whole file, Arrow's reader holds on to what it has read.
            for group in range(parquet.num_row_groups):
                for arrow in parquet.iter_batches(_BATCH_ROWS, [group], use_threads=False):
                    batch = _Batch(arrow)
                    for index in range(arrow.num_rows):
                        line += 1
                        yield Record(line, row=(batch, index))

    def _observe(self, record: Record) -> None:
        if self.rows <= SAMPLED_ROWS or self.rows % 9973 == 0:
            for column in self._textual:
                for _, text in self.texts(record, column):
                    self._sample(column, text)

    def tree(self, record: Record, column: str | None = None) -> dict[str, Any]:
        if column is not None and column not in self._branches:
            self._branches[column] = [str(p[0]) for p in self.paths.places(self.top, [column], 1)]
        batch, index = record.row
        return {name: batch[name][index] for name in self._branches[column]}

    def leftovers(self) -> list[str]:
        keys = [key for key in self.schema.metadata or {} if not key.startswith(_SCHEMA_METADATA)]
        return [f"metadata {key.decode(errors='replace')!r}" for key in keys]

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        dropped = {keys for column in drop for keys in self.paths[column]}
        schema = pa.schema(_without(self.schema, dropped, ()), self.schema.metadata)
        metadata = self.metadata
        codec = metadata.row_group(0).column(0).compression if metadata.num_row_groups else "SNAPPY"
        stored = [metadata.schema.column(i).physical_type for i in range(metadata.num_columns)]
        settings = {
            "compression": {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}.get(codec, codec),
            "use_deprecated_int96_timestamps": "INT96" in stored,
        }
        with writing(_row_groups(stream, schema, **settings)) as add:
            revision = yield
            while revision:
                batch, kept = revision[0].row[0], {}
                while revision and revision[0].row[0] is batch:
                    kept[revision[0].row[1]] = revision[1]
                    revision = yield
                add([_revised(batch, field, kept) for field in schema])


read = ParquetSource


def write(stream: IO[bytes], table: NewTable) -> Writer[Values]:
    """Each column gets the narrowest type that loses nothing."""
    types = _find_types(table.columns, table.examples)
    schema = pa.schema([(_valid(name), type) for name, type in types.items()])
    with writing(_row_groups(stream, schema)) as add:
        row = yield
        while row is not None:
            rows: list[Values] = []
            while row is not None and len(rows) < _BATCH_ROWS:
                rows.append(row)
                row = yield
            add([_array([row.get(name) for row in rows], type) for name, type in types.items()])


def _row_groups(stream: IO[bytes], schema: pa.Schema, **settings: Any) -> Writer[list[pa.Array]]:
    """Gathers small batches, each a list of columns, into row groups of a useful size."""
    writer, batches = pq.ParquetWriter(stream, schema, **settings), []
    try:
        while (arrays := (yield)) is not None:
            batches.append(pa.RecordBatch.from_arrays(arrays, schema=schema))
            group = pa.Table.from_batches(batches)
            if group.num_rows >= _GROUP_ROWS or group.nbytes >= _GROUP_BYTES:
                writer.write_table(group)
                batches = []
        if batches:
            writer.write_table(group)
        writer.close()
    finally:
        # After a failure, an open writer would try the stream again when it is collected.
        with suppress(OSError, pa.ArrowException):
            writer.close()
        writer.is_open = False


def _revised(batch: _Batch, field: pa.Field, kept: dict[int, Changes]) -> pa.Array:
    """One column of the kept rows of a batch, with their changes."""
    array, name = batch.arrow.column(field.name), field.name
    if array.type != field.type or any(p[0] == name for changes in kept.values() for p in changes):
        cells = [edited(batch[name][i], changes, set(), (name,)) for i, changes in kept.items()]
        return pa.array(cells, field.type)
    return array if len(kept) == len(array) else pa.concat_arrays([array.slice(i, 1) for i in kept])


def _array(cells: list[Any], type: pa.DataType) -> pa.Array:
    if type == pa.string():
        cells = [None if cell is None else _valid(as_text(cell)) for cell in cells]
    return pa.array(_native(cells), type)


def _is_list(type: pa.DataType) -> bool:
    return str(type).startswith(("list<", "large_list<", "fixed_size_list<"))


def _may_be_text(type: pa.DataType) -> bool:
    name = str(type)
    return "string" in name or name in ("binary", "large_binary")


def _leaves(type: pa.DataType, keys: Keys) -> Iterator[tuple[Keys, pa.DataType]]:
    if pa.types.is_struct(type):
        for field in type:
            yield from _leaves(field.type, (*keys, field.name))
    elif _is_list(type):
        yield from _leaves(type.value_type, keys)
    else:
        yield keys, type


def _without(fields: Any, dropped: set[Keys], keys: Keys) -> list[pa.Field]:
    kept = []
    for field in fields:
        place = (*keys, field.name)
        if place not in dropped and (type := _pruned(field.type, dropped, place)) is not None:
            kept.append(field.with_type(type))
    return kept


def _pruned(type: pa.DataType, dropped: set[Keys], keys: Keys) -> pa.DataType | None:
    """None if nothing is left: Parquet can't store a struct without fields."""
    if not any(place[: len(keys)] == keys for place in dropped):
        return type
    if pa.types.is_struct(type):
        return pa.struct(fields) if (fields := _without(type, dropped, keys)) else None
    if not _is_list(type):
        return type
    inner = _pruned(type.value_type, dropped, keys)
    return None if inner is None else pa.list_(type.value_field.with_type(inner))


def _to_python(array: pa.Array) -> list[Any]:
    if pa.types.is_binary(array.type) or pa.types.is_large_binary(array.type):
        # Older writers store text without saying that it is.
        with suppress(pa.ArrowInvalid):
            array = array.cast(pa.large_string())
    if "map<" in str(array.type):
        return array.to_pylist(maps_as_pydicts="lossy")
    try:
        return array.to_pylist()
    except (ValueError, OverflowError):
        # Nanoseconds, and years past 9999, don't fit Python's datetime.
        return array.cast(pa.string()).to_pylist()


def _find_types(columns: Sequence[str], rows: Iterable[Values]) -> dict[str, pa.DataType]:
    """A column that no one type holds exactly is written as text."""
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
    return {name: pa.string() if t in (None, pa.null()) else t for name, t in types.items()}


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
