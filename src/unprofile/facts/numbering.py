"""Numbers for masks, so that the same person or place has the same one throughout."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from unprofile.facts.lists import key_of
from unprofile.facts.recognisers.names import TITLES
from unprofile.text.edits import Edit
from unprofile.text.identifiers import MASK

NUMBERED_MASK = re.compile(rf"(?={MASK})\[(\w+) (\d+)\]")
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

    def skip_those_in(self, text: str) -> None:
        """A text that was masked before has numbers that stand for something else."""
        for kind, number in NUMBERED_MASK.findall(text):
            self._counts[kind] = max(self._counts[kind], int(number))

    def mask(self, kind: str, text: str) -> str:
        return f"[{kind} {self._number(kind, text)}]"

    def renumber(self, original: str, text: str, masks: Iterable[tuple[int, int, str]]) -> str:
        """Give this document's numbers to a passage that was masked apart from the rest of it."""
        self.skip_those_in(original)
        new = {old: self.mask(old[1:].split()[0], original[start:end]) for start, end, old in masks}
        return NUMBERED_MASK.sub(lambda old: new.get(old[0], old[0]), text) if new else text

    def _number(self, kind: str, text: str) -> int:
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
        """One person is "Ann", "Ms Lee" and "Ann Lee"; another is "Tom Lee" and "Mr Lee"."""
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


def numbered_masks(edits: Iterable[Edit]) -> list[tuple[int, int, str]]:
    """Start, end and mask of the edits that wrote a numbered one."""
    return [(e.start, e.end, e.after) for e in edits if NUMBERED_MASK.fullmatch(e.after)]
