"""Numbers for masks, so that the same person or place has the same one throughout."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from unprofile.facts.lists import key_of
from unprofile.facts.mentions import TITLES
from unprofile.text.fact import Fact
from unprofile.text.identifiers import MASK

NUMBERED_MASK = re.compile(rf"(?={MASK})\[(\w+) (\d+)\]")
_SEXED_TITLES = {"mr": "man", "sir": "man", "mrs": "woman", "ms": "woman", "miss": "woman"}
# If more people than this share a word of their names, only the latest ones are compared.
_MAX_NAMESAKES = 20
# The words that join two names of one person. "@" stands for the second name.
_ALIAS = re.compile(
    r",? ?\(?(?:(?:aka|a\.k\.a\.|(?:also |better )?known as|who goes by|spel(?:t|led)) \W?@"
    r"|or \W?@\W?,? (?:as (?:\w+ ){1,2}call|for short|to (?:his|her|their|us)\b))"
)
# "Mrs Lee, his wife" is not the Lee who was named before.
_ANOTHERS = re.compile(r"@, (?:his|her|their) |\b(?:his|her|their) [\w-]+,? @")
_NEARBY = 40


@dataclass
class _Person:
    number: int
    words: set[str]
    sexes: set[str]
    initials: set[str]


@dataclass
class Numbering:
    """The numbers given out in one text or document. Each kind counts from 1."""

    _counts: Counter[str] = field(default_factory=Counter)
    _numbers: dict[tuple[str, str], int] = field(default_factory=dict)
    _people: dict[str, list[_Person]] = field(default_factory=dict)

    def skip_those_in(self, text: str) -> None:
        """Skip the numbers that an earlier masking left in the text, as they stand for others."""
        for kind, number in NUMBERED_MASK.findall(text):
            self._counts[kind] = max(self._counts[kind], int(number))

    def mask(self, kind: str, text: str) -> str:
        return f"[{kind} {self._number(kind, text)}]"

    def mask_apart(self, name: str) -> str:
        """Mask a name that is known to be a new person, as speaker "Sam" is beside "Sam Osei"."""
        key = "name", key_of(name)
        if key not in self._numbers:
            person = _Person(self._next("name"), set(), set(), set())
            self._numbers[key] = self._person(name, person).number
        return f"[name {self._numbers[key]}]"

    def masks(self, text: str, facts: Sequence[Fact], author: str = "") -> list[str]:
        """Return a mask for each fact. The text may show that two names are one person.

        Nobody calls themself "Mr Lee", so that is someone else where the `author` is Ann Lee.
        """
        self.skip_those_in(text)
        masks, named, reached = [], None, 0
        for fact in facts:
            if fact.kind != "name":
                masks.append(self.mask(fact.kind, fact.text))
                continue
            before = text[max(reached, fact.start - _NEARBY) : fact.start]
            around = f"{before}@{text[fact.end : fact.end + _NEARBY]}"
            is_alias = fact.start - reached < _NEARBY and _ALIAS.match(around)
            is_anothers = _ANOTHERS.search(around) is not None
            is_anothers |= (
                bool(author) and key_of(fact.text).rpartition(" ")[2] in key_of(author).split()
            )
            named = self._person(fact.text, named if is_alias else None, is_anothers)
            masks.append(f"[name {named.number}]")
            reached = fact.end
        return masks

    def renumber(self, original: str, text: str, masks: Sequence[tuple[int, int, str]]) -> str:
        """Give this document's numbers to a passage that was masked apart from the rest of it."""
        facts = [Fact(a, b, original[a:b], old[1:].split()[0]) for a, b, old in masks]
        new = dict(zip((old for *_, old in masks), self.masks(original, facts), strict=True))
        return NUMBERED_MASK.sub(lambda old: new.get(old[0], old[0]), text) if new else text

    def _number(self, kind: str, text: str) -> int:
        if kind == "name":
            return self._person(text).number
        key = (re.sub(r"\D", "", text)[-10:] if kind == "phone" else "") or key_of(text)
        if (kind, key) not in self._numbers:
            self._numbers[kind, key] = self._next(kind)
        return self._numbers[kind, key]

    def _next(self, kind: str) -> int:
        self._counts[kind] += 1
        return self._counts[kind]

    def _person(
        self, text: str, known: _Person | None = None, is_anothers: bool = False
    ) -> _Person:
        """Find whom a name means.

        "Ann", "Ms Lee" and "Ann Lee" are one person, and "Tom Lee" and "Mr Lee" are another.
        """
        name = key_of(text).split()
        sexes = {_SEXED_TITLES[word] for word in name if word in _SEXED_TITLES}
        initials = {word for word in name if len(word) == 1 and word.isalpha()}
        words = {word for word in name if len(word) > 1 and word not in (*TITLES, "'s")}
        words = words or {" ".join(name)}
        matches = [
            person
            for word in words
            for person in self._people.get(word, [])[-_MAX_NAMESAKES:]
            if (words <= person.words or person.words <= words)
            and len(sexes | person.sexes) < 2
            and (initials <= person.initials or person.initials <= initials)
            and not (is_anothers and sexes - person.sexes and words < person.words)
        ]
        person = known or max(matches, key=lambda p: (len(words & p.words), p.number), default=None)
        person = person or _Person(self._next("name"), set(), set(), set())
        person.initials |= initials
        for word in words - person.words:
            self._people.setdefault(word, []).append(person)
        person.words |= words
        person.sexes |= sexes
        return person
