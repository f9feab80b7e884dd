"""Nested fields by path, such as `post.body` or `messages.content`. Lists are looked through."""

import datetime
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from unprofile.tables.names import match_column
from unprofile.text.folding import fold

Keys = tuple[str | int, ...]


@dataclass(frozen=True)
class KeyAddress:
    """The address of the last key of a place, where the place itself addresses its value."""

    place: Keys


class Number(str):
    """A JSON number as it was spelt, so that 1.50 and huge integers survive."""

    __slots__ = ()


class Paths:
    """The paths seen in a file, and those that the user has asked for, by column name."""

    def __init__(self) -> None:
        self._keys: dict[str, list[Keys]] = {}

    def add(self, keys: Keys) -> str:
        """Register a leaf and its parents, and give its name."""
        for length in range(min(1, len(keys)), len(keys) + 1):
            name = ".".join(map(str, keys[:length])) if keys else "text"
            if keys[:length] not in self._keys.setdefault(name, []):
                self._keys[name].append(keys[:length])
        return name

    def __getitem__(self, column: str) -> list[Keys]:
        return self._keys[column]

    def match(self, name: str) -> str | None:
        if name in self._keys:
            return name
        spelt = re.sub(r"\[\*?\]|\.\*(?=\.|$)", "", name.strip().removeprefix("$"))
        spelt = re.sub(r"\[(\d+)\]", r".\1", spelt)
        for path in (name, spelt.strip("."), spelt.replace("/", ".").strip(".")):
            # Keys that differ in case from record to record are one column; see `walk`.
            if found := next((known for known in self._keys if fold(known) == fold(path)), None):
                return found
        parts = spelt.replace("/", ".").strip(".").split(".")
        unindexed = ".".join(part for part in parts if not part.isdecimal())
        if match_column(unindexed, list(self._keys)) is None:
            return None
        self._keys[name] = [tuple(int(part) if part.isdecimal() else part for part in parts)]
        return name

    def walk(self, row: Any, column: str) -> list[tuple[Keys, Any]]:
        """Every scalar at or below the column, with its exact place."""
        return [leaf for keys in self._keys[column] for leaf in _walk(row, keys, ())]

    def places(self, row: Any, columns: Sequence[str], depth: int | None = None) -> set[Keys]:
        """The places at which these columns, or their first `depth` keys, start."""
        return {
            place
            for column in columns
            for keys in self._keys[column]
            for place, _ in _walk(row, keys[:depth], (), descend=False)
        }


def _walk(value: Any, keys: Keys, place: Keys, descend: bool = True) -> Iterator[tuple[Keys, Any]]:
    if not keys and not descend:
        yield place, value
    elif isinstance(value, dict):
        if not keys:
            matches = list(value)
        elif keys[0] in value:
            matches = [keys[0]]
        else:
            matches = [key for key in value if fold(str(key)) == fold(str(keys[0]))]
        for key in matches:
            yield from _walk(value[key], keys[1:], (*place, key), descend)
    elif isinstance(value, list):
        indexed = bool(keys) and isinstance(keys[0], int)
        for index, item in enumerate(value):
            if not indexed or index == keys[0]:
                yield from _walk(item, keys[1:] if indexed else keys, (*place, index), descend)
    elif not keys:
        yield place, value


def edited(
    value: Any,
    changes: Mapping[Any, str],
    dropped: set[Keys],
    new_key: Callable[[Keys], str | None],
    place: Keys = (),
) -> Any:
    """A copy with some values and keys replaced, and some fields left out."""
    if isinstance(value, dict | list):
        items = {
            (*place, key): edited(item, changes, dropped, new_key, (*place, key))
            for key, item in (value.items() if isinstance(value, dict) else enumerate(value))
            if (*place, key) not in dropped
        }
        if isinstance(value, list):
            return list(items.values())
        return {new_key(inner) or inner[-1]: item for inner, item in items.items()}
    if place not in changes:
        return value
    is_number = isinstance(value, int | Number) and changes[place].isdecimal()
    return Number(changes[place]) if is_number else changes[place]


def as_text(value: Any) -> str:
    """Any cell as a person would type it."""
    if isinstance(value, str):
        return str(value)
    if value is None:
        return ""
    if isinstance(value, datetime.datetime | datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.hex()
    return as_json(value) if isinstance(value, bool | dict | list | tuple) else str(value)


def as_json(value: Any) -> str:
    if isinstance(value, Number | Decimal):
        return str(value)
    if isinstance(value, dict):
        members = (f"{as_json(str(key))}: {as_json(item)}" for key, item in value.items())
        return "{" + ", ".join(members) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(as_json, value)) + "]"
    if value is None or isinstance(value, bool | int | float):
        return json.dumps(value)
    text = as_text(value)
    return json.dumps(text, ensure_ascii=re.search("[\ud800-\udfff]", text) is not None)
