"""Find the tables that are forms: a label in one cell, and its value in the next."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from unprofile.tables.formats.word.passages import Paragraph
from unprofile.tables.formats.word.vocabulary import tag
from unprofile.tables.speakers import find_speakers


class _Pair(NamedTuple):
    label: Paragraph
    values: list[Paragraph]

    @property
    def name(self) -> str:
        return " ".join(self.label.text.split()).rstrip(": ")

    @property
    def line(self) -> str:
        """As a cover sheet without a table would have it."""
        return " ".join([f"{self.name}:", *(w for v in self.values[:1] for w in v.text.split())])


def form_cells(paragraphs: list[Paragraph]) -> dict[Paragraph, str | None]:
    """Each paragraph of a value with its label, and each label with None."""
    by_node = {each.node: each for each in paragraphs if each.text.strip()}
    tables = dict.fromkeys(next(node.iterancestors(tag("w:tbl")), None) for node in by_node)
    cells: dict[Paragraph, str | None] = {}
    for table in tables:
        rows = (
            []
            if table is None
            else [[*_pairs(row, by_node)] for row in table.iterfind(tag("w:tr"))]
        )
        # A first row that alone looks like a field is a header, such as "Name" and "Comment".
        if len(rows) == 1 or find_speakers(pair.line for row in rows[1:] for pair in row).fields:
            pairs = [pair for row in rows for pair in row]
            fields = find_speakers(pair.line for pair in pairs).fields
            for pair in pairs:
                if pair.line in fields:
                    cells |= {pair.label: None, **dict.fromkeys(pair.values, pair.name)}
    return cells


def _pairs(row: Any, by_node: Mapping[Any, Paragraph]) -> Iterator[_Pair]:
    cells = [
        [by_node[node] for node in cell if node in by_node] for cell in row.iterfind(tag("w:tc"))
    ]
    if len(cells) in (2, 4):
        for labels, values in zip(cells[::2], cells[1::2], strict=True):
            if len(labels) == 1:
                yield _Pair(labels[0], values)
