"""Cut JSON lines, a JSON array or a run of JSON values into records, without loading the file."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TextIO

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.json_syntax import DECODER, is_deeper_than, members, skip_gap, skip_space
from unprofile.tables.source import Record

_BLOCK = 2**18
_NOT_A_RECORD = re.compile(r"\s*(?:```\w*\s*)?")
COMMENT = re.compile(r"\s*(?://|#)")


@dataclass(slots=True)
class JsonRecord(Record):
    #: Where the value starts in `raw`. Before it lie spaces, the last record's comma, and any key.
    start: int = 0


def line_records(lines: Iterable[str], name: str) -> Iterator[JsonRecord]:
    started = False
    for number, line in enumerate(lines, 1):
        if line[0] != "{" and (
            _NOT_A_RECORD.fullmatch(line) or (not started and COMMENT.match(line))
        ):
            yield JsonRecord(number, line)
            continue
        started = True
        require_shallow(line, number, name)
        # Files joined end to end repeat their byte-order mark.
        start = 0 if line[0] == "{" else skip_space(line, line[0] == "\ufeff")
        try:
            value, end = DECODER.raw_decode(line, start)
        except json.JSONDecodeError as error:
            yield JsonRecord(number, line, problem=_describe(error))
            continue
        if line[end:].strip(" \t\r\n,"):
            yield JsonRecord(number, line, problem="more follows its JSON value")
        else:
            yield _record(number, line, value, start)


def stream_records(stream: TextIO, name: str, in_array: bool) -> Iterator[JsonRecord]:
    """The items of one array, or values that follow one another."""
    buffer, position, line = stream.read(_BLOCK), 0, 1
    if in_array:
        position = buffer.index("[") + 1
        yield JsonRecord(1, buffer[:position])
        line += buffer.count("\n", 0, position)
    while True:
        start = skip_gap(buffer, position)
        failure = None
        try:
            value, end = DECODER.raw_decode(buffer, start)
        except json.JSONDecodeError as error:
            failure, end = error, len(buffer)
        except RecursionError:
            raise _too_deep(line, name) from None
        # The value may have been cut by the end of the buffer. Doubling keeps the retries linear.
        pending = len(buffer) - position
        if end == len(buffer) and pending <= limits.MAX_RECORD_CHARACTERS:
            if more := stream.read(max(_BLOCK, pending)):
                buffer, position = buffer[position:] + more, 0
                continue
        if failure is None:
            raw = buffer[position:end]
            first_line = line + raw.count("\n", 0, start - position)
            require_shallow(raw, first_line, name)
            yield _record(first_line, raw, value, start - position)
            line, position = line + raw.count("\n"), end
        elif buffer[start:].strip() == ("]" if in_array else ""):
            yield JsonRecord(line, buffer[position:])
            return
        else:
            line += buffer.count("\n", position, failure.pos)
            if pending > limits.MAX_RECORD_CHARACTERS and failure.pos - position > pending / 2:
                raise InputError(
                    f"The record at line {line:,} of {name} has over "
                    f"{limits.MAX_RECORD_CHARACTERS:,} characters, which is the limit. Split it."
                )
            raise invalid(failure, line, name)


def member_records(text: str, opening: int) -> Iterator[JsonRecord]:
    """The members of one array or object in a valid document, and the text around them."""
    position = opening + 1
    yield JsonRecord(1, text[:position])
    line = 1 + text.count("\n", 0, position)
    for _, _, start, end in members(text, opening):
        line += text.count("\n", position, start)
        value = DECODER.raw_decode(text, start)[0]
        yield _record(line, text[position:end], value, start - position)
        line, position = line + text.count("\n", start, end), end
    yield JsonRecord(line, text[position:])


def require_shallow(raw: str, line: int, name: str) -> None:
    if is_deeper_than(limits.MAX_NESTING, raw):
        raise _too_deep(line, name)


def invalid(error: json.JSONDecodeError, line: int, name: str) -> InputError:
    return InputError(
        f"{name} is not valid JSON at line {line:,} ({_reason(error)}). Fix it there."
    )


def _too_deep(line: int, name: str) -> InputError:
    return InputError(
        f"The record at line {line:,} of {name} is nested over {limits.MAX_NESTING} deep, "
        "which is the limit. Flatten it."
    )


def _record(line: int, raw: str, value: Any, start: int) -> JsonRecord:
    # A list of bare values is a row without names, in which no text can be singled out.
    if type(value) in (dict, str) or (type(value) is list and {dict} >= set(map(type, value))):
        return JsonRecord(line, raw, value, start=start)
    if value is None:
        return JsonRecord(line, raw, {}, start=start)
    return JsonRecord(line, raw, problem="it is not a JSON object", start=start)


def _reason(error: json.JSONDecodeError) -> str:
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")


def _describe(error: json.JSONDecodeError) -> str:
    return f"it is not valid JSON: {_reason(error)} at character {error.pos + 1}"
