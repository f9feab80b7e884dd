"""Parquet files. Columns that aren't rewritten never leave Arrow, so their types are exact."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.files import InputFile
from unprofile.tables.paths import Keys, Paths, as_text, edited
from unprofile.tables.source import (
    SAMPLED_ROWS,
    Address,
    Changes,
    Record,
    Source,
    Writer,
    require_few_columns,
)

_BATCH_ROWS = 2048
_GROUP_ROWS, _GROUP_BYTES = 32_768, 64 * 2**20
# These describe columns. Any other metadata is free text that the user should know of.
_SCHEMA_METADATA = (b"pandas", b"huggingface", b"ARROW:", b"org.apache.spark", b"parquet.avro")


class _Batch:
    """An Arrow batch whose columns become Python lists only when asked for."""

    def __init__(self, arrow: pa.RecordBatch) -> None:
        self.arrow = arrow
        self._lists: dict[str, list[Any]] = {}

    def __getitem__(self, name: str) -> list[Any]:
        if name not in self._lists:
            self._lists[name] = _to_python(self.arrow.column(name))
        return self._lists[name]


class ParquetSource(Source):
    format, unit, is_nested = "parquet", "row", True

    def __init__(self, file: InputFile) -> None:
        super().__init__(file)
        with self._open() as parquet:
            self.schema, self.metadata = parquet.schema_arrow, parquet.metadata
        if len(set(self.schema.names)) < len(self.schema.names):
            raise InputError(f"{file.name} has two columns of one name. Rename one.")
        require_few_columns(len(self.schema), file)
        for group in map(self.metadata.row_group, range(self.metadata.num_row_groups)):
            if group.total_byte_size > limits.MAX_ROW_GROUP_BYTES:
                raise InputError(
                    f"A row group of {file.name} unpacks to over "
                    f"{limits.in_megabytes(limits.MAX_ROW_GROUP_BYTES)}, which is the limit. "
                    "Write it with smaller row groups."
                )
        self.paths = Paths()
        leaves = [leaf for field in self.schema for leaf in _leaves(field.type, (field.name,))]
        self.columns = [self.paths.add(keys) for keys, _ in leaves]
        self._textual = [self.paths.add(keys) for keys, type in leaves if _may_be_text(type)]
        self._tops: dict[str, list[str]] = {}

    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        with self.file.open_packed() as stream:
            try:
                yield pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            except (pa.ArrowException, OSError):
                raise InputError(
                    f"{self.file.name} is not a Parquet file, or is damaged. Export it again."
                ) from None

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

    def match(self, name: str) -> str | None:
        return self.paths.match(name)

    def _walk(self, record: Record, column: str) -> list[tuple[Keys, Any]]:
        if column not in self._tops:
            starts = self.paths.ends(dict.fromkeys(self.schema.names), [column], depth=1)
            self._tops[column] = [str(place[0]) for place in starts]
        batch, index = record.row
        return self.paths.walk({name: batch[name][index] for name in self._tops[column]}, column)

    def texts(self, record: Record, column: str) -> list[tuple[Address, str]]:
        return [leaf for leaf in self._walk(record, column) if type(leaf[1]) is str]

    def cell(self, record: Record, column: str) -> str:
        values = (value for _, value in self._walk(record, column))
        # Pandas writes a missing number as NaN.
        return "\n".join(as_text(value) for value in values if value == value)

    def top_columns(self, drop: Sequence[str]) -> list[str]:
        return [name for name in self.schema.names if name not in drop]

    def values(self, record: Record, changes: Changes, drop: Sequence[str]) -> dict[str, Any]:
        batch, index = record.row
        row = {name: batch[name][index] for name in self.top_columns(drop)}
        return edited(row, changes, self.paths.ends(row, drop))

    def leftovers(self) -> list[str]:
        keys = [key for key in self.schema.metadata or {} if not key.startswith(_SCHEMA_METADATA)]
        return [f"metadata {key.decode(errors='replace')!r}" for key in keys]

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer:
        return _ParquetWriter(self, stream, drop)


class _ParquetWriter(Writer):
    def __init__(self, source: ParquetSource, stream: IO[bytes], drop: Sequence[str]) -> None:
        dropped = {keys for column in drop for keys in source.paths[column]}
        fields = _without(source.schema, dropped, ())
        self._schema = pa.schema(fields, source.schema.metadata)
        metadata = source.metadata
        codec = metadata.row_group(0).column(0).compression if metadata.num_row_groups else "SNAPPY"
        stored = [metadata.schema.column(i).physical_type for i in range(metadata.num_columns)]
        self._groups = RowGroups(
            stream,
            self._schema,
            compression={"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}.get(codec, codec),
            use_deprecated_int96_timestamps="INT96" in stored,
        )
        self._batch: _Batch | None = None
        self._kept: list[int] = []
        self._changes: dict[str, dict[int, dict[Keys, str]]] = {}

    def write(self, record: Record, changes: Changes) -> None:
        batch, index = record.row
        if batch is not self._batch:
            self._flush()
            self._batch = batch
        self._kept.append(index)
        for place, text in changes.items():
            self._changes.setdefault(place[0], {}).setdefault(index, {})[place] = text

    def _flush(self) -> None:
        if (batch := self._batch) is None:
            return
        arrays = []
        for field in self._schema:
            array = batch.arrow.column(field.name)
            if (changes := self._changes.get(field.name, {})) or array.type != field.type:
                cells = batch[field.name]
                kept = [
                    edited(cells[i], changes.get(i, {}), set(), (field.name,)) for i in self._kept
                ]
                array = pa.array(kept, field.type)
            elif len(self._kept) < len(array):
                array = pa.concat_arrays([array.slice(index, 1) for index in self._kept])
            arrays.append(array)
        self._groups.add(pa.RecordBatch.from_arrays(arrays, schema=self._schema))
        self._kept, self._changes = [], {}

    def finish(self) -> None:
        self._flush()
        self._groups.finish()

    def abandon(self) -> None:
        self._groups.abandon()


class RowGroups:
    """Gathers small batches into row groups of a useful size."""

    def __init__(self, stream: IO[bytes], schema: pa.Schema, **settings: Any) -> None:
        self._writer = pq.ParquetWriter(stream, schema, **settings)
        self._batches: list[pa.RecordBatch] = []

    def add(self, batch: pa.RecordBatch) -> None:
        self._batches.append(batch)
        rows = sum(batch.num_rows for batch in self._batches)
        if rows >= _GROUP_ROWS or sum(batch.nbytes for batch in self._batches) >= _GROUP_BYTES:
            self._flush()

    def _flush(self) -> None:
        if self._batches:
            self._writer.write_table(pa.Table.from_batches(self._batches))
        self._batches = []

    def finish(self) -> None:
        self._flush()
        self._writer.close()

    def abandon(self) -> None:
        with suppress(OSError, pa.ArrowException):
            self._writer.close()
        self._writer.is_open = False


def _is_list(type: pa.DataType) -> bool:
    return (
        pa.types.is_list(type) or pa.types.is_large_list(type) or pa.types.is_fixed_size_list(type)
    )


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
