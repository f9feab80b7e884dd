"""Numbers for masks, so that the same person or place has the same one throughout."""

import re
from collections import Counter
from dataclasses import dataclass, field

from unprofile.facts.lists import key_of
from unprofile.facts.recognisers.names import TITLES

_SEXED_TITLES = {"mr": "man", "sir": "man", "mrs": "woman", "ms": "woman", "miss": "woman"}
# A word that more people share than this is matched with the latest of them only.
_MAX_NAMESAKES = 20


@dataclass
class _Person:
    number: int
    words: set[str]
    sexes: set[str]


@dataclass
class Numbering:
    """The numbers given out in one text or document. Each kind counts from 1."""

    _counts: Counter[str] = field(default_factory=Counter)
    _numbers: dict[tuple[str, str], int] = field(default_factory=dict)
    _people: dict[str, list[_Person]] = field(default_factory=dict)

    def number(self, kind: str, text: str) -> int:
        key = re.sub(r"\D", "", text)[-10:] if kind == "phone" else key_of(text)
        key = key or key_of(text)
        if kind == "name":
            return self._person(key.split()).number
        if (kind, key) not in self._numbers:
            self._numbers[kind, key] = self._next(kind)
        return self._numbers[kind, key]

    def _next(self, kind: str) -> int:
        self._counts[kind] += 1
        return self._counts[kind]

    def _person(self, name: list[str]) -> _Person:
        """ "Ann", "Ms Lee" and "Ann Lee" are one person; "Tom Lee" and "Mr Lee" are another."""
        sexes = {_SEXED_TITLES[word] for word in name if word in _SEXED_TITLES}
        words = {word for word in name if len(word) > 1 and word not in (*TITLES, "'s")}
        words = words or {" ".join(name)}
        known = [one for word in words for one in self._people.get(word, [])[-_MAX_NAMESAKES:]]
        matches = [
            person
            for person in known
            if (words <= person.words or person.words <= words) and len(sexes | person.sexes) < 2
        ]
        person = max(matches, key=lambda person: person.number, default=None)
        person = person or _Person(self._next("name"), set(), set())
        for word in words - person.words:
            self._people.setdefault(word, []).append(person)
        person.words |= words
        person.sexes |= sexes
        return person
