"""Find the header among a sheet's first rows, below any titles and export details."""

import re
from collections.abc import Collection, Sequence
from itertools import takewhile
from statistics import median_high

from unprofile.tables.first_row import is_data
from unprofile.tables.names import is_text_name
from unprofile.text.folding import fold

Cells = Sequence[str]

_SEARCHED_ROWS = 30
_QUALTRICS_FIELDS = ("startdate", "enddate", "responseid", "recordeddate", "ipaddress")
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")


def find_header(rows: Sequence[Cells], expected: Sequence[str]) -> int | None:
    """The header's position, or None if the table has none."""
    used = [index for index, row in enumerate(rows) if _filled(row)]
    if not used:
        return None
    # A title may stand above a survey's header, and has fewer cells.
    for index in used[:3]:
        below = rows[index + 1 : index + 3]
        if _filled(rows[index]) > 1 and count_subheaders(rows[index], below):
            return index
    index = _likeliest_header(rows, used, expected)
    is_header = _names_expected(rows[index], expected) or not is_data(
        rows[index], rows[index + 1 :]
    )
    return index if is_header else None


def _likeliest_header(rows: Sequence[Cells], used: list[int], expected: Sequence[str]) -> int:
    remarks = list(takewhile(lambda index: _is_remark(rows[index], expected), used))
    if len(remarks) < len(used) and _is_terse(rows[used[len(remarks)]]):
        used = used[len(remarks) :]
    typical = median_high(_filled(rows[index]) for index in used[len(used) // 2 :])
    enough = 1 if typical == 1 else max(2, 0.6 * typical)
    wide = [index for index in used[:_SEARCHED_ROWS] if _filled(rows[index]) >= enough] or used
    first = rows[wide[0]]
    named = [index for index in wide if names_text(rows[index], expected)]
    named = [index for index in named if is_made_of_names(rows[index])]
    if named:
        index = named[0]
        # A row of data may say "comment" too, so a sound header above it wins.
        if (
            index == wide[0]
            or not _filled(rows[index - 1])
            or _names_expected(rows[index], expected)
            or _filled(first) < min(typical, _filled(rows[index]))
            or not is_made_of_names(first)
        ):
            return index
    for index in wide[:2]:
        if _filled(rows[index]) >= typical - 1 and is_made_of_names(rows[index]):
            return index if index == wide[0] or _filled(first) < typical - 1 else wide[0]
    return wide[0]


def count_subheaders(header: Cells, body: Sequence[Cells]) -> int:
    """How many rows below the header belong to it, as survey tools write them."""
    for count, row in enumerate(body[:2], 1):
        if _is_import_row(row):
            return count
    if not body or not header:
        return 0
    # Qualtrics spells out its own fields in the second row: StartDate, then "Start Date".
    for name, label in zip(map(_letters, header), map(_letters, body[0]), strict=False):
        if label in _QUALTRICS_FIELDS and name in (label, "v"):
            return int(list(header) != list(body[0]))
    # SurveyMonkey has the kind of answer, or a grid's item, under each question.
    is_survey = _letters(header[0]) == "respondentid" or "Open-Ended Response" in body[0]
    return int(is_survey and not "".join(body[0][:1]).strip())


def names_text(row: Cells, expected: Sequence[str]) -> bool:
    return _names_expected(row, expected) or any(map(is_text_name, row))


def is_made_of_names(row: Cells) -> bool:
    names = [cell.strip() for cell in row if cell.strip()]
    numbers = sum(_NUMBER.fullmatch(name) is not None for name in names)
    return numbers == 0 and len(set(names)) > len(names) / 2


def _is_import_row(row: Cells) -> bool:
    return any(cell.startswith('{"ImportId"') for cell in row)


def _letters(cell: str) -> str:
    return re.sub(r"[^a-z]", "", cell[:40].lower())


def _is_remark(row: Cells, expected: Sequence[str]) -> bool:
    """Such as "# exported today", or "Date:" and a value."""
    if row[0].startswith("#"):
        return row[0] != "#" and not names_text([row[0][1:], *row[1:]], expected)
    return row[0].rstrip().endswith(":") and _filled(row) <= 2 and not names_text(row, expected)


def _is_terse(row: Cells) -> bool:
    return is_made_of_names(row) and all(len(cell.split()) <= 2 for cell in row)


def _names_expected(row: Cells, expected: Sequence[str]) -> bool:
    return not set(map(fold, expected)).isdisjoint(map(fold, row)) if expected else False


def _filled(row: Cells) -> int:
    count = sum(1 for cell in row if cell.strip())
    # Pandas leaves its index column unnamed.
    return len(row) if count and count == len(row) - 1 and not row[0].strip() else count


def sparing_title(cells: Cells, dropped: Collection[int]) -> set[int]:
    """The cells that a title row loses. One that holds words stays, and the next blank one goes."""
    lost = {index for index in dropped if index >= len(cells) or not cells[index].strip()}
    for index in sorted(set(dropped) - lost):
        blanks = (i for i in range(index, len(cells)) if not cells[i].strip() and i not in lost)
        lost.add(next(blanks, index))
    return lost
