"""Cut JSON into records without loading it whole, and change strings while all else stays."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TextIO

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.files import InputFile
from unprofile.tables.paths import Keys, Number
from unprofile.tables.source import Changes, Record

# Not strict: exports often leave a tab or another control character raw inside a string.
DECODER = json.JSONDecoder(
    parse_int=Number, parse_float=Number, parse_constant=Number, strict=False
)
_SPACE = re.compile(r"[ \t\r\n]*")
_GAP = re.compile(r"[ \t\r\n]*[,:]?[ \t\r\n]*")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"|([\[{])|([\]}])', re.DOTALL)
_BLOCK = 2**18
_NOT_A_RECORD = re.compile(r"\s*(?:```\w*\s*)?")
_COMMENT = re.compile(r"\s*(?://|#)")


class Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def skip_space(text: str, position: int) -> int:
    return _SPACE.match(text, position).end()  # type: ignore[union-attr]


def skip_gap(text: str, position: int) -> int:
    """Past spaces and one comma or colon."""
    return _GAP.match(text, position).end()  # type: ignore[union-attr]


def require_shallow(raw: str, line: int, name: str) -> None:
    if raw.count("[") + raw.count("{") > limits.MAX_NESTING:
        depth = 0
        for match in _STRING_OR_BRACKET.finditer(raw):
            depth += bool(match[1]) - bool(match[2])
            if depth > limits.MAX_NESTING:
                raise _too_deep(line, name)


def members(text: str, start: int) -> Iterator[Member]:
    """The members of the valid object or array that opens at `start`."""
    position, index = skip_space(text, start + 1), 0
    while text[position] not in "]}":
        key: Any = index
        value_start = position
        if text[start] == "{":
            key, key_end = DECODER.raw_decode(text, position)
            value_start = skip_gap(text, key_end)
        end = DECODER.raw_decode(text, value_start)[1]
        yield Member(key, position, value_start, end)
        position, index = skip_gap(text, end), index + 1


def splice(
    text: str, start: int, changes: Changes, dropped: set[Keys], spell: Callable[[str, str], str]
) -> str:
    """`text` with the value at `start` edited. `spell(new, old)` gives a string's new spelling."""
    parents = {place[:length] for place in (*changes, *dropped) for length in range(len(place))}

    def edit(place: Keys, low: int, high: int) -> str:
        if place in changes:
            return spell(changes[place], text[low:high])
        if place in parents and text[low] in "[{":
            return rebuild(place, low)[0]
        return text[low:high]

    def rebuild(place: Keys, low: int) -> tuple[str, int]:
        parts: list[str] = []
        position, opening = low + 1, None
        # A repeated key is edited each time, or its earlier value would slip through.
        for key, member_start, value_start, end in members(text, low):
            gap, position = text[position:member_start], end
            opening = gap if opening is None else opening
            if (*place, key) not in dropped:
                value = edit((*place, key), value_start, end)
                parts += [gap if parts else opening, text[member_start:value_start], value]
        high = skip_space(text, position) + 1
        return text[low] + "".join(parts) + text[position:high], high

    if () in changes:
        end = DECODER.raw_decode(text, start)[1]
        return text[:start] + edit((), start, end) + text[end:]
    value, end = rebuild((), start)
    return text[:start] + value + text[end:]


def line_records(file: InputFile) -> Iterator[Record]:
    started = False
    for number, line in enumerate(file.lines(), 1):
        if line[0] != "{" and (
            _NOT_A_RECORD.fullmatch(line) or (not started and _COMMENT.match(line))
        ):
            yield Record(number, line)
            continue
        started = True
        require_shallow(line, number, file.name)
        # Files joined end to end repeat their byte-order mark.
        start = 0 if line[0] == "{" else skip_space(line, line[0] == "\ufeff")
        try:
            value, end = DECODER.raw_decode(line, start)
        except json.JSONDecodeError as error:
            problem = f"it is not valid JSON: {_reason(error)} at character {error.pos + 1}"
            yield Record(number, line, problem=problem)
            continue
        if line[end:].strip(" \t\r\n,"):
            yield Record(number, line, problem="more follows its JSON value")
        else:
            yield _record(number, line, value, start)


def stream_records(stream: TextIO, name: str, in_array: bool) -> Iterator[Record]:
    """The items of one array, or values that follow one another."""
    buffer, position, line = stream.read(_BLOCK), 0, 1
    if in_array:
        position = buffer.index("[") + 1
        yield Record(1, buffer[:position])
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
        elif buffer[start:].strip() in (("]", "];") if in_array else ("",)):
            yield Record(line, buffer[position:])
            return
        else:
            line += buffer.count("\n", position, failure.pos)
            if pending > limits.MAX_RECORD_CHARACTERS and failure.pos - position > pending / 2:
                raise InputError(
                    f"The record at line {line:,} of {name} has over "
                    f"{limits.MAX_RECORD_CHARACTERS:,} characters, which is the limit.",
                    "Split it.",
                )
            raise invalid(failure, line, name)


def member_records(text: str, opening: int) -> Iterator[Record]:
    """The members of one array or object in a valid document, and the text around them."""
    position = opening + 1
    yield Record(1, text[:position])
    line = 1 + text.count("\n", 0, position)
    for _, _, start, end in members(text, opening):
        line += text.count("\n", position, start)
        value = DECODER.raw_decode(text, start)[0]
        yield _record(line, text[position:end], value, start - position)
        line, position = line + text.count("\n", start, end), end
    yield Record(line, text[position:])


def invalid(error: json.JSONDecodeError, line: int, name: str) -> InputError:
    return InputError(f"{name} is not valid JSON at line {line:,} ({_reason(error)}).", "Fix it.")


def _too_deep(line: int, name: str) -> InputError:
    cause = f"The record at line {line:,} of {name} is nested over {limits.MAX_NESTING} deep"
    return InputError(f"{cause}, which is the limit.", "Flatten it.")


def _record(line: int, raw: str, value: Any, start: int) -> Record:
    # A list of bare values is a row without names, in which no text can be singled out.
    if type(value) in (dict, str) or (type(value) is list and {dict} >= set(map(type, value))):
        return Record(line, raw, value, start=start)
    if value is None:
        return Record(line, raw, {}, start=start)
    return Record(line, raw, problem="it is not a JSON object", start=start)


def _reason(error: json.JSONDecodeError) -> str:
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
