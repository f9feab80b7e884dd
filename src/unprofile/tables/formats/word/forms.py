"""Find the cells of tables that hold no running words: labels, their values, and speakers."""

from collections.abc import Iterator
from typing import NamedTuple

from unprofile.tables.formats.word.passages import Paragraph
from unprofile.tables.formats.word.vocabulary import tag
from unprofile.tables.insets import label_holds, personal_columns, speaker_cells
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


class Cells:
    """The paragraphs of a document's tables, by what they are."""

    def __init__(self, paragraphs: list[Paragraph]) -> None:
        #: Each paragraph of a value with its label, and each label or count with None.
        self.fields: dict[Paragraph, str | None] = {}
        #: Each speaker's label, and each paragraph in the next cell, with who speaks.
        self.labels: dict[Paragraph, str] = {}
        self.spoken: dict[Paragraph, str] = {}
        by_node = {each.node: each for each in paragraphs if each.text.strip()}
        tables = dict.fromkeys(next(node.iterancestors(tag("w:tbl")), None) for node in by_node)
        for table in (table for table in tables if table is not None):
            rows = [
                [[by_node[p] for p in cell if p in by_node] for cell in row.iterfind(tag("w:tc"))]
                for row in table.iterfind(tag("w:tr"))
            ]
            if not self._add_form([[*_pairs(row)] for row in rows]):
                self._add_columns(rows)

    def _add_form(self, rows: list[list[_Pair]]) -> bool:
        # A first row that alone looks like a field is a header, such as "Name" and "Comment".
        if len(rows) > 1 and not find_speakers(p.line for row in rows[1:] for p in row).fields:
            return False
        pairs = [pair for row in rows for pair in row]
        fields = find_speakers(pair.line for pair in pairs).fields
        for pair in pairs:
            if pair.line in fields:
                self.fields |= {pair.label: None, **dict.fromkeys(pair.values, pair.name)}
        return bool(fields)

    def _add_columns(self, rows: list[list[list[Paragraph]]]) -> None:
        texts = [[" ".join(each.text for each in cell) for cell in row] for row in rows]
        speakers, headings = speaker_cells(texts), personal_columns(texts)
        for number, row in enumerate(rows):
            for index, cell in enumerate(row):
                if (number, index) in speakers and len(cell) == 1:
                    self.labels[cell[0]] = name = cell[0].text.strip().rstrip(" :")
                    self.spoken |= {p: name for later in row[index + 1 :] for p in later}
                elif number and index in headings:
                    self.fields |= dict.fromkeys(cell, headings[index])
                elif (not number and index in headings) or _is_count(texts[number], index):
                    self.fields |= dict.fromkeys(cell)


def _is_count(row: list[str], index: int) -> bool:
    """The finder would read a number as the end of the cell before it."""
    is_asked = "?" in row[0] or label_holds(row[0])
    return row[index].isdecimal() and len(row[index]) < 4 and not is_asked


def _pairs(cells: list[list[Paragraph]]) -> Iterator[_Pair]:
    if len(cells) in (2, 4):
        for labels, values in zip(cells[::2], cells[1::2], strict=True):
            if len(labels) == 1:
                yield _Pair(labels[0], values)
