"""The pieces of a file that can hold words, and the role that decides what becomes of each."""

from enum import StrEnum
from typing import Any, NamedTuple

#: Where a piece lies in its record. Only its format reads it, and it must be hashable.
Address = Any


class Role(StrEnum):
    #: Someone's own words. Their facts are hidden, and they are reworded.
    BODY = "body"
    #: As the body, but it needs no full stop.
    HEADING = "heading"
    #: Running words that keep their wording, such as a transcriber's note. Their facts are hidden.
    NOTE = "note"
    #: A value under a label, as on a cover sheet. It goes whole if the label says that it is
    #: personal, and otherwise its facts become labels.
    FIELD = "field"
    #: The name of something, such as a file, a tab or a cue. Whoever it names is hidden.
    NAME = "name"
    #: A name that programs rely on, such as a heading or a key. One word alone is left as it is,
    #: unless it was hidden elsewhere.
    LABEL = "label"
    #: Secrets, contact details and names are hidden, and every other character stays.
    CODE = "code"
    #: All of it names, locates or contacts someone, so a keyed pseudonym takes its place.
    PERSON = "person"

    @property
    def is_reworded(self) -> bool:
        return self in (Role.BODY, Role.HEADING)


class Piece(NamedTuple):
    address: Address
    text: str
    role: Role
    #: What a field stands under, such as "Date of birth". For a person, a kind such as "email".
    label: str = ""
