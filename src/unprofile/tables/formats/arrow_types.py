"""Arrow's types: their leaves, and cells to and from Python without loss."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from typing import Any

import pyarrow as pa

from unprofile.tables.labels import looks_like_a_person
from unprofile.tables.paths import Keys, Number, as_text
from unprofile.tables.source import Values

_BATCH_ROWS = 2048
_UNFIT = (pa.ArrowException, OverflowError, UnicodeEncodeError, ValueError, TypeError)


def array_of(cells: list[Any], type: pa.DataType) -> pa.Array:
    if type == pa.string():
        cells = [None if cell is None else valid(as_text(cell)) for cell in cells]
    return pa.array([fitted(cell, type) for cell in _native(cells)], type)


def fitted(value: Any, type: pa.DataType) -> Any:
    """A pseudonym in a column that holds no text is a whole number of its size, or else null."""
    if isinstance(value, dict):
        if pa.types.is_map(type):
            return {key: fitted(item, type.item_type) for key, item in value.items()}
        return {field.name: fitted(value.get(field.name), field.type) for field in type}
    if isinstance(value, list):
        is_short = len(value) < getattr(type, "list_size", 0)
        return None if is_short else [fitted(item, type.value_type) for item in value]
    if pa.types.is_dictionary(type):
        return fitted(value, type.value_type)
    if pa.types.is_integer(type) and isinstance(value, Number):
        # A smaller type would give many people one number.
        return int(value) % 2 ** (type.bit_width - 1) if type.bit_width >= 32 else None
    return None if isinstance(value, str) and not may_be_text(type) else value


def is_list(type: pa.DataType) -> bool:
    return str(type).startswith(("list<", "large_list<", "fixed_size_list<"))


def may_be_text(type: pa.DataType) -> bool:
    name = str(type)
    return re.search(r"string|arrow\.json|(?<!fixed_size_)binary", name) is not None


def leaves(type: pa.DataType, keys: Keys) -> Iterator[tuple[Keys, pa.DataType]]:
    if pa.types.is_struct(type):
        for field in type:
            yield from leaves(field.type, (*keys, field.name))
    elif is_list(type):
        yield from leaves(type.value_type, keys)
    else:
        yield keys, type


def rebuilt(
    fields: Iterable[pa.Field], change: Callable[[pa.Field, Keys], pa.Field | None], keys: Keys = ()
) -> list[pa.Field]:
    """With every field changed, at any depth. Parquet can't store a struct that has none left."""
    kept = []
    for field in fields:
        type, place = field.type, (*keys, field.name)
        if pa.types.is_struct(type):
            inner = rebuilt(type, change, place)
            type = pa.struct(inner) if inner else None
        elif is_list(type):
            # A list's items have no name of their own in a path.
            inner = rebuilt([type.value_field.with_name(field.name)], change, keys)
            item = inner[0].with_name(type.value_field.name) if inner else None
            make = pa.large_list if pa.types.is_large_list(type) else pa.list_
            size = [type.list_size] if pa.types.is_fixed_size_list(type) else []
            type = None if item is None else make(item, *size)
        if type is not None and (new := change(field.with_type(type), place)) is not None:
            kept.append(new)
    return kept


def to_python(array: pa.Array, is_text: bool) -> list[Any]:
    """Older writers store text as bytes. With `is_text`, each cell that is UTF-8 is decoded."""
    if is_text:
        return [_decoded(cell) for cell in _cells(array)]
    if pa.types.is_binary(array.type) or pa.types.is_large_binary(array.type):
        with suppress(pa.ArrowInvalid):
            array = array.cast(pa.large_string())
    return _cells(array)


def exact_cells(array: pa.Array) -> list[Any]:
    """Cells that give the same array again. Times are the integers that they are stored as."""
    return _cells(array.cast(_with_times_as(array.type, lambda time: f"int{time.bit_width}")))


def _cells(array: pa.Array) -> list[Any]:
    settings = {"maps_as_pydicts": "lossy"} if "map<" in str(array.type) else {}
    try:
        return array.to_pylist(**settings)
    except (ValueError, OverflowError):
        # Nanoseconds, and years past 9999, don't fit Python's datetime.
        return array.cast(_with_times_as(array.type, lambda _: "string")).to_pylist(**settings)


def _with_times_as(type: pa.DataType, alias: Callable[[pa.DataType], str]) -> pa.DataType:
    if not re.search("time|date|duration", str(type)):
        return type
    if pa.types.is_struct(type):
        return pa.struct([field.with_type(_with_times_as(field.type, alias)) for field in type])
    if pa.types.is_map(type):
        return pa.map_(type.key_type, _with_times_as(type.item_type, alias))
    if is_list(type):
        return pa.large_list(_with_times_as(type.value_type, alias))
    return pa.type_for_alias(alias(type)) if pa.types.is_temporal(type) else type


def _decoded(value: Any) -> Any:
    if isinstance(value, bytes):
        with suppress(UnicodeDecodeError):
            return value.decode()
    if isinstance(value, dict):
        return {key: _decoded(item) for key, item in value.items()}
    return [_decoded(item) for item in value] if isinstance(value, list) else value


def find_types(columns: Sequence[str], rows: Iterable[Values]) -> dict[str, pa.DataType]:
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
    # An object that is keyed by people must not leave their names in the schema.
    keys = {str(key) for path, _ in leaves(unified, ()) for key in path}
    is_keyed = any(looks_like_a_person(key) or (" " in key and key.istitle()) for key in keys)
    return None if "struct<>" in str(unified) or is_keyed else unified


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


def valid(text: str) -> str:
    """Parquet is strictly UTF-8, and JSON may hold half of a surrogate pair."""
    return text.encode(errors="replace").decode()
