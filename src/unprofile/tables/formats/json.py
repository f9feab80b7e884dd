"""JSON and JSONL files, however they hold their rows and whatever their extension says."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.files import InputFile, utf8
from unprofile.tables.formats import json_syntax as syntax
from unprofile.tables.formats.json_sources import FrameSource, JsonSource, is_split
from unprofile.tables.names import is_text_name, match_column
from unprofile.tables.paths import Paths, as_json
from unprofile.tables.source import (
    NewTable,
    Reading,
    Record,
    Values,
    Writer,
)

_SCRIPT = re.compile(r"\s*(?:(?:var|let|const) )?[\w.$]{1,200} *=\s*\[\s*[{\]]")
# Meta's exports spell each byte of a UTF-8 character as an escape of its own.
_SPELT_BYTES = re.compile(r"\\\\|(?:\\u00[89a-fA-F][0-9a-fA-F]){2,}")
_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*[,\]]')


def read(file: InputFile, reading: Reading) -> JsonSource:
    format = reading.format or "json"

    def stream(in_array: bool) -> Iterator[Record]:
        with file.open_text() as text:
            yield from syntax.stream_records(text, file.name, in_array)

    with file.open_text() as text:
        head = text.read(2**18).lstrip()
    if _SCRIPT.match(head):
        return JsonSource(file, "js", lambda: stream(in_array=True))
    if format == "js":
        cause = f"{file.name} is a script, and not a list of records such as Twitter's tweets.js."
        raise InputError(cause, "Save the records as JSON.")
    first_line, _, rest = head.replace("\r", "\n").partition("\n")
    is_by_line = _is_json(first_line.rstrip(" ,")) and rest.strip()
    if head.startswith("[") and not is_by_line:
        return JsonSource(file, format, lambda: stream(in_array=True))
    if is_by_line or not head.startswith("{") or (format == "jsonl" and first_line.strip() != "{"):
        return JsonSource(file, format, lambda: syntax.line_records(file))

    document = _read_whole(file)
    if '"sender_name"' in document and '"participants"' in document:
        document = _SPELT_BYTES.sub(_respelt, document)
    start = syntax.skip_space(document, 0)
    syntax.require_shallow(document, 1, file.name)
    try:
        value, end = syntax.DECODER.raw_decode(document, start)
    except json.JSONDecodeError as error:
        raise syntax.invalid(error, error.lineno, file.name) from None
    if not document[end:].strip():
        if is_split(value) or _holds_columns(value):
            return FrameSource(file, format, document, value)
        if (found := _rows_within(value, reading)) is not None:
            return _wrapped(file, format, document, *found, reading)
    return JsonSource(file, format, lambda: stream(in_array=False))


def write(stream: IO[bytes], table: NewTable) -> Writer[Values]:
    is_array, is_empty = table.format == "json", True
    while (row := (yield)) is not None:
        line = as_json(dict(row))
        stream.write(utf8(("[\n  " if is_empty else ",\n  ") + line if is_array else line + "\n"))
        is_empty = False
    if is_array:
        stream.write(b"[]\n" if is_empty else b"\n]\n")


def recognise(head: str, reading: Reading) -> str | None:
    if _SCRIPT.match(head):
        return "js"
    if not _START.match(head):
        return None
    return "json" if head.lstrip().startswith("[") else "jsonl"


def _is_json(line: str) -> bool:
    try:
        syntax.DECODER.decode(line)
    except (json.JSONDecodeError, RecursionError):
        return False
    return True


def _read_whole(file: InputFile) -> str:
    with file.open_text() as stream:
        text = stream.read(limits.MAX_IN_MEMORY_BYTES + 1)
    if len(text) > limits.MAX_IN_MEMORY_BYTES:
        size = limits.in_megabytes(limits.MAX_IN_MEMORY_BYTES)
        cause = f"{file.name} is one JSON object of over {size}, which is the limit."
        raise InputError(cause, "Save its rows as JSONL or as one array.")
    return text


def _respelt(escapes: re.Match[str]) -> str:
    try:
        return json.dumps(json.loads(f'"{escapes[0]}"').encode("latin-1").decode())[1:-1]
    except UnicodeDecodeError:
        return escapes[0]


def _holds_columns(document: dict[str, Any]) -> bool:
    columns = list(document.values())
    if not columns or any(type(column) is not type(columns[0]) for column in columns):
        return False
    if type(columns[0]) is list:
        return all(len(c) == len(columns[0]) and dict not in map(type, c) for c in columns)
    if type(columns[0]) is not dict or any(c.keys() != columns[0].keys() for c in columns):
        return False
    is_headed = any(map(is_text_name, document)) and not any(map(is_text_name, columns[0]))
    is_flat = not any(type(cell) is dict for cell in columns[0].values())
    return all(map(str.isdecimal, columns[0])) or (is_headed and is_flat and len(columns) > 1)


def _rows_within(value: dict[str, Any], reading: Reading) -> tuple[str | None, list[str]] | None:
    """The key of the rows in `{"data": [...]}` or `{"id1": {...}, ...}`, and the other keys."""
    tops = Paths()
    for key in value:
        tops.add((key,))
    paths = [*reading.expected, *(name for name in reading.dropped if re.search(r"[.\[]", name))]
    if any(tops.match(name.replace("[", ".").split(".")[0]) for name in paths):
        return None
    if any(is_text_name(key) and type(item) is str for key, item in value.items()):
        return None
    items = list(value.values())
    if len(items) > 1 and all(type(item) is dict and item.keys() & items[0] for item in items):
        return None, []
    lists = [k for k, item in value.items() if type(item) is list and dict in map(type, item[:1])]
    if "participants" in lists and "messages" in lists:
        lists = ["messages"]
    if len(lists) != 1:
        return None
    return lists[0], [key for key in value if key != lists[0]]


def _wrapped(
    file: InputFile, format: str, text: str, key: str | None, others: list[str], reading: Reading
) -> JsonSource:
    """The rows under `key`, or else the document's members. Fields beside them can be dropped."""
    opening = syntax.skip_space(text, 0)
    names = [part for name in reading.dropped for part in (name, *name.split(","))]
    gone = [found for name in names if (found := match_column(name, others))]
    if gone:
        text = syntax.splice(text, opening, {}, {(name,) for name in gone}, lambda new, old: new)
    if key is not None:
        opening = next(m for m in syntax.members(text, opening) if m.key == key).value_start
    row_keys = [member.key for member in syntax.members(text, opening)] if key is None else []
    source = JsonSource(file, format, lambda: syntax.member_records(text, opening), row_keys)
    for name in gone:
        source.paths.add((name,))
    return source
