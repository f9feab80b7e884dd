"""One view of whatever holds the rows: a file, a table, columns, records or plain texts."""

import math
import os
from collections.abc import Mapping, Sequence
from typing import Any

from unprofile.errors import InputError
from unprofile.tables.names import listing
from unprofile.tables.table import Table, read_table
from unprofile.text.folding import fold_label

#: A path, a table, a DataFrame, a mapping of columns, a list of records or a list of texts.
Source = Any


class Rows:
    def __init__(self, source: Source, role: str, expected: Sequence[str | None] = ()) -> None:
        """`role` names rows that have no file name. `expected` columns help to find a header."""
        self.name = role
        if isinstance(source, str | os.PathLike):
            self.name = os.fspath(source)
            source = read_table(source, expected=expected)
        self._table = source if isinstance(source, Table) else None
        self._cells = {} if self._table is not None else _columns_of(source, role)
        self.columns: list[str] = list(self._cells if self._table is None else self._table.columns)

    def __len__(self) -> int:
        if self._table is not None:
            return len(self._table)
        return len(next(iter(self._cells.values()), []))

    def match(self, name: str) -> str | None:
        """The column that `name` loosely stands for, if there is one."""
        if self._table is None:
            loose = (column for column in self.columns if fold_label(column) == fold_label(name))
            return name if name in self.columns else next(loose, None)
        try:
            return self._table.find(name)
        except InputError:
            return None

    def find(self, name: str) -> str:
        if (found := self.match(name)) is None:
            columns = listing(self.columns)
            raise InputError(f"{self.name} has no column {name!r}. Its columns are: {columns}.")
        return found

    def column(self, name: str) -> list[str | None]:
        name = self.find(name)
        return self._cells[name] if self._table is None else self._table.column(name)

    def labels(self, name: str) -> list[str | None]:
        """The cells with case and stray spaces folded; None where there is no label."""
        return [fold_label(cell) for cell in self.column(name)]

    def text_column(self, *likely: str | None) -> str:
        """The first of the likely columns that is here, or else the obvious one."""
        for name in likely:
            if name and (found := self.match(name)):
                return found
        if self._table is not None:
            return self._table.text_column(None)
        return self.columns[0] if len(self.columns) == 1 else self.find("text")

    def texts(self, column: str) -> list[str]:
        return [cell or "" for cell in self.column(column)]


def _columns_of(source: Source, role: str) -> dict[str, list[str | None]]:
    if hasattr(source, "to_pydict"):
        source = source.to_pydict()
    elif hasattr(source, "columns") and hasattr(source, "items"):
        source = {name: cells.where(cells.notna(), None) for name, cells in source.items()}
    if not isinstance(source, Mapping):
        try:
            rows = list(source)
        except TypeError:
            raise InputError(f"Give {role} as a path, a table, or a list of texts.") from None
        if rows and all(isinstance(row, Mapping) for row in rows):
            names = dict.fromkeys(name for row in rows for name in row)
            source = {name: [row.get(name) for row in rows] for name in names}
        else:
            source = {"text": rows}
    columns = {str(name): _as_cells(cells, name, role) for name, cells in source.items()}
    if len(lengths := {len(cells) for cells in columns.values()}) > 1:
        raise InputError(f"The columns of {role} differ in length: {sorted(lengths)}.")
    return columns


def _as_cells(cells: Sequence[Any], name: str, role: str) -> list[str | None]:
    if isinstance(cells, str) or not hasattr(cells, "__iter__"):
        raise InputError(f"Column {name!r} of {role} is one value. Give a list, one cell a row.")
    return [_as_cell(cell) for cell in cells]


def _as_cell(cell: Any) -> str | None:
    if cell is None or type(cell).__name__ == "NAType":
        return None
    if isinstance(cell, float):
        # Data frames turn whole numbers into floats wherever one is missing.
        return None if math.isnan(cell) else str(cell).removesuffix(".0")
    # The results of `unprofile.rewrite` can be given as they are.
    return str(getattr(cell, "text", cell)) or None
