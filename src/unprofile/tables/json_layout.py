"""Tell how a JSON file holds its rows, whatever its extension says."""

import json
from collections.abc import Iterator
from typing import Any

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.encoding import Encoding
from unprofile.tables.files import InputFile
from unprofile.tables.json_columns import ColumnarJsonSource, holds_columns
from unprofile.tables.json_records import (
    JsonRecord,
    invalid,
    line_records,
    member_records,
    require_shallow,
    stream_records,
)
from unprofile.tables.json_source import JsonSource
from unprofile.tables.json_syntax import DECODER, members, skip_space
from unprofile.tables.names import is_text_name, listing
from unprofile.tables.paths import Paths
from unprofile.tables.source import Reading, Source


def open_json(file: InputFile, encoding: Encoding, reading: Reading, format: str) -> Source:
    def lines() -> Iterator[JsonRecord]:
        return line_records(encoding.lines(file), file.name)

    def stream(in_array: bool) -> Iterator[JsonRecord]:
        with encoding.open(file) as text:
            yield from stream_records(text, file.name, in_array)

    with encoding.open(file) as text:
        head = text.read(2**18).lstrip()
    first_line, _, rest = head.replace("\r", "\n").partition("\n")
    stands_alone = _is_json(first_line.rstrip(" ,"))
    if head.startswith("[") and not (stands_alone and rest.strip()):
        return JsonSource(file, encoding, format, lambda: stream(in_array=True))
    spans_lines = first_line.strip() == "{"
    if not head.startswith("{") or (format == "jsonl" and not spans_lines):
        return JsonSource(file, encoding, format, lines)
    if stands_alone and rest.strip():
        return JsonSource(file, encoding, format, lines)

    document = _read_whole(file, encoding)
    start = skip_space(document, 0)
    require_shallow(document, 1, file.name)
    try:
        value, end = DECODER.raw_decode(document, start)
    except json.JSONDecodeError as error:
        raise invalid(error, error.lineno, file.name) from None
    if not document[end:].strip():
        if holds_columns(value):
            return ColumnarJsonSource(file, encoding, format, document, value)
        if (found := _rows_within(document, start, value, reading)) is not None:
            opening, others = found
            source = JsonSource(file, encoding, format, lambda: member_records(document, opening))
            if others:
                source.notes.append(
                    f"{file.name} has fields beside its rows, which are not rewritten: "
                    f"{listing(others)}."
                )
            return source
    return JsonSource(file, encoding, format, lambda: stream(in_array=False))


def _is_json(line: str) -> bool:
    try:
        DECODER.decode(line)
    except (json.JSONDecodeError, RecursionError):
        return False
    return True


def _read_whole(file: InputFile, encoding: Encoding) -> str:
    with encoding.open(file) as text:
        blocks, size = [], 0
        while block := text.read(2**20):
            blocks.append(block)
            size += len(block)
            if size > limits.MAX_IN_MEMORY_BYTES:
                raise InputError(
                    f"{file.name} is one JSON object of over "
                    f"{limits.in_megabytes(limits.MAX_IN_MEMORY_BYTES)}, which is the limit. "
                    "Save its rows as JSONL or as one array."
                )
    return "".join(blocks)


def _rows_within(
    document: str, start: int, value: dict[str, Any], reading: Reading
) -> tuple[int, list[str]] | None:
    """Where the rows open in `{"data": [...]}` or `{"id1": {...}, ...}`, and the other keys."""
    tops = Paths()
    for key in value:
        tops.add((key,))
    if any(tops.match(name.replace("[", ".").split(".")[0]) for name in reading.expected):
        return None
    if any(is_text_name(key) and type(item) is str for key, item in value.items()):
        return None
    items = list(value.values())
    if len(items) > 1 and all(type(item) is dict and item.keys() & items[0] for item in items):
        return start, []
    lists = [k for k, item in value.items() if type(item) is list and dict in map(type, item[:1])]
    if len(lists) != 1:
        return None
    opening = next(member for member in members(document, start) if member.key == lists[0])
    return opening.value_start, [key for key in value if key != lists[0]]
