"""A whole table in memory, for the commands that learn from one or judge one."""

import os
from collections.abc import Sequence

from unprofile.errors import InputError
from unprofile.notices import logger
from unprofile.tables.formats import open_sources
from unprofile.tables.names import choose_text_column, listing
from unprofile.tables.source import Reading, Source
from unprofile.text.folding import fold, fold_label


class Table:
    """The rows of a file, or of every file in a folder. Names are matched loosely."""

    def __init__(self, name: str, sources: Sequence[Source]) -> None:
        self.name = name
        self._parts = [
            (source, [record for record in source.scan() if record.row is not None])
            for source in sources
        ]
        self._samples = merged_samples(sources)
        self.columns = list(self._samples)

    def __len__(self) -> int:
        return sum(len(records) for _, records in self._parts)

    def find(self, name: str) -> str:
        """The column's name as the table spells it."""
        for source, records in self._parts:
            if (records or source.columns) and (column := source.match(name)) is not None:
                return column
        raise InputError(f"{self.name} has no column {name!r}. It has: {listing(self.columns)}.")

    def column(self, name: str) -> list[str | None]:
        """Each cell as text, or None where it is empty."""
        name = self.find(name)
        cells: list[str | None] = []
        for source, records in self._parts:
            column = source.match(name)
            texts = ("" if column is None else source.cell(record, column) for record in records)
            cells += [text if text.strip() else None for text in texts]
        return cells

    def labels(self, name: str) -> list[str | None]:
        """Like `column`, in lower case and without stray spaces."""
        cells = self.column(name)
        labels = {cell: fold_label(cell) for cell in set(cells)}
        return [labels[cell] for cell in cells]

    def text_column(self, name: str | None = None) -> str:
        """The named column, or else the one that obviously holds the text."""
        return choose_text_column(self._samples, self.name) if name is None else self.find(name)


def read_table(path: str | os.PathLike[str], *, expected: Sequence[str | None] = ()) -> Table:
    """Read any supported file or folder. `expected` column names help to find the header."""
    sources = open_sources(path, Reading(expected=tuple(name for name in expected if name)))
    for source in sources:
        if source.problem_count:
            raise InputError(f"{source.describe_problems()} Fix or delete what is listed.")
        for note in source.notes:
            # Only `rewrite` has the flags that a note's last sentence offers.
            logger.info(str(note).partition(". If ")[0].removesuffix(".") + ".")
    if not any(source.columns for source in sources):
        raise InputError(f"{os.fspath(path)} is empty. Export it again.")
    return Table(os.fspath(path), sources)


def merged_samples(sources: Sequence[Source]) -> dict[str, list[str]]:
    """Some texts of every column. Files may spell one column's name in different ways."""
    merged: dict[str, list[str]] = {}
    for source in sources:
        earlier = {fold(column): column for column in merged}
        for column, samples in source.samples.items():
            name = column if column in merged else earlier.get(fold(column), column)
            if len(merged.setdefault(name, [])) < 1000:
                merged[name] += samples
    return merged
