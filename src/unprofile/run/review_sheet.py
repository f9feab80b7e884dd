"""The sheet on which a person corrects flagged rows."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any

from unprofile.run.chunks import Cell

COLUMNS = ("row", "column", "why", "original", "text", "action", "id")
# The sheet's version, the row, the item and a check of the text: enough to survive sorting.
ID = re.compile(r"v1-r(\d+)-i(\d+)-([0-9a-f]{10})")


def why_of(flags: Sequence[str], reason: str, kinds: Sequence[str]) -> str:
    """The flags, with the reason for a fallback and the kinds of the facts that are left."""
    notes = {"fallback": reason, "fact": ", ".join(dict.fromkeys(kinds))}
    return ", ".join(f"{flag} ({notes[flag]})" if notes.get(flag) else flag for flag in flags)


def sheet_row(row: int, cell: Cell, text: str, why: str) -> dict[str, Any]:
    identity = f"v1-r{row}-i{cell.item}-{check_of(text)}"
    return dict(zip(COLUMNS, (row, cell.column, why, cell.text, text, "", identity), strict=True))


def as_typed(text: str) -> str:
    """Without what a spreadsheet may change: line ends, outer spaces, a guarding apostrophe."""
    return re.sub(r"\r\n?", "\n", re.sub(r"^'(?=\s*[-=+@])", "", text)).strip()


def check_of(text: str) -> str:
    return hashlib.sha256(as_typed(text).encode(errors="surrogatepass")).hexdigest()[:10]
