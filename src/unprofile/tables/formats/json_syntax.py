"""Cut JSON into records without loading it whole, and change strings while all else stays."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TextIO

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.files import InputFile
from unprofile.tables.labels import unused
from unprofile.tables.paths import KeyAddress, Keys, Number
from unprofile.tables.source import Changes, Record


def _distinct(keys: Sequence[Any]) -> list[Any]:
    """Most programs read only the last value of a repeated key. The earlier ones get numbers."""
    last = {key: place for place, key in enumerate(keys)}
    return [
        key if last[key] == place else unused(key, last, place + 1)
        for place, key in enumerate(keys)
    ]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) == len(pairs):
        return fields
    keys, values = zip(*pairs, strict=True)
    return dict(zip(_distinct(keys), values, strict=True))


# Not strict: exports often leave a tab or another control character raw inside a string.
DECODER = json.JSONDecoder(
    parse_int=Number,
    parse_float=Number,
    parse_constant=Number,
    object_pairs_hook=_object,
    strict=False,
)
_SPACE = re.compile(r"[ \t\r\n]*")
_GAP = re.compile(r"[ \t\r\n]*[,:]?[ \t\r\n]*")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"|([\[{])|([\]}])', re.DOTALL)
_BLOCK = 2**18
_NOT_A_RECORD = re.compile(r"\s*(?:```\w*\s*)?")
COMMENT = re.compile(r"\s*(?://|#)([^\r\n]*)")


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


def is_shallow(raw: str) -> bool:
    if raw.count("[") + raw.count("{") > limits.MAX_NESTING:
        depth = 0
        for match in _STRING_OR_BRACKET.finditer(raw):
            depth += bool(match[1]) - bool(match[2])
            if depth > limits.MAX_NESTING:
                return False
    return True


def require_shallow(raw: str, line: int, name: str) -> None:
    if not is_shallow(raw):
        raise _too_deep(line, name)


def members(text: str, start: int) -> list[Member]:
    """The members of the valid object or array that opens at `start`."""
    position, keys, spans = skip_space(text, start + 1), list[Any](), []
    while text[position] not in "]}":
        key: Any = len(keys)
        value_start = position
        if text[start] == "{":
            key, key_end = DECODER.raw_decode(text, position)
            value_start = skip_gap(text, key_end)
        end = DECODER.raw_decode(text, value_start)[1]
        keys.append(key)
        spans.append((position, value_start, end))
        position = skip_gap(text, end)
    return [Member(key, *span) for key, span in zip(_distinct(keys), spans, strict=True)]


def spell(new: str, old: str, codec: str = "utf-8") -> str:
    """A new value in the manner of the old. A number stays one if it can."""
    if old[0] != '"' and re.fullmatch(r"[1-9][0-9]*", new):
        return new
    fits = new.encode(codec, "ignore").decode(codec) == new
    return json.dumps(new, ensure_ascii=(old.isascii() and "\\u" in old) or not fits)


def splice(
    text: str,
    start: int,
    changes: Changes,
    dropped: set[Keys],
    spell: Callable[[str, str], str],
    root: Keys = (),
) -> str:
    """`text` with the value at `start`, whose place is `root`, edited."""
    places = [address.place if type(address) is KeyAddress else address for address in changes]
    parents = {place[:length] for place in (*places, *dropped) for length in range(len(place))}

    def edit(place: Keys, low: int, high: int) -> str:
        if place in changes:
            return spell(changes[place], text[low:high])
        if place in parents and text[low] in "[{":
            return rebuild(place, low)[0]
        return text[low:high]

    def rebuild(place: Keys, low: int) -> tuple[str, int]:
        parts: list[str] = []
        position, opening = low + 1, None
        for key, member_start, value_start, end in members(text, low):
            gap, position = text[position:member_start], end
            opening = gap if opening is None else opening
            if (*place, key) not in dropped:
                value = edit((*place, key), value_start, end)
                label = text[member_start:value_start]
                if KeyAddress((*place, key)) in changes:
                    old = label[: label.rindex('"') + 1]
                    label = spell(changes[KeyAddress((*place, key))], old) + label[len(old) :]
                parts += [gap if parts else opening, label, value]
        high = skip_space(text, position) + 1
        return text[low] + "".join(parts) + text[position:high], high

    if text[start] not in "[{":
        end = DECODER.raw_decode(text, start)[1]
        return text[:start] + edit(root, start, end) + text[end:]
    value, end = rebuild(root, start)
    return text[:start] + value + text[end:]


def line_records(file: InputFile) -> Iterator[Record]:
    for number, line in enumerate(file.lines(), 1):
        if line[0] != "{" and (_NOT_A_RECORD.fullmatch(line) or COMMENT.match(line)):
            yield Record(number, line)
            continue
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
    position, is_keyed = opening + 1, text[opening] == "{"
    # With these before and after it, each end of a document is valid JSON of its own.
    yield Record(1, text[:position], origin=None if is_keyed else ("", "]}"))
    line = 1 + text.count("\n", 0, position)
    for key, _, start, end in members(text, opening):
        line += text.count("\n", position, start)
        value = DECODER.raw_decode(text, start)[0]
        record = _record(line, text[position:end], value, start - position)
        record.origin = key if is_keyed else None
        yield record
        line, position = line + text.count("\n", start, end), end
    yield Record(line, text[position:], origin=None if is_keyed else ('{"": [', ""))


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
