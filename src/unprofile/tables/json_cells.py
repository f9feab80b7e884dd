"""A flat table whose cells may hold JSON, as a chat log does once it is saved as CSV."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from unprofile.tables.classifier import JSON_OBJECT
from unprofile.tables.files import InputFile
from unprofile.tables.nested import carried_out, losses
from unprofile.tables.outline import Outline, is_sentence
from unprofile.tables.pieces import Address, Piece, Role
from unprofile.tables.source import Changes, Record, Source, Values


class JsonCellSource(Source):
    """Inside such a cell, an address is the cell's index and a place in its tree."""

    def __init__(self, file: InputFile, format: str) -> None:
        super().__init__(file, format)
        self._parsed = lru_cache(maxsize=32)(lambda column, cell: Outline.of({column: cell}))
        self._has_token_ids = self._has_attachments = False

    def texts(self, record: Record, column: str) -> list[tuple[Address, str]]:
        if not (outline := self._outline(record, index := self.positions[column])):
            return super().texts(record, column)
        return [
            ((index, place), leaf.value)
            for place, leaf in outline.leaves.items()
            if place not in outline.leaders and is_sentence(leaf)
        ]

    def beside_texts(self, record: Record, column: str) -> Iterator[Piece]:
        if outline := self._outline(record, index := self.positions[column]):
            yield from (p._replace(address=(index, p.address)) for p in outline.pieces())

    def role(self, record: Record, address: Address) -> Role:
        outline = type(address) is tuple and self._outline(record, address[0])
        return Role.NOTE if outline and outline.leaves[address[1]].is_generated else Role.BODY

    def left_out(self) -> list[str]:
        return losses(self._has_token_ids, self._has_attachments, self.reading.keep_pictures)

    def values(self, record: Record, changes: Changes, drop: Sequence[str]) -> Values:
        return super().values(record, self.by_cell(record, changes), drop)

    def by_cell(self, record: Record, changes: Changes) -> Changes:
        """Changes inside a cell are spliced into it, unless the whole cell is replaced."""
        if record.row is None or "{" not in record.raw:
            return changes
        cells = {address: new for address, new in changes.items() if type(address) is int}
        for column, index in self.positions.items():
            if index not in cells and (outline := self._outline(record, index)):
                own = {a[1]: new for a, new in changes.items() if a not in cells and a[0] == index}
                spliced, _ = carried_out(outline, own, self.reading.keep_pictures)
                if (column,) in spliced:
                    cells[index] = spliced[column,]
        return cells

    def _outline(self, record: Record, index: int) -> Outline | None:
        if "{" not in record.raw or index >= len(record.row):
            return None
        cell = self.value(record, index)
        outline = JSON_OBJECT.match(cell) and self._parsed(self.columns[index], cell)
        if not (outline and outline.embedded):
            return None
        self._has_token_ids |= bool(outline.token_ids)
        self._has_attachments |= bool(outline.attachments)
        return outline
