"""What the columns hold in a table that stands inside a document."""

from collections.abc import Sequence
from itertools import zip_longest

from unprofile.facts.headings import Holds, holds_by_heading
from unprofile.tables.names import is_free_text
from unprofile.tables.speakers import is_name, is_role

Rows = Sequence[Sequence[str]]


def personal_columns(rows: Rows) -> dict[int, str]:
    """The headings that ask about someone, by their places. A manual's "Name" lists no people."""
    found = {}
    for index, (heading, *cells) in enumerate(_columns(rows)):
        holds, cells = label_holds(heading), list(filter(None, cells))
        is_people = 2 * sum(map(is_name, cells)) >= len(cells)
        is_fit = is_people if holds is Holds.NAME else not is_free_text(cells)
        if cells and holds and holds.fact and is_fit:
            found[index] = heading
    return found


def speaker_cells(rows: Rows) -> set[tuple[int, int]]:
    """The row and the column of each cell that says who speaks the words in the next."""
    columns = _columns(rows)
    for index, cells in enumerate(columns[:-1]):
        is_headed = label_holds(cells[0]) is Holds.NAME and cells[0] not in cells[1:]
        labels = {row: cell for row, cell in enumerate(cells) if cell and (row or not is_headed)}
        named = {cell for cell in labels.values() if is_role(cell) or is_name(cell)}
        is_cast = named == {*labels.values()} and len(named) < len(labels)
        if (named if is_headed else is_cast) and is_free_text(columns[index + 1]):
            return {(row, index) for row in labels}
    return set()


def label_holds(cell: str) -> Holds | None:
    """A mask such as "[name]" is no heading, so that a rewritten table reads as its original."""
    return None if "[" in cell else holds_by_heading(cell[:200])


def _columns(rows: Rows) -> list[list[str]]:
    return [[cell.strip(" *:\t") for cell in cells] for cells in zip_longest(*rows, fillvalue="")]
