"""Write the files of a release, each in its own form, and search them before they are published."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from unprofile.errors import InputError, Phrase, Setting
from unprofile.release.files import StudyFile
from unprofile.release.key import Key
from unprofile.release.plan import Plan
from unprofile.release.rewriting import Rewriting, RewrittenRecord
from unprofile.release.wording import Wording
from unprofile.run.destination import Destination, Output, Target
from unprofile.run.last_check import Originals, find_known, find_survivor
from unprofile.run.plan import Part
from unprofile.run.roles import mask_pieces
from unprofile.run.sweeping import swept_others
from unprofile.tables.convert import write_rows
from unprofile.tables.files import InputFile
from unprofile.tables.formats.csv_syntax import line_end
from unprofile.tables.formats.xlsx.new import write_sheets
from unprofile.tables.formulas import defuse, looks_like_formula
from unprofile.tables.pieces import Address, Role
from unprofile.tables.source import Values


@dataclass
class Published:
    """What is published of one file."""

    path: Path
    #: With the columns that banding emptied among those that are dropped.
    part: Part
    #: The rows that stay, in their new order.
    order: list[RewrittenRecord]
    #: The new cells and pieces of each record that stays.
    changes: dict[RewrittenRecord, dict[Address, str]]
    #: What became of each banded column, in words.
    bands: dict[str, str] = field(default_factory=dict)


def arrange(
    plan: Plan,
    file: StudyFile,
    rows: Sequence[RewrittenRecord],
    wording: Wording,
    key: Key,
    cut: Mapping[RewrittenRecord, Any],
) -> Published:
    """`rows` are the file's records that stay, and `cut` has the texts that lost sentences."""
    source, order = file.source, [row for row in rows if row.number]
    people = [wording.authors.get(row, row) for row in order]
    banding = file.banding([row.record for row in order], plan.min_group, people)
    part = replace(file.part, drop=[*file.part.drop, *banding.removed])
    changes = {row: wording.changes(row) | cut.get(row, {}) for row in rows}
    for place, row in enumerate(order):
        for column in banding.cells.keys() - banding.removed:
            new = banding.cells[column][place]
            for number, (address, old) in enumerate(source.scalars(row.record, column)):
                changes[row] |= {address: "" if number else new} if old != new else {}
        others = swept_others(wording.known, part, row.record, wording.stand_in)
        changes[row] = others | changes[row]
    if file.is_shuffled:
        random.Random(key.seed("order", f"{file.name} {len(order)}")).shuffle(order)
    return Published(wording.paths[file.path], part, order, changes, banding.costs)


def write_files(
    folder: Path, files: Sequence[Published], done: Rewriting, wording: Wording
) -> None:
    by_path, outputs = defaultdict(list), []
    for file in files:
        by_path[file.path].append(file)
    for within, (first, *others) in by_path.items():
        path, source = folder / within, first.part.source
        path.parent.mkdir(parents=True, exist_ok=True)
        output = InputFile(f"The public {within}", path)
        if source.format == "xlsx":
            # A new workbook, so that no title, formula or other sheet comes along.
            tabs = [each.part.source.sheet_name for each in (first, *others)]
            tabs = _labels(tabs, done, wording, Role.NAME)
            sheets = [_sheet(each, done, wording) for each in (first, *others)]
            with path.open("wb") as stream:
                write_sheets(stream, dict(zip(_as_tabs(tabs), sheets, strict=True)))
        elif (
            source.format in ("csv", "tsv")
            or not first.order
            or not first.order[0].file.is_shuffled
        ):
            _copy(first, path)
            output = replace(source.file, name=output.name, path=path, content=b"")
        else:
            write_rows(path, source.format, source.top_columns(first.part.drop), _values(first))
        outputs += [Output(each.part, output, source.format) for each in (first, *others)]
    _require_nothing_left(files, done, wording, outputs)


def _copy(file: Published, path: Path) -> None:
    """A table's rows take each other's places, below the header."""
    order, is_table = iter(file.order), file.part.source.format in ("csv", "tsv")
    ending = next(filter(None, (line_end(row.record.raw) for row in file.changes)), "\n")
    with Destination([file.part], Target(None), path) as destination:
        destination.start(file.part)
        for slot in file.changes:
            row = next(order) if slot.number else slot
            record, changes = row.record, file.changes[row]
            if is_table:
                record = replace(record, raw=record.raw + ending * (not line_end(record.raw)))
                changes = changes | dict(_defused(row, changes))
            destination.write(record, changes)


def _defused(row: RewrittenRecord, changes: Mapping[Address, str]) -> Iterator[tuple[Address, str]]:
    """A heading or an answer must not run as a formula for whoever opens the file."""
    source = row.file.source
    cells = (
        [cell for c in source.columns for cell in source.texts(row.record, c)] if row.number else []
    )
    for address, text in [*cells, *(piece[:2] for piece in row.entry.pieces)]:
        if looks_like_formula(text := changes.get(address, text)):
            yield address, defuse(text)


def _values(file: Published) -> list[Values]:
    source, rows = file.part.source, list[Values]()
    for row in file.order:
        values = source.values(row.record, file.changes[row], file.part.drop)
        rows.append({c: None if v == "" and c in file.bands else v for c, v in values.items()})
    return rows


def _sheet(file: Published, done: Rewriting, wording: Wording) -> tuple[list[str], list[Values]]:
    source = file.part.source
    old = source.top_columns(file.part.drop)
    new = dict(zip(old, _unique(_labels(old, done, wording)), strict=True))
    questions = _labels([source.questions.get(column, "") for column in old], done, wording)
    rows = [dict(zip(old, questions, strict=True))] * any(questions) + _values(file)
    return list(new.values()), [{new[column]: cell for column, cell in row.items()} for row in rows]


def _labels(
    texts: Sequence[str], done: Rewriting, wording: Wording, role: Role = Role.LABEL
) -> list[str]:
    masked = mask_pieces(done.finder, texts, [role] * len(texts), [None] * len(texts))
    return [wording.known.sweep(result.text, wording.stand_in) for result in masked]


def _as_tabs(names: Sequence[str]) -> list[str]:
    return _unique([name.replace("[", "").replace("]", "")[:26] for name in names])


def _unique(names: Sequence[str]) -> list[str]:
    return [f"{n} ({at + 1})" if n in names[:at] else n for at, n in enumerate(names)]


def _require_nothing_left(
    files: Sequence[Published], done: Rewriting, wording: Wording, outputs: Sequence[Output]
) -> None:
    originals = Originals(len(done.rows))
    by_source = {id(file.part.source): file for file in files}
    for row in (row for row in done.rows if row.number):
        file = by_source[id(row.file.source)]
        originals.add_row(row.number, file.part, row.record, row.entry.cells, file.changes.get(row))
    if survivor := find_survivor(originals, outputs) or find_known(wording.known, outputs):
        fix = Phrase("Nothing is published. Remove it with {}, or by hand.", Setting("drop"))
        raise InputError(survivor, fix)
