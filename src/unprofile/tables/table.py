"""A whole table in memory, for the commands that learn from one or judge one."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from unprofile.errors import InputError
from unprofile.notices import logger
from unprofile.tables.files import InputFile
from unprofile.tables.names import choose_text_column
from unprofile.tables.opening import open_sources
from unprofile.tables.pieces import Piece
from unprofile.tables.source import Reading, Record, Source, no_column_error
from unprofile.text.folding import fold, fold_label

#: A path, a table, a DataFrame, a mapping of columns, a list of records or a list of texts.
TableLike = Any


class Table:
    """The rows of a file, a folder or Python's own columns. Names are matched loosely."""

    def __init__(self, name: str, sources: Sequence[Source]) -> None:
        self.name = name
        self._parts = [
            (source, [record for record in source.scan() if record.row is not None])
            for source in sources
        ]
        self._samples = _merged_samples(sources)
        self.columns = list(self._samples)

    def __len__(self) -> int:
        return sum(len(records) for _, records in self._parts)

    def match(self, name: str) -> str | None:
        """The column that `name` loosely stands for, as the table spells it."""
        found = (source.match(name) for source, rows in self._parts if rows or source.columns)
        return next((column for column in found if column is not None), None)

    def find(self, name: str) -> str:
        """Like `match`, but the column must be there."""
        if (column := self.match(name)) is None:
            raise no_column_error(self.name, name, self.columns)
        return column

    def column(self, name: str) -> list[str | None]:
        """Each cell as text, or None where it is empty."""
        name = self.find(name)
        cells: list[str | None] = []
        for source, records in self._parts:
            column = source.match(name)
            texts = ("" if column is None else source.cell(record, column) for record in records)
            cells += [text if text.strip() else None for text in texts]
        return cells

    def texts(self, name: str) -> list[str]:
        return [cell or "" for cell in self.column(name)]

    def labels(self, name: str) -> list[str | None]:
        """Like `column`, in lower case and without stray spaces."""
        cells = self.column(name)
        labels = {cell: fold_label(cell) for cell in set(cells)}
        return [labels[cell] for cell in cells]

    def text_column(self, name: str | None = None) -> str:
        """The named column, or else the one that obviously holds the text."""
        return choose_text_column(self._samples, self.name) if name is None else self.find(name)

    def likely_text_column(self, *names: str | None) -> str:
        """The first of these columns that is here, or else the obvious one."""
        return self.text_column(next((name for name in names if name and self.match(name)), None))


def read_table(path: str | os.PathLike[str], *, expected: Sequence[str | None] = ()) -> Table:
    """Read any supported file or folder. `expected` column names help to find the header."""
    sources = open_sources(path, Reading(expected=tuple(name for name in expected if name)))
    for source in sources:
        if source.problem_count:
            raise InputError(source.describe_problems(), "Fix or delete what is listed.")
        for note in source.notes:
            logger.info(note.parts[0])
    if not any(source.columns for source in sources):
        raise InputError(f"{os.fspath(path)} is empty.", "Export it again.")
    return Table(os.fspath(path), sources)


def as_table(data: TableLike, role: str, expected: Sequence[str | None] = ()) -> Table:
    """`role` names rows that have no file name. `expected` columns help to find a header."""
    if isinstance(data, str | os.PathLike):
        return read_table(data, expected=expected)
    return data if isinstance(data, Table) else Table(role, [_Columns(_columns_of(data, role))])


class _Columns(Source):
    def __init__(self, cells: dict[str, list[str | None]]) -> None:
        super().__init__(InputFile(""), "")
        self._cells = cells
        self.set_columns({name: index for index, name in enumerate(cells)})
        self.survey()

    def pieces(self, record: Record) -> list[Piece]:
        return []

    def left_out(self) -> list[str]:
        return []

    def scan(self) -> Iterator[Record]:
        rows = zip(*self._cells.values(), strict=True)
        return (Record(number, row=row) for number, row in enumerate(rows, 1))


def _merged_samples(sources: Sequence[Source]) -> dict[str, list[str]]:
    """Some texts of every column. Files may spell one column's name in different ways."""
    merged: dict[str, list[str]] = {}
    for source in sources:
        earlier = {fold(column): column for column in merged}
        for column, samples in source.samples.items():
            name = column if column in merged else earlier.get(fold(column), column)
            if len(merged.setdefault(name, [])) < 1000:
                merged[name] += samples
    return merged


def _columns_of(data: TableLike, role: str) -> dict[str, list[str | None]]:
    if hasattr(data, "to_pydict"):
        data = data.to_pydict()
    elif hasattr(data, "columns") and hasattr(data, "items"):
        data = {name: cells.where(cells.notna(), None) for name, cells in data.items()}
    if not isinstance(data, Mapping):
        try:
            rows = list(data)
        except TypeError:
            raise InputError(f"Give {role} as a path, a table, or a list of texts.") from None
        if rows and all(isinstance(row, Mapping) for row in rows):
            names = dict.fromkeys(name for row in rows for name in row)
            data = {name: [row.get(name) for row in rows] for name in names}
        else:
            data = {"text": rows}
    columns = {str(name): _as_cells(cells, name, role) for name, cells in data.items()}
    if len(lengths := {len(cells) for cells in columns.values()}) > 1:
        raise InputError(f"The columns of {role} differ in length: {sorted(lengths)}.")
    return columns


def _as_cells(cells: Sequence[Any], name: str, role: str) -> list[str | None]:
    if isinstance(cells, str) or not hasattr(cells, "__iter__"):
        raise InputError(f"Column {name!r} of {role} is one value.", "Give a list, one cell a row.")
    return [_as_cell(cell) for cell in cells]


def _as_cell(cell: Any) -> str | None:
    if cell is None or type(cell).__name__ == "NAType":
        return None
    if isinstance(cell, float):
        # Data frames turn whole numbers into floats wherever one is missing.
        return None if math.isnan(cell) else str(cell).removesuffix(".0")
    # The results of `unprofile.rewrite` can be given as they are.
    return str(getattr(cell, "text", cell)) or None
