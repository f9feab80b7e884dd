"""Words outside the cells of a table: the pieces that they are offered as, and what comes back."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from unprofile.facts.headings import holds_by_heading
from unprofile.tables.pieces import Address, Piece, Role

_FIELD = re.compile(
    r"(?:^|(?<=[;|]))\s*(?P<label>[^\W\d][\w .'()/#-]{1,40}):[ \t]+(?P<value>[^;|]+)"
)
_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z\d])")
_NOTE_WORDS = 4
#: A shorter number is no phone number and no id.
LONG_NUMBER = re.compile(r"\d{7,}")


class RoleRange(NamedTuple):
    start: int
    end: int
    role: Role
    label: str = ""


def stretches(text: str) -> Iterator[RoleRange]:
    """A title, a prompt or the like, line by line. "Interviewer: X" is a label and its value."""
    for line in re.finditer(r"[^\r\n]+", text):
        reached = line.start()
        for found in _FIELD.finditer(line[0]):
            if (holds := holds_by_heading(found["label"])) and holds.fact:
                start, end = (line.start() + offset for offset in found.span("value"))
                yield RoleRange(reached, start, role_of(text[reached:start]))
                yield RoleRange(start, end, Role.FIELD, found["label"])
                reached = end
        yield RoleRange(reached, line.end(), role_of(text[reached : line.end()]))


def role_of(text: str) -> Role:
    return Role.NOTE if len(text.split()) >= _NOTE_WORDS else Role.NAME


def spliced(text: str, new: Mapping[tuple[int, int], str]) -> str:
    """`new` has a text for some stretches, by their start and end."""
    parts, reached = [], 0
    for (start, end), words in sorted(new.items()):
        parts += [text[reached:start], words]
        reached = end
    return "".join([*parts, text[reached:]])


@dataclass
class WorkbookTexts:
    """A trial copy asks for each text, which notes it as a piece. The real one gets the changes."""

    changes: Mapping[Address, str] = field(default_factory=dict)
    #: What became of texts of the table, so that a list or a formula still matches its cells.
    fates: Mapping[str, str] = field(default_factory=dict)
    pieces: dict[Address, Piece] = field(default_factory=dict)

    def whole(self, text: str, role: Role, label: str = "") -> str:
        address = text, role, label
        if any(map(str.isalnum, text)):
            self.pieces[address] = Piece(address, text, role, label)
        return self.changes.get(address, text)

    def text(self, text: str) -> str:
        if text in self.fates:
            return self.fates[text]
        new = {(a, b): self.whole(text[a:b], role, label) for a, b, role, label in stretches(text)}
        return spliced(text, new)

    def name(self, name: str) -> str:
        """A name may have no spaces, so "JoanPike" is read as two words too."""
        apart = _CAPITAL.sub(" ", name)
        new, new_apart = self.whole(name, Role.NAME), self.whole(apart, Role.NAME)
        return new if new != name or new_apart == apart else new_apart


def renamed(
    old: list[str], new: Callable[[str], str], numbered: str = "{} {}", most: int = 255
) -> dict[str, str]:
    """Names that differ in any letter case, by the old one in lower case."""
    wanted = {name.lower(): (name, new(name)) for name in old}
    found = {key: name for key, (name, wish) in wanted.items() if wish == name}
    taken, numbers = set(found), count(2)
    for key, (_, wish) in wanted.items():
        if key not in found:
            # Square brackets mean something in a formula.
            name = stem = wish.replace("[", "(").replace("]", ")")[:most].strip(" '") or "Name"
            while name.lower() in taken:
                name = numbered.format(stem[: most - 5], next(numbers))
            found[key] = name
            taken.add(name.lower())
    return found
