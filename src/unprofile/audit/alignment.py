"""Find the original of each rewritten row, where some rows were withheld or all were shuffled."""

from collections.abc import Callable, Sequence
from operator import eq

from unprofile.errors import InputError, Phrase, Setting
from unprofile.tables.names import is_id_name
from unprofile.tables.table import Table
from unprofile.withholding.units import GAP


def original_rows(
    original: Table, rewritten: Table, before: list[str], after: list[str], id: str | None
) -> list[int]:
    """By the named id; or else by position, an obvious id, or texts that were only cut."""
    if id:
        if (rows := _by_id(original, rewritten, id)) is None:
            raise InputError(
                f"The column {id!r} does not pair {rewritten.name} with {original.name}.",
                "Each row needs an id of its own, and every rewritten row an original.",
            )
        return rows
    if len(after) == len(before):
        return list(range(len(before)))
    if 0 < len(after) < len(before):
        for name in filter(is_id_name, original.columns):
            if rewritten.match(name) and (rows := _by_id(original, rewritten, name)):
                # Ids that were counted afresh say nothing of the rows.
                if rows != list(range(len(rows))) or _in_order(before, after, eq) == rows:
                    return rows
        if rows := _in_order(before, after, eq) or _in_order(before, after, is_cut_from):
            return rows
    fix = "Give one rewritten row for each original row. If some were withheld, name an id with {}."
    raise InputError(
        f"The files are not aligned: {original.name} has {len(before):,} rows and "
        f"{rewritten.name} has {len(after):,}.",
        Phrase(fix, Setting("id")),
    )


def _by_id(original: Table, rewritten: Table, name: str) -> list[int] | None:
    old, new = (
        [(cell or "").strip().removesuffix(".0") for cell in table.column(name)]
        for table in (original, rewritten)
    )
    position = {cell: row for row, cell in enumerate(old) if cell}
    if len(position) < len(old) or len(set(new)) < len(new) or not set(new) <= position.keys():
        return None
    return [position[cell] for cell in new]


def _in_order(
    before: Sequence[str], after: Sequence[str], matches: Callable[[str, str], bool]
) -> list[int] | None:
    candidates, rows = iter(range(len(before))), []
    for text in after:
        if (row := next((r for r in candidates if matches(before[r], text)), None)) is None:
            return None
        rows.append(row)
    return rows


def is_cut_from(old: str, new: str) -> bool:
    """Whether `new` is `old` with gaps in it."""
    if GAP not in new:
        return old == new
    position = 0
    for piece in new.split(GAP):
        if (position := old.find(piece.strip(), position)) < 0:
            return False
        position += len(piece.strip())
    return True
