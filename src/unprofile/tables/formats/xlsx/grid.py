"""Read the values of a workbook's sheets, and what each hides."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, Any

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.formats.xlsx.cells import decode_text
from unprofile.tables.formats.xlsx.markup import is_on
from unprofile.tables.paths import as_text

#: A row and a column, counted from 1.
Place = tuple[int, int]


@dataclass(eq=False)
class Grid:
    title: str
    part: str
    is_visible: bool
    rows: list[tuple[Any, ...]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)

    def at(self, row: int, column: int) -> Any:
        cells = self.rows[row - 1] if row <= len(self.rows) else ()
        return cells[column - 1] if column <= len(cells) else None

    def filled(self) -> Iterator[tuple[Place, Any]]:
        for row, cells in enumerate(self.rows, 1):
            yield from (((row, c), value) for c, value in enumerate(cells, 1) if value is not None)


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        """openpyxl's own removes `x005F_`, after which an escaped code would be decoded too."""
        if (part := self.package.find(SHARED_STRINGS)) is not None:
            with self.archive.open(part.PartName[1:]) as stream:
                for _, node in iterparse(stream):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        self.shared_strings.append(Text.from_tree(node).content)
                        node.clear()


def read_grids(stream: IO[bytes], name: str) -> list[Grid]:
    reader = _Reader(stream, read_only=True, data_only=True, keep_links=False)
    reader.read_manifest()
    reader.read_strings()
    reader.read_workbook()
    apply_stylesheet(reader.archive, book := reader.wb)
    dates = book.epoch, book._date_formats, book._timedelta_formats
    grids = []
    for sheet, relation in reader.parser.find_sheets():
        if relation.Type.endswith("/worksheet") and relation.target in reader.valid_files:
            grids.append(Grid(sheet.name, relation.target, sheet.state == "visible"))
            with reader.archive.open(relation.target) as xml:
                _fill(grids[-1], WorkSheetParser(xml, reader.shared_strings, True, *dates), name)
    return grids


def as_texts(rows: Sequence[Sequence[Any]]) -> list[list[str]]:
    return [[as_text(value) for value in row] for row in rows]


def _fill(grid: Grid, parser: Any, name: str) -> None:
    count = 0
    for number, cells in parser.parse():
        values = {c["column"]: c["value"] for c in cells if c["value"] is not None}
        count += (width := max(values, default=0))
        if count > limits.MAX_SHEET_CELLS or number > limits.MAX_SHEET_ROWS:
            raise InputError(
                f"{name} has over {limits.MAX_SHEET_CELLS:,} cells or "
                f"{limits.MAX_SHEET_ROWS:,} rows, the limits for a sheet.",
                "Save it as CSV.",
            )
        grid.rows += [()] * (number - len(grid.rows))
        row = map(values.get, range(1, width + 1))
        grid.rows[number - 1] = tuple(decode_text(v) if type(v) is str else v for v in row)
        if _is_hidden(parser.row_dimensions.pop(str(number), {}), "ht"):
            grid.hidden_rows.add(number)
    for span in parser.column_dimensions.values():
        if _is_hidden(span, "width"):
            last = min(int(span["max"]), limits.MAX_COLUMNS)
            grid.hidden_columns.update(range(int(span["min"]), last + 1))


def _is_hidden(attributes: Mapping[str, str], size: str) -> bool:
    return is_on(attributes.get("hidden")) or float(attributes.get(size) or 1) == 0
