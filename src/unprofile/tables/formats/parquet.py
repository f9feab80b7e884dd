"""Parquet files. Columns that aren't rewritten never leave Arrow, so their types are exact."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.files import InputFile
from unprofile.tables.formats.arrow_types import (
    array_of,
    exact_cells,
    find_types,
    fitted,
    leaves,
    may_be_text,
    rebuilt,
    to_python,
    valid,
)
from unprofile.tables.formats.parquet_metadata import known_metadata, with_known_metadata
from unprofile.tables.labels import is_plain, names_token_ids
from unprofile.tables.names import is_text_name
from unprofile.tables.nested import NestedSource
from unprofile.tables.outline import Outline
from unprofile.tables.paths import KeyAddress, Keys, edited
from unprofile.tables.pieces import Address, Piece
from unprofile.tables.source import (
    SAMPLED_ROWS,
    Changes,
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
# Arrow reads three variants of LZ4, under several names, and writes one.
_CODECS = {"UNCOMPRESSED": "NONE"} | {name: name for name in ("SNAPPY", "GZIP", "BROTLI", "ZSTD")}
_SCALE_LEVELS = 32


class _Batch(dict[str, list[Any]]):
    """An Arrow batch whose columns become Python lists only when asked for."""

    def __init__(self, arrow: pa.RecordBatch, undeclared: Collection[str]) -> None:
        self.arrow, self._undeclared = arrow, undeclared

    def __missing__(self, name: str) -> list[Any]:
        return self.setdefault(name, to_python(self.arrow.column(name), name in self._undeclared))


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
        found = [leaf for field in self.schema for leaf in leaves(field.type, (field.name,))]
        self.set_columns({self.paths.add(keys): n for n, (keys, _) in enumerate(found)})
        for keys, _ in found:
            self.add_path(keys, is_declared=True)
        self._field_names = {key for keys, _ in found for key in keys}
        #: The top-level fields that can hold words, or stand for them.
        self._worded = dict.fromkeys(
            str(keys[0])
            for keys, type in found
            if may_be_text(type) or names_token_ids(str(keys[-1])) or keys[-1] == "labels"
        )
        self._branches: dict[str | None, Iterable[str]] = {None: self.top}
        binary = {self.paths.add(k): str(k[0]) for k, type in found if "binary" in str(type)}
        #: The columns that store text as bytes, with their top-level fields.
        self._undeclared = {c: top for c, top in binary.items() if self._is_text(c, top, reading)}
        dropped = set(map(self.match, reading.dropped))
        self._checked = [c for c, top in self._undeclared.items() if not {c, top} & dropped]

    def _is_text(self, column: str, top: str, reading: Reading) -> bool:
        if is_text_name(column) or {column, top} & set(map(self.match, reading.expected)):
            return True
        with self._open() as parquet:
            for arrow in islice(parquet.iter_batches(SAMPLED_ROWS, columns=[top]), 1):
                rows = [{top: cell} for cell in to_python(arrow.column(0), True)]
                cells = [cell for row in rows for _, cell in self.paths.walk(row, column) if cell]
                return (
                    2 * sum(type(cell) is str and " " in cell for cell in cells) >= len(cells) > 0
                )
        return False

    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        with self.file.open_packed() as stream:
            try:
                yield pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            except (pa.ArrowException, OSError):
                cause = f"{self.file.name} is not a Parquet file, or is damaged."
                raise InputError(cause, "Export it again.") from None

    def pieces(self, record: Record) -> list[Piece]:
        # The names of fields are in the schema, which has `new_names`. A map's keys are not.
        pieces = super().pieces(record)
        return [
            p
            for p in pieces
            if type(p.address) is not KeyAddress or p.text not in self._field_names
        ]

    def left_out(self) -> list[str]:
        noted: list[pa.Field] = []
        rebuilt(self.schema, lambda field, _: noted.append(field))
        is_lacking = self._known_metadata.keys() != (self.schema.metadata or {}).keys() or any(
            (field.metadata or {}) != (with_known_metadata(field).metadata or {}) for field in noted
        )
        return super().left_out() + ["the file's own metadata"] * is_lacking

    @cached_property
    def _known_metadata(self) -> dict[bytes, bytes]:
        # It would repeat a column's name that is hidden.
        return {} if self.new_names else known_metadata(self.schema, self._field_names)

    def scan(self) -> Iterator[Record]:
        line = 0
        with self._open() as parquet:
            # Group by group: over a whole file, Arrow's reader holds on to what it has read.
            for group in range(parquet.num_row_groups):
                for arrow in parquet.iter_batches(_BATCH_ROWS, [group], use_threads=False):
                    batch = _Batch(arrow, set(self._undeclared.values()))
                    for index in range(arrow.num_rows):
                        line += 1
                        yield self._record(line, (batch, index))

    def _record(self, line: int, place: tuple[_Batch, int]) -> Record:
        record = Record(line, row=place, origin=place)
        for column in self._checked:
            if any(type(v) is bytes for _, v in self.paths.walk(self.tree(record, column), column)):
                return Record(line, problem=f"its {column!r} is not UTF-8", origin=place)
        return record

    def _observe(self, record: Record) -> None:
        is_sampled = self.rows <= SAMPLED_ROWS or self.rows % 9973 == 0
        self.observe(Outline.of(self.tree(record)) if is_sampled else self.outline(record))

    def outlined(self, record: Record) -> dict[str, Any]:
        batch, index = record.row
        return {name: batch[name][index] for name in self._worded}

    def tree(self, record: Record, column: str | None = None) -> dict[str, Any]:
        if column is not None and column not in self._branches:
            self._branches[column] = [str(p[0]) for p in self.paths.places(self.top, [column], 1)]
        batch, index = record.row
        return {name: batch[name][index] for name in self._branches[column]}

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        dropped = {keys for column in drop for keys in self.paths[column]}
        replaced = [
            c
            for c, holds in (self.holds or {}).items()
            if holds.identifies or (holds.fact and "." in c)
        ]
        nullable = {keys for column in replaced for keys in self.paths[column]}

        def kept(field: pa.Field, place: Keys) -> pa.Field | None:
            is_emptied = names_token_ids(field.name) and pa.types.is_fixed_size_list(field.type)
            may_be_null = is_emptied or (place in nullable and not may_be_text(field.type))
            field = with_known_metadata(field.with_nullable(field.nullable or may_be_null))
            return None if place in dropped else field

        def renamed(field: pa.Field, _: Keys) -> pa.Field:
            return field.with_name(self.new_names.get(field.name, field.name))

        fields = rebuilt(self.schema, kept)
        schema = pa.schema(rebuilt(fields, renamed), self._known_metadata)
        metadata = self.metadata
        codec = metadata.row_group(0).column(0).compression if metadata.num_row_groups else "SNAPPY"
        stored = [metadata.schema.column(i).physical_type for i in range(metadata.num_columns)]
        settings = {
            "compression": _CODECS.get(codec, "LZ4"),
            "use_deprecated_int96_timestamps": "INT96" in stored,
        }
        keeps_scales = self.rows > _GROUP_ROWS
        with writing(_row_groups(stream, schema, keeps_scales, **settings)) as add:
            revision = yield
            while revision:
                batch, rows = revision[0].origin[0], {}
                while revision and revision[0].origin[0] is batch:
                    record, changes = revision
                    is_row = record.row is not None
                    rows[record.origin[1]] = (
                        self.revision(record, changes, ()) if is_row else ({}, set())
                    )
                    revision = yield
                arrays = zip(
                    (_revised(batch, field, rows) for field in fields), schema, strict=True
                )
                add([a if a.type == field.type else a.view(field.type) for a, field in arrays])


read = ParquetSource


def write(stream: IO[bytes], table: NewTable) -> Writer[Values]:
    """Each column gets the narrowest type that loses nothing."""
    types = find_types(table.columns, table.examples)
    schema = pa.schema([(valid(name), type) for name, type in types.items()])
    with writing(_row_groups(stream, schema)) as add:
        row = yield
        while row is not None:
            rows: list[Values] = []
            while row is not None and len(rows) < _BATCH_ROWS:
                rows.append(row)
                row = yield
            add([array_of([row.get(name) for row in rows], type) for name, type in types.items()])


def _row_groups(
    stream: IO[bytes], schema: pa.Schema, keeps_scales: bool = False, **settings: Any
) -> Writer[list[pa.Array]]:
    """Gathers small batches, each a list of columns, into row groups of a useful size."""
    writer, batches = pq.ParquetWriter(stream, schema, **settings), []
    try:
        while (arrays := (yield)) is not None:
            batches.append(pa.RecordBatch.from_arrays(arrays, schema=schema))
            group = pa.Table.from_batches(batches)
            if group.num_rows >= _GROUP_ROWS or group.nbytes >= _GROUP_BYTES:
                writer.write_table(_without_unused_categories(group, keeps_scales))
                batches = []
        if batches:
            writer.write_table(_without_unused_categories(group, keeps_scales))
        writer.close()
    finally:
        # After a failure, an open writer would try the stream again when it is collected.
        with suppress(OSError, pa.ArrowException):
            writer.close()
        writer.is_open = False


def _revised(
    batch: _Batch, field: pa.Field, kept: dict[int, tuple[dict[Address, str], set[Keys]]]
) -> pa.Array:
    """One column of the kept rows of a batch, with what changes in each and what goes."""
    array, name = batch.arrow.column(field.name), field.name
    addresses = (address for edits in kept.values() for each in edits for address in each)
    is_changed = any((a.place if type(a) is KeyAddress else a)[0] == name for a in addresses)
    # Categories inside a list or a struct are gathered afresh from the cells that stay.
    if is_changed or array.type != field.type or str(field.type).find("dictionary<") > 0:
        cells = exact_cells(array)

        def cell(index: int, new: Changes, gone: set[Keys]) -> Any:
            return edited(
                cells[index], new, gone, lambda place: new.get(KeyAddress(place)), (name,)
            )

        return pa.array(
            [fitted(cell(i, *edits), field.type) for i, edits in kept.items()], field.type
        )
    return array if len(kept) == len(array) else pa.concat_arrays([array.slice(i, 1) for i in kept])


def _without_unused_categories(group: pa.Table, keeps_scales: bool) -> pa.Table:
    """A category that no row has may be an original text, or the value of a dropped row."""
    for number, field in enumerate(group.schema):
        if pa.types.is_dictionary(field.type):
            array = group.column(number).combine_chunks()
            # Across row groups, an ordered scale keeps its order only if each has all its levels.
            if keeps_scales and field.type.ordered and len(array.dictionary) <= _SCALE_LEVELS:
                levels = list(map(str, array.dictionary.to_pylist()))
                if all(is_plain(level.lower()) and len(level.split()) < 5 for level in levels):
                    continue
            used = pc.unique(array.indices).drop_null().sort()
            indices = pc.index_in(array.indices, used).cast(field.type.index_type)
            levels, ordered = array.dictionary.take(used), field.type.ordered
            array = pa.DictionaryArray.from_arrays(indices, levels, ordered=ordered)
            group = group.set_column(number, field, array)
    return group


def unpack(path: Path) -> Iterator[tuple[str, str]]:
    with pq.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as parquet:
        for value in (parquet.schema_arrow.metadata or {}).values():
            yield "its metadata", value.decode(errors="replace")
        for group in range(parquet.num_row_groups):
            for batch in parquet.iter_batches(_BATCH_ROWS // 4, [group], use_threads=False):
                for field, array in zip(batch.schema, batch.columns, strict=True):
                    if may_be_text(field.type):
                        yield f"the column {field.name!r}", ";\n".join(_strings(array))


def _strings(array: pa.Array) -> Iterator[str]:
    """Every string stored in the array, at any depth, used by a row or not."""
    if pa.types.is_struct(array.type):
        yield from (text for child in array.flatten() for text in _strings(child))
    elif inner := getattr(array, "dictionary", getattr(array, "values", None)):
        yield from _strings(inner)
    elif may_be_text(array.type):
        for cell in array.drop_null().to_pylist():
            yield cell.decode(errors="replace") if type(cell) is bytes else str(cell)
