"""The sheet on which a person corrects flagged rows."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from unprofile.publish import private_file
from unprofile.run.chunks import Cell
from unprofile.run.flags import FLAGS
from unprofile.tables import read_table
from unprofile.tables.convert import output_format, write_rows

COLUMNS = ("row", "column", "why", "original", "text", "action", "id")
# The sheet's version, the row, the item and a check of the text: enough to survive sorting.
ID = re.compile(r"v1-r(\d+)-i(\d+)-([0-9a-f]{10})")


@dataclass(frozen=True)
class Line:
    """A text on the sheet. To correct it, change `text` or `action`."""

    id: str
    row: int
    column: str
    why: str
    original: str
    text: str
    #: "keep", "blank", "drop", or empty.
    action: str

    @cached_property
    def flags(self) -> list[str]:
        return [flag for flag in FLAGS if re.search(rf"(?:^|, ){flag}(?:$|,| \()", self.why)]


def read_lines(sheet: Path) -> list[Line]:
    # JSON Lines without a row has no header either.
    if not sheet.stat().st_size:
        return []
    table = read_table(sheet, expected=["id"])
    cells = zip(*(table.texts(field.name) for field in fields(Line)), strict=True)
    return [Line(id, int(row), *rest) for id, row, *rest in cells]


def write_lines(sheet: Path, lines: Iterable[Line]) -> None:
    format = output_format(sheet)
    write_rows(private_file(sheet), format, COLUMNS, [asdict(line) for line in lines])


def why_of(flags: Sequence[str], reason: str, left: Sequence[tuple[str, bool]]) -> str:
    """The flags, with the reason for a fallback and the kinds of the sure and the unsure facts."""
    notes = {"fallback": reason}
    for flag in ("fact", "unsure"):
        kinds = (kind for kind, is_unsure in left if is_unsure == (flag == "unsure"))
        notes[flag] = ", ".join(dict.fromkeys(kinds))
    return ", ".join(f"{flag} ({notes[flag]})" if notes.get(flag) else flag for flag in flags)


def sheet_row(row: int, cell: Cell, text: str, why: str) -> dict[str, Any]:
    identity = f"v1-r{row}-i{cell.item}-{check_of(text)}"
    return dict(zip(COLUMNS, (row, cell.column, why, cell.text, text, "", identity), strict=True))


def as_typed(text: str) -> str:
    """Without what a spreadsheet may change: line ends, outer spaces, a guarding apostrophe."""
    return re.sub(r"\r\n?", "\n", re.sub(r"^'(?=\s*[-=+@])", "", text)).strip()


def check_of(text: str) -> str:
    return hashlib.sha256(as_typed(text).encode(errors="surrogatepass")).hexdigest()[:10]
