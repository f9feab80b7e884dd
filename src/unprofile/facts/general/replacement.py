"""What the rules of generalising read and give."""

from typing import NamedTuple

from unprofile.result import Fact


class Mention(NamedTuple):
    """A fact, and its words `first:stop`."""

    fact: Fact
    first: int
    stop: int


class Replacement(NamedTuple):
    """New words for the characters `start:end`, which hold one or more mentions in a row."""

    first_mention: int
    mentions: int
    start: int
    end: int
    words: str
