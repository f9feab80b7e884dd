"""A source whose rows are trees, so that a column's name is a path."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from unprofile.facts.headings import Holds
from unprofile.tables import limits
from unprofile.tables.attachments import cleaned
from unprofile.tables.files import InputFile
from unprofile.tables.formats.json_syntax import skip_space, spell, splice
from unprofile.tables.labels import safe_names
from unprofile.tables.outline import Leaf, Outline, is_sentence, piece_of
from unprofile.tables.paths import KeyAddress, Keys, Paths, as_text, edited
from unprofile.tables.pieces import Address, Piece, Role
from unprofile.tables.source import Changes, Record, Source, Values

#: An inner object with more keys than this is keyed by id, and the further ones are no columns.
_MOST_INNER_KEYS = 200
_SAID_KEYS = ("text", "content", "value")


class NestedSource(Source):
    """Each value is in one column, or else it is a piece."""

    is_nested = True

    def __init__(self, file: InputFile, format: str) -> None:
        super().__init__(file, format)
        self.paths = Paths()
        self.top: dict[str, None] = {}
        self._names: dict[Keys, str] = {}
        self._parents: set[Keys] = set()
        self._widths = Counter[Keys]()
        #: The paths at which a row has a value, or JSON in a string.
        self._filled: set[Keys] = set()
        self._has_token_ids = self._has_attachments = False
        self._latest: tuple[Record, Outline] | None = None

    def tree(self, record: Record, column: str | None = None) -> Any:
        """The row, or at least the branch of it that holds `column`."""
        return record.row

    def outlined(self, record: Record) -> Any:
        """The row, or at least the branches of it that can hold words."""
        return record.row

    def outline(self, record: Record) -> Outline:
        if not (latest := self._latest) or latest[0] is not record:
            self._latest = latest = record, Outline.of(self.outlined(record))
        return latest[1]

    def match(self, name: str) -> str | None:
        return self.paths.match(name)

    def texts(self, record: Record, column: str) -> list[tuple[Address, str]]:
        found = self._below(record, column)
        return [(place, value) for place, value in found.items() if type(value) is str]

    def scalars(self, record: Record, column: str) -> list[tuple[Address, str]]:
        found = self._below(record, column)
        return [(p, as_text(v)) for p, v in found.items() if v is not None and type(v) is not bool]

    def cell(self, record: Record, column: str) -> str:
        leaves = self.paths.walk(self.tree(record, column), column)
        if len(leaves) > 1 and self.outline(record).joins:
            leaves = list(self._below(record, column).items()) or leaves
        # Pandas writes a missing number as NaN.
        return "\n".join(as_text(value) for _, value in leaves if value == value)

    def role(self, record: Record, address: Address) -> Role:
        return Role.NOTE if self.outline(record).leaves[address].is_generated else Role.BODY

    def pieces(self, record: Record) -> list[Piece]:
        if record.row is None:
            return []
        outline = self.outline(record)
        # With named columns, no other text is reworded.
        sentences = Role.NOTE if self.reading.expected else Role.BODY
        loose = (
            piece_of(place, leaf, sentences)
            for place, leaf in outline.leaves.items()
            if place not in outline.leaders and self._is_loose(leaf)
        )
        return [*outline.labels, *filter(None, loose)]

    def left_out(self) -> list[str]:
        return losses(self._has_token_ids, self._has_attachments, self.reading.keep_pictures)

    def values(self, record: Record, changes: Changes, drop: Sequence[str]) -> Values:
        tree = self.tree(record)
        changes, dropped = self.revision(record, changes, drop)
        # The new file's columns are named before its rows are read.
        names = {
            a.place: new for a, new in changes.items() if type(a) is KeyAddress and a.place[1:]
        }
        row = edited(tree, changes, dropped, lambda p: self.new_names.get(p[-1], names.get(p)))
        return row if isinstance(row, dict) else {"text": row}

    def top_columns(self, drop: Sequence[str]) -> list[str]:
        return [self.new_names.get(column, column) for column in self.top if column not in drop]

    @cached_property
    def new_names(self) -> dict[Any, str]:
        keys = (key for path in self._names for key in path if type(key) is str)
        return safe_names([*self.top, *keys])

    def revision(
        self, record: Record, changes: Changes, drop: Sequence[str]
    ) -> tuple[dict[Address, str], set[Keys]]:
        """The new values and keys by their places in the row, and the places that go."""
        dropped = self.paths.places(self.tree(record), drop) if drop else set()
        if not (changes or self._has_token_ids or self._has_attachments):
            return {}, dropped
        changes, emptied = carried_out(self.outline(record), changes, self.reading.keep_pictures)
        return changes, dropped | emptied

    def survey(self) -> None:
        samples = self.samples
        super().survey()
        # What lies below a value's path, or only has parts below it, is no column of its own.
        inner = {path for path in self._names if self._owner(path) not in (None, path)}
        inner |= (self._parents & self._names.keys()) - self._filled
        self._filled -= inner
        self.columns = list(dict.fromkeys(n for p, n in self._names.items() if p not in inner))
        self.samples = {column: samples.get(column, []) for column in self.columns}
        for path in inner:
            owner, contents = self._owner(path), self.contents.pop(self._names[path], None)
            if owner is not None and contents and contents.has_sentence:
                for value in contents.values:
                    self.contents[self._names[owner]].see(value)

    def add_path(self, path: Keys, is_declared: bool = False) -> str | None:
        """The column's name, unless there are too many."""
        if path not in self._names and len(self._names) < limits.MAX_COLUMNS:
            known = max((n for n in range(len(path)) if path[:n] in self._parents), default=0)
            if known and not is_declared and self._widths[path[:known]] >= _MOST_INNER_KEYS:
                return None
            self._widths[path[:known]] += 1
            self._parents.update(path[:length] for length in range(len(path)))
            self._names[path] = self.paths.add(path)
        return self._names.get(path)

    def note_losses(self, outline: Outline) -> None:
        self._has_token_ids |= bool(outline.token_ids)
        self._has_attachments |= bool(outline.attachments)

    def observe(self, outline: Outline) -> None:
        self.note_losses(outline)
        for place, leaf in outline.leaves.items():
            path = leaf.path[: leaf.path.index(-1)] if -1 in leaf.path else leaf.path
            if (column := self.add_path(path)) is None:
                continue
            self._filled.add(path)
            if type(leaf.value) is not bytes and (path == leaf.path or is_sentence(leaf)):
                # A fragment follows its text, so it says nothing about its own column.
                if place not in outline.leaders:
                    self.contents[column].see(as_text(leaf.value))
                if type(leaf.value) is str:
                    self._sample(column, leaf.value)
        for path in outline.other_paths:
            if -1 not in path:
                self.add_path(path)

    def _owner(self, path: Keys) -> Keys | None:
        """The shortest start of the path at which some row has a value."""
        starts: Iterable[Keys] = (path[:n] for n in range(bool(path), len(path) + 1))
        return next((start for start in starts if start in self._filled), None)

    def _column_of(self, leaf: Leaf) -> Keys | None:
        """Where a path has strings in some rows and objects in others, it has their texts too."""
        if leaf.path in self._filled:
            return leaf.path
        owner = self._owner(leaf.path)
        holds = self.holds and owner is not None and self.holds.get(self._names[owner])
        if holds and holds is not Holds.TEXT:
            return None
        is_said = leaf.path[-1:] and leaf.path[-1] in _SAID_KEYS and -1 not in leaf.path
        return owner if type(leaf.value) is str and (is_said or is_sentence(leaf)) else None

    def _is_loose(self, leaf: Leaf) -> bool:
        """A column of ages stays, but an age that a tool was given is a fact in a turn."""
        if (path := self._column_of(leaf)) is None:
            return True
        holds = leaf.is_generated and self.holds and self.holds.get(self._names[path])
        return bool(holds and holds.describes)

    def _below(self, record: Record, column: str) -> dict[Keys, Any]:
        """The column's values by their places. A fragment gives the whole text that it is from."""
        outline, found = self.outline(record), {}
        is_one_column = column in self.samples
        for place, value in self.paths.walk(self.tree(record, column), column):
            if place in outline.embedded:
                for inner in map(outline.whole, outline.within.get(place, ())):
                    if self._column_of(outline.leaves[inner]) is not None:
                        found[inner] = outline.leaves[inner].value
            elif place in outline.leaders:
                whole = outline.whole(place)
                found[whole] = outline.leaves[whole].value
            elif (leaf := outline.leaves.get(place)) is None:
                if type(value) not in (str, bytes) and place[:-1] not in outline.token_ids:
                    found[place] = value
            elif not is_one_column or self._column_of(leaf) is not None:
                found[place] = value
        return found


def losses(has_token_ids: bool, has_attachments: bool, keeps_pictures: bool) -> list[str]:
    files = "pictures' metadata" if keeps_pictures else "pictures"
    return [
        *["token ids, which decode to the original text"] * has_token_ids,
        *[f"{files}, and any other files in its rows"] * has_attachments,
    ]


def carried_out(
    outline: Outline, changes: Changes, keeps_pictures: bool
) -> tuple[dict[Address, str], set[Keys]]:
    """Changes as the tree takes them: spread over fragments, and spliced into strings of JSON."""
    new: dict[Address, Any] = dict(changes)
    new |= {place: cleaned(file, keeps_pictures) for place, file in outline.attachments.items()}
    for join in outline.joins:
        if join.leader in new:
            new |= join.spread(new[join.leader])
    emptied = {(*place, i) for place, count in outline.token_ids.items() for i in range(count)}
    taken: set[tuple[Keys, str]] = set()
    for number, (address, name) in enumerate(changes.items(), 1):
        if type(address) is KeyAddress:
            parent = address.place[:-1]
            new[address] = name if (parent, name) not in taken else f"{name} ({number})"
            taken.add((parent, new[address]))
    if outline.embedded:
        _splice_embedded(outline, new, emptied)
    return new, emptied


def _splice_embedded(outline: Outline, new: dict[Address, str], emptied: set[Keys]) -> None:
    def host_of(place: Keys) -> Keys | None:
        return next(reversed(outline.hosts(place)), None)

    inside: dict[Keys | None, dict[Address, str]] = {}
    gone: dict[Keys | None, set[Keys]] = {}
    for address, text in new.items():
        place = address.place if type(address) is KeyAddress else address
        inside.setdefault(host_of(place), {})[address] = text
    for place in emptied:
        gone.setdefault(host_of(place), set()).add(place)
    for host, text in reversed(outline.embedded.items()):
        if host in inside or host in gone:
            start = skip_space(text, 0)
            text = splice(text, start, inside.get(host, {}), gone.get(host, set()), spell, host)
            new[host] = inside.setdefault(host_of(host), {})[host] = text
