"""Parse JSON exactly, and change strings in place so that all else keeps its spelling."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from unprofile.tables.paths import Keys, Number
from unprofile.tables.source import Changes

# Not strict: exports often leave a tab or another control character raw inside a string.
DECODER = json.JSONDecoder(
    parse_int=Number, parse_float=Number, parse_constant=Number, strict=False
)
_SPACE = re.compile(r"[ \t\r\n]*")
_GAP = re.compile(r"[ \t\r\n]*[,:]?[ \t\r\n]*")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"|([\[{])|([\]}])', re.DOTALL)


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


def is_deeper_than(limit: int, text: str) -> bool:
    if text.count("[") + text.count("{") <= limit:
        return False
    depth = 0
    for match in _STRING_OR_BRACKET.finditer(text):
        depth += bool(match[1]) - bool(match[2])
        if depth > limit:
            return True
    return False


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
