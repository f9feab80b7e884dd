"""The metadata of a Parquet file that is known to describe its columns, and nobody."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

import pyarrow as pa

from unprofile.tables.labels import looks_like_a_person, safe_names

_OF_A_FIELD = (b"PARQUET:field_id", b"ARROW:extension:")
_OF_PANDAS = ("index_columns", "column_indexes", "columns", "creator", "pandas_version")
#: The values of these keys are the libraries' own words.
_TYPE_KEYS = ("_type", "dtype", "pandas_type", "numpy_type", "timezone")


def with_known_metadata(field: pa.Field) -> pa.Field:
    known = {k: v for k, v in (field.metadata or {}).items() if k.startswith(_OF_A_FIELD)}
    return field.with_metadata(known) if known else field.remove_metadata()


def known_metadata(schema: pa.Schema, field_names: Collection[Any]) -> dict[bytes, bytes]:
    """The types that pandas and Hugging Face read back, unless a label in them is a name."""
    known = {}
    for key, value in (schema.metadata or {}).items():
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            if key == b"pandas":
                kept = {name: json.loads(value)[name] for name in _OF_PANDAS}
            elif key == b"huggingface":
                kept = {"info": {"features": json.loads(value)["info"]["features"]}}
            else:
                continue
            labels = [label for label in _labels(kept) if label not in field_names]
            is_personal = any(looks_like_a_person(t) or len(t.split()) > 4 for t in labels)
            if not (is_personal or safe_names(t for t in labels if " " in t)):
                known[key] = json.dumps(kept).encode()
    return known


def _labels(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = [item for key, item in value.items() if key not in _TYPE_KEYS]
    if isinstance(value, list):
        yield from (label for item in value for label in _labels(item))
    elif isinstance(value, str):
        yield value
