"""What the parts of a nested row are, whichever program wrote it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from unprofile.facts.headings import Holds, holds_by_heading
from unprofile.tables.attachments import is_attachment
from unprofile.tables.classifier import classify_cell
from unprofile.tables.formats.json_syntax import DECODER, is_shallow
from unprofile.tables.joins import Join, joins_in
from unprofile.tables.labels import is_plain, looks_like_a_person, names_token_ids
from unprofile.tables.paths import KeyAddress, Keys, Number, as_text
from unprofile.tables.pieces import Piece, Role

_SPEAKER_KEYS = ("role", "from", "sender", "author", "speaker")
_USERS = {"user", "human", "prompter"}
_TOOLS = {"tool", "function", "function_call", "function_response", "observation", "ipython"}
_MACHINES = {"system", "developer", "assistant", "gpt", "chatgpt", "model", "bot", "ai", *_TOOLS}
_SAID_KEYS = {"content", "value", "text", "parts", "tool_calls", "message"}
#: What stands under these, or has them as its type, is a program's words and has a program's name.
_CALL = re.compile(
    r"tools?|functions?|tool_choice|(?:server_)?(?:tool|function)_?(?:use|calls?|result|response"
    r"|call_output|declarations)",
    re.IGNORECASE,
)
_CALL_KEYS = {"name", "id", "call_id", "tool_call_id", "tool_use_id"}
_SCHEMAS = {"fields", "features", "columns"}
_WORD = re.compile(r"[a-z_/-]+")
_OPENS_JSON = re.compile(r'\s*(?:\[\s*)*(?:\{\s*["}]|(?<=\[)\s*")')
_LONG_LIST, _LARGEST_TAG = 16, 255


class Leaf(NamedTuple):
    #: The keys that lead to it, without its places in lists. A step into JSON text is -1.
    path: Keys
    value: Any
    #: A program wrote it, so it keeps its wording.
    is_generated: bool


@dataclass
class Outline:
    """Places go on into a string that holds JSON, as if it were that JSON."""

    leaves: dict[Keys, Leaf] = field(default_factory=dict)
    #: The paths that hold a role, a type, a function's name, JSON, token ids or nothing.
    other_paths: dict[Keys, None] = field(default_factory=dict)
    #: Keys and functions' names that are not everyday words.
    labels: list[Piece] = field(default_factory=list)
    #: Outer ones come first.
    joins: list[Join] = field(default_factory=list)
    #: For each fragment, the place of the text that it is part of.
    leaders: dict[Keys, Keys] = field(default_factory=dict)
    #: The strings that hold JSON. Inner ones come last.
    embedded: dict[Keys, str] = field(default_factory=dict)
    #: How many numbers each list of token ids has.
    token_ids: dict[Keys, int] = field(default_factory=dict)
    attachments: dict[Keys, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, row: Any) -> "Outline":
        outline = cls()
        outline._add(row, (), (), False)
        return outline

    def whole(self, place: Keys) -> Keys:
        """The place of the text that the string at this place belongs to."""
        while place in self.leaders:
            place = self.leaders[place]
        return place

    def hosts(self, place: Keys) -> list[Keys]:
        """The strings of JSON that a place lies in, from the outermost."""
        return [place[:n] for n in range(1, len(place)) if place[:n] in self.embedded]

    @cached_property
    def within(self) -> dict[Keys, list[Keys]]:
        """The places of the values in each outermost string of JSON."""
        found: dict[Keys, list[Keys]] = {}
        for place, leaf in self.leaves.items():
            if -1 in leaf.path and (hosts := self.hosts(place)):
                found.setdefault(hosts[0], []).append(place)
        return found

    def _add(self, value: Any, place: Keys, path: Keys, is_generated: bool) -> None:
        if type(value) is dict:
            self._add_fields(value, place, path, is_generated)
        elif type(value) is list:
            # Of a vector, a few numbers show what it holds.
            is_vector = len(value) > _LONG_LIST and all(map(_is_fraction, value[:4]))
            for index, item in enumerate(value[:4] if is_vector else value):
                self._add(item, (*place, index), path, is_generated)
        elif type(value) is str and path and (inner := _json_in(value)) is not None:
            self.embedded[place], self.other_paths[path] = value, None
            self._add(inner, place, (*path, -1), is_generated)
        elif path and is_attachment(value):
            self.attachments[place], self.other_paths[path] = value, None
        elif value is not None:
            self.leaves[place] = Leaf(path, value, is_generated)
        if value is None or (path and type(value) in (dict, list) and not value):
            self.other_paths[path] = None

    def _add_fields(self, fields: dict[Any, Any], place: Keys, path: Keys, generated: bool) -> None:
        parent = str(path[-1]) if path else ""
        speaker_key, speaker = _speaker_of(fields)
        is_call = speaker in _TOOLS or bool(
            _CALL.fullmatch(parent) or _CALL.fullmatch(str(fields.get("type"))[:40])
        )
        generated = generated or is_call or speaker in _MACHINES
        for join in joins_in(fields, place):
            self.joins.append(join)
            self.leaders |= dict.fromkeys(join.places, join.leader)
            if join.leader[-1] == -1 and join.leader not in self.leaves:
                within = (*path, *join.places[0][len(place) :: 2])
                self.leaves[join.leader] = Leaf(within, join.text, generated)
        for key, value in fields.items():
            inner, below = (*place, key), (*path, key)
            if type(key) is str and not is_plain(key):
                role = _role_of_key(key, parent, type(value) is dict)
                self.labels.append(Piece(KeyAddress(inner), key, *role))
            if type(value) is str and (
                key == speaker_key
                or (key == "role" and parent == "author" and value in _USERS | _MACHINES)
                or (key in _CALL_KEYS and is_call)
                or (key == "name" and parent in _SCHEMAS and len(fields) > 1)
                or (key == "type" and path and _WORD.fullmatch(value))
            ):
                self.other_paths[below] = None
                self.labels += [] if is_plain(value) else [Piece(inner, value, Role.LABEL)]
            elif type(value) is list and _holds_token_ids(str(key), value, fields):
                self.token_ids[inner], self.other_paths[below] = len(value), None
            else:
                is_prompt = key == "system" and type(fields.get("messages")) is list
                self._add(value, inner, below, generated or is_prompt)

    def pieces(self) -> Iterator[Piece]:
        """For a tree that has no columns."""
        yield from self.labels
        for place, leaf in self.leaves.items():
            if place not in self.leaders and (piece := piece_of(place, leaf, Role.NOTE)):
                yield piece


def piece_of(place: Keys, leaf: Leaf, sentences: Role) -> Piece | None:
    """A value that is in no column is judged by its keys and its shape, as a column would be."""
    if type(leaf.value) in (bool, bytes):
        return None
    text, heading = as_text(leaf.value), _heading(leaf.path)
    holds = holds_of(heading, text[:400])
    if holds and holds.identifies:
        return Piece(place, text, Role.PERSON, holds.fact)
    if holds is Holds.TEXT:
        return Piece(place, text, Role.NOTE if leaf.is_generated else sentences)
    if holds is None or holds.describes:
        return Piece(place, text, Role.FIELD, heading)
    return None if type(leaf.value) is not str or is_plain(text) else Piece(place, text, Role.LABEL)


holds_of = lru_cache(maxsize=4096)(classify_cell)


def is_sentence(leaf: Leaf) -> bool:
    return type(leaf.value) is str and holds_of(_heading(leaf.path), leaf.value[:400]) is Holds.TEXT


def _heading(path: Keys) -> str:
    return ".".join(key for key in path if type(key) is str)


def _speaker_of(fields: dict[Any, Any]) -> tuple[str | None, str]:
    """The key and the role, if this is a turn in a chat with a model."""
    if not _SAID_KEYS.isdisjoint(fields):
        for key in _SPEAKER_KEYS:
            role = role.get("role") if type(role := fields.get(key)) is dict else role
            if type(role) is str and ((role := role.lower()) in _USERS or role in _MACHINES):
                return key, role
    return None, ""


@lru_cache(maxsize=4096)
def _role_of_key(key: str, parent: str, holds_fields: bool) -> tuple[Role, str]:
    if (holds := holds_of("", key)) and holds.identifies:
        return Role.PERSON, holds.fact
    lists_people = parent.endswith("s") and holds_by_heading(parent) is Holds.NAME
    if lists_people and holds_fields:
        return Role.PERSON, Holds.NAME.fact
    return Role.NAME if lists_people or looks_like_a_person(key) else Role.LABEL, ""


def _json_in(text: str) -> Any:
    if _OPENS_JSON.match(text) and is_shallow(text):
        try:
            return DECODER.decode(text)
        except json.JSONDecodeError:
            pass
    return None


def _is_fraction(value: Any) -> bool:
    return type(value) is float or (type(value) is Number and "." in value)


def _holds_token_ids(key: str, items: list[Any], fields: dict[Any, Any]) -> bool:
    while items and type(items[0]) is list:
        items = items[0]
    if not items or type(items[0]) not in (int, Number) or _is_fraction(items[0]):
        return False
    if key == "labels" and "input_ids" in fields:
        # For a language model these are the ids again, and for a tagger they are small numbers.
        return any(type(n) in (int, Number) and float(n) > _LARGEST_TAG for n in items)
    return names_token_ids(key) or (key == "bytes" and "token" in fields)
