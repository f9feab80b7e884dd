"""Tell what each cell outside the table's own rows is, on its sheet and on the others."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from unprofile.facts.headings import Holds, holds_by_heading
from unprofile.tables.classifier import classify_contents
from unprofile.tables.contents import Contents
from unprofile.tables.formats.xlsx.grid import Grid, Place, as_texts
from unprofile.tables.formats.xlsx.words import LONG_NUMBER, RoleRange, role_of, stretches
from unprofile.tables.header import count_subheaders, find_header
from unprofile.tables.labels import people_among
from unprofile.tables.names import unique_names
from unprofile.tables.paths import as_text
from unprofile.tables.pieces import Piece, Role
from unprofile.text import english
from unprofile.text.folding import fold

SNIFFED_ROWS = 300
ABOUT_THE_DATA = re.compile(
    r"(?i)\b(?:code ?book|dictionary|variables|legend|key|labels|read ?me|instructions|about"
    r"|metadata|questions|cover|contents)\b"
)
_LABEL_WORDS, _COVER_ROWS = 5, 30


class InCell(NamedTuple):
    """The address of a stretch of one cell's text."""

    sheet: str
    row: int
    column: int
    start: int
    end: int


class SheetLayout:
    """A sheet as titles, then rows of headings, then the rows of a table."""

    def __init__(self, grid: Grid, header: range, variables: Collection[str] = ()) -> None:
        self._grid, self._header, self._variables = grid, header, variables

    @classmethod
    def guessed(cls, grid: Grid, variables: Collection[str]) -> "SheetLayout":
        """`variables` are the folded headings of the table that is read."""
        head = as_texts(grid.rows[:SNIFFED_ROWS])
        rows = [row for row in head if any(row)]
        # A cover sheet has labels down its side, and so no header and no table.
        is_cover = sum(bool(_fields(row, is_sure=False)) for row in rows) > len(rows) / 4
        if is_cover and len(rows) <= _COVER_ROWS:
            return cls(grid, range(end := len(grid.rows) + 1, end), variables)
        index = find_header(head, ())
        # Nothing stands under the last of a few notes, so it is no header.
        is_last = index and not any(map(any, head[index + 1 :]))
        if index is None or is_last or _fields(head[index], is_sure=False):
            return cls(grid, range(1, 1), variables)
        below = count_subheaders(head[index], head[index + 1 : index + 3])
        return cls(grid, range(index + 1, index + 2 + below), variables)

    def pieces(self, row: int, calculated: Collection[Place]) -> Iterator[Piece]:
        """A formula's result is not reworded, since that would cost the formula."""
        values = self._grid.rows[row - 1]
        texts = [as_text(value) for value in values]
        is_title = row < self._header.start
        fields = {} if row in self._header else _fields(texts, is_sure=is_title)
        people = people_among(texts) if row in self._header else []
        for index, (value, text) in enumerate(zip(values, texts, strict=True)):
            found: list[RoleRange] = []
            is_fixed = self._is_codebook or (row, index + 1) in calculated
            holds = (
                Holds.NOTHING if row < self._header.stop else self._holds.get(index, Holds.NOTHING)
            )
            if holds.identifies and fold(text) not in self._variables:
                found = [RoleRange(0, len(text), Role.PERSON, holds.fact)]
            elif text in people:
                found = [RoleRange(0, len(text), Role.PERSON, Holds.NAME.fact)]
            elif index in fields and holds is not Holds.TEXT:
                found = [RoleRange(0, len(text), Role.FIELD, fields[index])]
            elif type(value) is not str:
                found = [RoleRange(0, len(text), Role.LABEL)] if LONG_NUMBER.fullmatch(text) else []
            elif fold(text) in self._variables or (row in self._header and _is_heading(text)):
                found = [RoleRange(0, len(text), Role.LABEL)]
            elif row < self._header.stop or (holds is Holds.TEXT and is_fixed):
                found = list(stretches(text))
            else:
                found = [RoleRange(0, len(text), Role.BODY if holds is Holds.TEXT else Role.NAME)]
            for start, end, role, label in found:
                address = InCell(self._grid.title, row, index + 1, start, end)
                yield Piece(address, text[start:end], role, label)

    @cached_property
    def _holds(self) -> dict[int, Holds]:
        contents: dict[int, Contents] = defaultdict(Contents)
        for (row, column), value in self._grid.filled():
            if row >= self._header.stop:
                contents[column - 1].see(as_text(value))
        width = range(1, max(contents, default=0) + 2)
        rows = [[as_text(self._grid.at(row, c)).strip() for c in width] for row in self._header]
        names = unique_names(rows[0] if rows else [""] * len(width))
        questions = dict(zip(names, rows[1], strict=True)) if rows[1:] else {}
        found = classify_contents({names[i]: seen for i, seen in contents.items()}, questions)
        return {index: found[names[index]] for index in contents}

    @cached_property
    def _is_codebook(self) -> bool:
        rows = [row for row in as_texts(self._grid.rows[self._header.stop - 1 :]) if any(row)]
        listed = sum(any(fold(cell) in self._variables for cell in row[:2]) for row in rows)
        return bool(ABOUT_THE_DATA.search(self._grid.title)) or listed > len(rows) / 2


def _is_heading(text: str) -> bool:
    """A question keeps its words, but a sentence may be someone's own."""
    return role_of(text) is Role.NAME or not re.search(r"(?i)\b(?:i|my|we)\b.*[^?:]$", text.strip())


def _fields(cells: list[str], is_sure: bool) -> dict[int, str]:
    """The cells that are values, with the label that stands before each."""
    filled = [(index, text.strip()) for index, text in enumerate(cells) if text.strip()]
    found: dict[int, str] = {}
    for (place, label), (index, value) in pairwise(filled):
        if place in found or value.endswith(":") or len(label.split()) > _LABEL_WORDS:
            continue
        is_marked = label.endswith(":")
        if is_marked or is_sure or len(filled) == 2:
            holds = holds_by_heading(label.rstrip(": "))
            if holds and (holds.fact if is_marked else holds.identifies and _is_value(value)):
                found[index] = label.rstrip(": ")
    return found


def _is_value(text: str) -> bool:
    """Beside "Name", a header has another heading and a codebook has an explanation."""
    if holds_by_heading(text):
        return False
    words = text.split()
    is_name = text.istitle() and any(
        word in english.proper_names() or not english.is_common_word(word)
        for word in map(str.lower, filter(str.isalpha, words))
    )
    return is_name or "@" in text or sum(map(str.isdigit, text)) > 3
