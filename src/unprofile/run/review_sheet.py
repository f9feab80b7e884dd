"""The sheet on which a person corrects flagged rows."""

import hashlib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from unprofile.errors import InputError
from unprofile.run.chunks import Cell
from unprofile.tables.table import Table
from unprofile.text.folding import fold, fold_label

COLUMNS = ("row", "column", "why", "original", "text", "action", "id")
# The sheet's version, the row, the item and a check of the text: enough to survive sorting.
ID = re.compile(r"v1-r(\d+)-i(\d+)-([0-9a-f]{10})")
_ACTIONS = {"keep": "keep", "ok": "keep", "blank": "blank", "drop": "drop", "delete": "drop"}
_SORTED_APART = "Undo the sorting, or take a fresh copy. Sort only whole lines."

#: A text's row, its column's folded name, and its place in that column's list.
Place = tuple[int, str, int]


@dataclass(frozen=True)
class Line:
    """A text on the sheet."""

    id: str
    row: int
    column: str
    item: int
    why: str
    original: str
    text: str
    #: "keep", "blank", "drop", or empty.
    action: str = ""
    file: str = ""
    line: int = 0

    def with_text(self, text: str) -> "Line":
        return replace(self, id=f"v1-r{self.row}-i{self.item}-{check_of(text)}", text=text)


@dataclass(frozen=True)
class Verdict:
    """What a line of a sheet says when it comes back."""

    #: Its place among the sheet's lines, from 0.
    entry: int
    place: Place
    action: str
    text: str
    #: Of the text that the line had when it was written.
    check: str
    #: None if the sheet has lost that column.
    original: str | None

    @property
    def is_edited(self) -> bool:
        return check_of(self.text) != self.check


def line_of(row: int, cell: Cell, text: str, why: str) -> Line:
    return Line("", row, cell.column, cell.item, why, cell.text, "").with_text(text)


def read_verdicts(table: Table, headings: Collection[str] = COLUMNS) -> dict[Place, Verdict]:
    """A sheet that may have lost a decision is refused."""
    if not table.match("action") and {*map(fold, table.columns)}.difference(headings):
        raise InputError(f"{table.name} has no column 'action'.", "Give it its heading again.")
    rows, originals, actions = (
        table.texts(name) if table.match(name) else [None] * len(table)
        for name in ("row", "original", "action")
    )
    lines = zip(*map(table.texts, ("id", "column", "text")), map(fold_label, actions), strict=True)
    verdicts: dict[Place, Verdict] = {}
    for entry, (identity, column, text, action) in enumerate(lines):
        where = f"Entry {entry + 1:,} of {table.name}"
        if not (identity or text or action):
            continue
        if not (match := ID.fullmatch(fold(identity))) or not column:
            raise InputError(f"{where} has lost its id or its column.", "Restore or delete it.")
        if rows[entry] and fold_label(rows[entry]) != match[1]:
            raise InputError(f"{where} has the id of another row.", _SORTED_APART)
        if action and action not in _ACTIONS:
            raise InputError(
                f"{where} has the action {action!r}.", "Use keep, blank, drop or none."
            )
        # A spreadsheet shows this in a cell that it took for a broken formula.
        if text in ("#NAME?", "#VALUE!", "#ERROR!") and check_of(text) != match[3]:
            raise InputError(f"{where} has {text} for its text.", "Type it after an apostrophe.")
        place = (int(match[1]), fold(column), int(match[2]))
        new = Verdict(
            entry, place, _ACTIONS.get(action or "", ""), as_typed(text), match[3], originals[entry]
        )
        old = verdicts.setdefault(place, new)
        if (old.action or "keep", old.text) != (new.action or "keep", new.text):
            raise InputError(f"{where} repeats row {place[0]:,} with other text.", "Delete one.")
    # Each of some lines has lost its own text, and has one that another line lost.
    edited = [verdict for verdict in verdicts.values() if verdict.is_edited]
    lost = {verdict.check for verdict in edited}
    if sum(check_of(verdict.text) in lost for verdict in edited) > 1:
        raise InputError(f"Some texts of {table.name} stand on other rows' lines.", _SORTED_APART)
    return verdicts


def why_of(flags: Sequence[str], reason: str, left: Sequence[tuple[str, bool]]) -> str:
    """The flags, with the reason for a fallback and the kinds of the sure and the unsure facts."""
    notes = {"fallback": reason}
    for flag in ("fact", "unsure"):
        kinds = (kind for kind, is_unsure in left if is_unsure == (flag == "unsure"))
        notes[flag] = ", ".join(dict.fromkeys(kinds))
    return ", ".join(f"{flag} ({notes[flag]})" if notes.get(flag) else flag for flag in flags)


def as_typed(text: str) -> str:
    """Without what a spreadsheet may change: line ends, outer spaces, a guarding apostrophe."""
    return re.sub(r"\r\n?", "\n", re.sub(r"^'(?=\s*[-=+@])", "", text)).strip()


def check_of(text: str) -> str:
    return hashlib.sha256(as_typed(text).encode(errors="surrogatepass")).hexdigest()[:10]
