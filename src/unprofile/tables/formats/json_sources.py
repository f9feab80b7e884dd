"""The rows of a JSON file, stored as records or as a data frame, and how a copy is written."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import IO, Any

from unprofile.tables.classifier import classify_contents
from unprofile.tables.contents import Contents
from unprofile.tables.files import InputFile
from unprofile.tables.formats import json_syntax as syntax
from unprofile.tables.labels import is_plain, unused
from unprofile.tables.names import unique_names
from unprofile.tables.nested import NestedSource, carried_out
from unprofile.tables.outline import Outline
from unprofile.tables.paths import KeyAddress, Keys, as_text
from unprofile.tables.pieces import Address, Piece, Role
from unprofile.tables.source import (
    Changes,
    Record,
    Revision,
    Values,
    Writer,
)
from unprofile.text.folding import fold

_KINDS: dict[Any, str] = {dict: "an object", str: "a string", list: "a list"}
_ROW_KEY = "the row's key"
_LONG_ID = re.compile(r"-?\d{6,}")
_REPEAT = re.compile(r" \(\d+\)")


class JsonSource(NestedSource):
    """One record a row. A row's `origin` is its key or index, if it has one."""

    def __init__(
        self,
        file: InputFile,
        format: str,
        records: Callable[[], Iterator[Record]],
        row_keys: Iterable[Any] = (),
    ):
        super().__init__(file, format)
        self._records = records
        self._row_keys = [key for key in row_keys if type(key) is str]
        self._spell = partial(syntax.spell, codec=file.codec)

    def pieces(self, record: Record) -> list[Piece]:
        if record.row is not None:
            key, (role, kind) = record.origin, self._role_of_keys
            is_named = type(key) is str and (role is Role.PERSON or not is_plain(key))
            return super().pieces(record) + [Piece(_ROW_KEY, key, role, kind)] * is_named
        if record.origin:
            return self._beside(record)
        comment = syntax.COMMENT.match(record.raw)
        return [Piece((), comment[1], Role.FIELD)] if comment else []

    @cached_property
    def _role_of_keys(self) -> tuple[Role, str]:
        """The rows' keys are judged as a column is."""
        contents = Contents()
        for key in self._row_keys:
            contents.see(key)
        holds = classify_contents({"key": contents})["key"]
        return (Role.PERSON, holds.fact) if holds.identifies else (Role.NAME, "")

    def _beside(self, record: Record) -> list[Piece]:
        """The fields before or after the rows."""
        outline = Outline.of(syntax.DECODER.decode(record.raw.join(record.origin)))
        self.note_losses(outline)
        # One long id for a whole file is that of a chat or an account, and not of a row.
        ids = [
            Piece(place, str(leaf.value), Role.PERSON, "id")
            for place, leaf in outline.leaves.items()
            if leaf.path[-1] == "id" and _LONG_ID.fullmatch(str(leaf.value))
        ]
        pieces = {piece.address: piece for piece in (*outline.pieces(), *ids)}
        return list(pieces.values())

    def scan(self) -> Iterator[Record]:
        kind = None
        for record in self._records():
            if record.row is not None:
                record.problem = self.file.fault(record.raw)
                # No column would cover a bare string among objects.
                if record.row and type(record.row) is not (kind := kind or type(record.row)):
                    record.problem = f"it is not {_KINDS[kind]}, as the first record is"
                if record.problem:
                    record.row = None
            yield record

    def match(self, name: str) -> str | None:
        return self.paths.match(name) if self.rows else name

    def twins(self, column: str) -> list[str]:
        alike = (c for c in self.columns if fold(_REPEAT.sub("", c)) == fold(column))
        return [other for other in alike if other != column]

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        stream.write(self.file.mark)
        is_first, keys = True, set[str]()
        while revision := (yield):
            record, changes = revision
            raw = record.raw
            if record.row is not None:
                key, changes, dropped = self._revised(record, changes, drop, keys)
                if changes or dropped:
                    raw = syntax.splice(raw, record.start, changes, dropped, self._spell)
            elif changes or (record.origin and not record.problem):
                raw = self._revised_frame(record, changes)
            head, rest = raw[: record.start], raw[record.start :]
            if record.row is not None and key is not None:
                old = head[head.index('"') : head.rindex('"') + 1]
                head = head.replace(old, self._spell(key, old))
            if is_first and (record.row is not None or record.problem):
                # If the rows before this one were dropped, the comma that followed them goes too.
                is_first = False
                head = head.replace(",", "", 1) if head.lstrip()[:1] == "," else head
            stream.write(self.file.encode(head + rest))

    def values(self, record: Record, changes: Changes, drop: Sequence[str]) -> Values:
        return super().values(record, {a: t for a, t in changes.items() if a != _ROW_KEY}, drop)

    def _revised(
        self, record: Record, changes: Changes, drop: Sequence[str], taken: set[str]
    ) -> tuple[str | None, dict[Address, str], set[Keys]]:
        """The row's new key, which is none of those `taken`, and then its `revision`."""
        changes = dict(changes)
        if (key := changes.pop(_ROW_KEY, None)) is not None:
            taken.add(key := unused(key, taken, len(taken) + 1))
        return key, *self.revision(record, changes, drop)

    def _revised_frame(self, record: Record, changes: Changes) -> str:
        if not record.origin:
            comment = syntax.COMMENT.match(record.raw)
            assert comment
            return record.raw[: comment.start(1)] + changes[()] + record.raw[comment.end() :]
        text, (before, after) = record.raw.join(record.origin), record.origin
        outline = Outline.of(syntax.DECODER.decode(text))
        changes, emptied = carried_out(outline, changes, self.reading.keep_pictures)
        text = syntax.splice(text, syntax.skip_space(text, 0), changes, emptied, self._spell)
        return text[len(before) : len(text) - len(after)]

    def _observe(self, record: Record) -> None:
        self.top.update(dict.fromkeys(record.row if type(record.row) is dict else ["text"]))
        self.observe(self.outline(record))


class FrameSource(JsonSource):
    """A data frame that is stored by column, or as pandas' `orient="split"` stores it."""

    unit = "row"

    def __init__(self, file: InputFile, format: str, text: str, document: dict[str, Any]) -> None:
        self._text, self._document, self._is_split = text, document, is_split(document)
        if self._is_split:
            header = unique_names(map(as_text, document["columns"]))
            self._slots: list[Any] = list(range(len(document["data"])))
            index = document.get("index")
            self._index = dict(enumerate(index if type(index) is list else ()))
        else:
            header, first = list(document), next(iter(document.values()))
            self._slots = list(first if type(first) is dict else range(len(first)))
            self._index = {slot: slot for slot in self._slots}
        self._numbers = {name: number for number, name in enumerate(header)}
        super().__init__(file, format, self._rows, self._index.values())

    def _cell(self, name: Any, slot: Any) -> Keys:
        return ("data", slot, self._numbers[name]) if self._is_split else (name, slot)

    def _rows(self) -> Iterator[Record]:
        for number, slot in enumerate(self._slots, 1):
            if self._is_split:
                row = dict(zip(self._numbers, self._document["data"][slot], strict=True))
            else:
                row = {name: cells[slot] for name, cells in self._document.items()}
            label = self._index.get(slot)
            # An index of several levels is a list.
            if type(label) is list:
                label = " ".join(level for level in label if type(level) is str)
            yield Record(number, row=row, origin=label)

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        def heading(name: Any) -> Keys:
            return ("columns", self._numbers[name]) if self._is_split else (name,)

        new: dict[Address, str] = {}
        dropped = {heading(name) for name in drop if name in self._numbers}
        unwritten, keys = set(self._slots), set[str]()
        holders = ["data", "index"] if self._is_split else list(self._numbers)
        while revision := (yield):
            record = revision[0]
            unwritten.remove(slot := self._slots[record.line - 1])
            key, changes, gone = self._revised(*revision, drop, keys)
            dropped |= {(*self._cell(name, slot), *rest) for name, *rest in gone}
            for address, text in changes.items():
                name, *rest = address.place if type(address) is KeyAddress else address
                place = (*self._cell(name, slot), *rest)
                if type(address) is KeyAddress and not rest:
                    new[heading(name) if self._is_split else KeyAddress((name,))] = text
                else:
                    new[KeyAddress(place) if type(address) is KeyAddress else place] = text
            if key is not None and self._is_split:
                label = self._index[slot]
                levels = [(n,) for n, level in enumerate(label) if type(level) is str]
                new |= {("index", slot, *n): key for n in (levels if type(label) is list else [()])}
            elif key is not None:
                new |= {KeyAddress((name, slot)): key for name in holders}
        dropped |= {(holder, slot) for holder in holders for slot in unwritten}
        text = syntax.splice(
            self._text, syntax.skip_space(self._text, 0), new, dropped, self._spell
        )
        stream.write(self.file.mark + self.file.encode(text))


def is_split(document: dict[str, Any]) -> bool:
    columns, rows = document.get("columns"), document.get("data")
    if type(columns) is not list or type(rows) is not list:
        return False
    is_even = all(type(row) is list and len(row) == len(columns) for row in rows)
    return is_even and document.keys() <= {"columns", "index", "data"}
