"""What becomes of each column in a release."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from unprofile.errors import InputError
from unprofile.tables.headings import holds_by_heading
from unprofile.tables.names import is_free_text, is_id_name, words_of
from unprofile.tables.source import Address, Record, Source
from unprofile.tables.table import Table
from unprofile.text.spans import find_identifiers

_SAMPLED = 2000
_TRACEABLE_WORD = re.compile(
    "date|time|timestamp|datetime|created|submitted|updated|ip|url|link|permalink|address|street"
    "|zip|zipcode|postcode|postal|city|town|location|lat|latitude|lon|lng|longitude|ssn|nhs|passport"
    "|mobile|telephone|tel|contact|employer|occupation|job|income|salary|orientation|disability"
)
_TRACEABLE_CELL = re.compile(
    r"\d{4}[-/]\d\d?[-/]\d\d?.*|\d\d?[-/.]\d\d?[-/.]\d{4}.*|\d{1,3}(\.\d{1,3}){3}|([\da-f]{0,4}:){3,7}[\da-f]{0,4}"
)
_CODE = re.compile(r"(?=.*\d)[\w-]+")


@dataclass(frozen=True)
class Columns:
    #: Every column of text, the named ones first. One may yet be dropped for what it tells.
    texts: list[str]
    #: With the reason for each.
    dropped: dict[str, str]
    pseudonymised: list[str]
    kept: list[str]

    @property
    def rewritten(self) -> list[str]:
        return [name for name in self.texts if name not in self.dropped]

    def without(self, name: str, why: str) -> "Columns":
        kept = [other for other in self.kept if other != name]
        return replace(self, dropped=self.dropped | {name: why}, kept=kept)


def text_columns(table: Table, taken: Sequence[str | None]) -> list[str]:
    """The obvious one, or else all that hold sentences, as a survey's open answers do."""
    try:
        if (obvious := table.text_column()) not in taken:
            return [obvious]
    except InputError:
        pass
    free = [c for c in table.columns if c not in taken and _is_prose(_sample(table, c))]
    return free or [table.text_column()]


def sort_columns(
    table: Table,
    texts: Sequence[str],
    attributes: Sequence[str],
    author: str | None,
    drop: Sequence[str],
    keep: Sequence[str],
) -> Columns:
    """By the user's word, else by a column's name or cells."""
    columns = Columns([*texts], {}, [], [])
    for name in table.columns:
        sample = _sample(table, name)
        if name in texts or any(other.startswith(f"{name}.") for other in table.columns):
            continue
        if name in attributes:
            columns.dropped[name] = "attribute"
        elif any(name == other or name.startswith(f"{other}.") for other in drop):
            columns.dropped[name] = "as asked"
        elif name in keep:
            columns.kept.append(name)
        elif name == author or (is_id_name(name) and not is_free_text(sample)):
            columns.pseudonymised.append(name)
        elif _is_prose(sample):
            columns.texts.append(name)
        elif (holds := holds_by_heading(name)) and holds.fact:
            columns.dropped[name] = "personal"
        elif any(map(_TRACEABLE_WORD.fullmatch, words_of(name))) or _is_traceable(sample):
            columns.dropped[name] = "traceable"
        elif len(sample) == len(set(sample)) > 20 and all(map(_CODE.fullmatch, sample)):
            columns.pseudonymised.append(name)
        elif _is_mostly_unique_words(sample):
            columns.dropped[name] = "nearly unique"
        else:
            columns.kept.append(name)
    return columns


def check_roles(
    texts: Sequence[str], attributes: Sequence[str], task: str | None, author: str | None
) -> None:
    roles = [*texts, *attributes, *filter(None, [task, author])]
    if twice := next((name for name in roles if roles.count(name) > 1), None):
        raise InputError(
            f"The column {twice!r} is given two roles.",
            "Name different columns for the text, each attribute, the task and the author.",
        )


def only_text(source: Source, record: Record, column: str) -> Address:
    """Where the row's text lies. Several texts in one cell can't be told apart afterwards."""
    if len(found := source.texts(record, column)) != 1:
        raise InputError(
            f"At {source.unit} {record.line:,} of {source.file.name}, {column!r} is not one text.",
            "Give each text a row of its own, stored as a string.",
        )
    return found[0][0]


def _sample(table: Table, name: str) -> list[str]:
    cells = [cell.strip() for cell in table.column(name) if cell]
    return cells[:: len(cells) // _SAMPLED + 1]


def _is_prose(cells: list[str]) -> bool:
    """A question's wordy options recur, and are no one's own words."""
    return is_free_text(cells) and len(set(cells)) > len(cells) / 10


def _is_traceable(cells: list[str]) -> bool:
    """Times, and addresses of any kind, can be looked up in the source."""
    dated = sum(bool(_TRACEABLE_CELL.fullmatch(cell)) for cell in cells)
    return dated > len(cells) / 2 or any(find_identifiers(cell[:200]) for cell in cells)


def _is_mostly_unique_words(cells: list[str]) -> bool:
    """As names and nicknames are, whatever their column is called."""
    worded = [cell for cell in cells if re.search(r"[^\W\d_]{2}", cell)]
    return len(set(worded)) > max(len(cells) / 2, 10)
