"""Export flagged rows to a sheet, and merge the corrected sheet back."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from unprofile.errors import InputError, Phrase, Setting
from unprofile.facts.finder import Finder
from unprofile.notices import logger
from unprofile.options import Names, Options
from unprofile.publish import atomic_output
from unprofile.registry import policy_of
from unprofile.result import Status
from unprofile.rewriter import NOT_ENGLISH
from unprofile.run.chunks import Cell, cells_of
from unprofile.run.destination import Destination, choose_target
from unprofile.run.flags import chosen_flags, flags_of
from unprofile.run.last_check import Originals, check_outputs
from unprofile.run.outputs import table_format
from unprofile.run.plan import Part, plan_parts
from unprofile.run.recorder import LOG_VERSION
from unprofile.run.review_sheet import (
    COLUMNS,
    Place,
    Verdict,
    as_typed,
    check_of,
    line_of,
    read_verdicts,
    why_of,
)
from unprofile.tables import Reading
from unprofile.tables.convert import write_rows
from unprofile.tables.formats import format_of
from unprofile.tables.opening import open_sources
from unprofile.tables.source import Source
from unprofile.tables.table import read_table
from unprofile.text.folding import fold
from unprofile.text.language import is_clearly_foreign
from unprofile.text.normal_form import normalise
from unprofile.text.spans import find_identifiers, has_prose

_BATCH_TEXTS = 1000


@dataclass
class MergeSummary:
    corrected: int = 0
    blanked: int = 0
    dropped: int = 0
    #: Texts on the sheet that stay as they were.
    kept: int = 0
    #: Corrected texts that hold an identifier.
    with_identifier: int = 0


def export_review(
    original: Path,
    rewritten: Path,
    sheet: Path,
    options: Options | None = None,
    *,
    log: Path | None = None,
    columns: Sequence[str] = (),
    flag: Names = (),
    review_all: bool = False,
    reading: Reading | None = None,
    force: bool = False,
) -> int:
    """Write the flagged texts of a finished run to a sheet, and give their number.

    `options` are the run's, and decide which facts flag a text.
    """
    options = options or Options()
    format, wanted, finder = table_format(sheet), chosen_flags(flag), Finder(policy_of(options))
    inputs = [original, rewritten, log, options.terms]
    with atomic_output(sheet, force=force, inputs=inputs, private=True) as partial:
        logged = _read_log(log) if log else {}
        if log is None and "fallback" in wanted:
            warning = "Without {}, rows that fell back can't be told from the rest."
            logger.warning(Phrase(warning, Setting("log")))
        columns = columns or list(dict.fromkeys(column for _, column, _ in logged))
        before = plan_parts(_sources(original, columns, reading), columns)
        columns = list(dict.fromkeys(column for part in before for column in part.columns))
        after = plan_parts(_sources(rewritten, columns, reading), columns)
        counts = [sum(part.source.rows for part in parts) for parts in (before, after)]
        if counts[0] != counts[1]:
            raise InputError(
                f"{original} has {counts[0]:,} rows and {rewritten} has {counts[1]:,}, so they "
                "can't be paired.",
                Phrase("Rewrite it again with {}, and without dropping rows.", Setting("review")),
            )
        rows, pairs = [], _paired(before, after)
        while batch := list(islice(pairs, _BATCH_TEXTS)):
            found = finder.read([cell.text for _, _, cell in batch])
            for (number, was, cell), facts in zip(batch, found, strict=True):
                place = (number, fold(cell.column), cell.item)
                status, reason = logged.get(place) or _status_of(was, cell.text)
                flags = [f for f in flags_of(cell.text, status, reason, facts) if f in wanted]
                if flags or (review_all and was.strip()):
                    why = why_of(flags, reason, [(fact.kind, fact.is_unsure) for fact in facts])
                    rows.append(asdict(line_of(number, cell._replace(text=was), cell.text, why)))
        write_rows(partial, format, COLUMNS, rows)
    return len(rows)


def merge_review(
    rewritten: Path,
    sheet: Path,
    output: Path,
    *,
    reading: Reading | None = None,
    force: bool = False,
) -> MergeSummary:
    """Write `rewritten` with the sheet's corrections. All else stays exactly as it is."""
    summary = MergeSummary()
    with atomic_output(output, force=force, inputs=[rewritten, sheet]) as partial:
        verdicts = _read_sheet(sheet)
        columns = list(dict.fromkeys(column for _, column, _ in verdicts))
        sources = _sources(rewritten, columns, reading)
        parts = plan_parts(sources, columns) if columns else [Part(s, [], []) for s in sources]
        number, originals = 0, Originals(sum(source.rows for source in sources))
        target = choose_target(parts, rewritten, output)
        if target.format and (damaged := [source for source in sources if source.problem_count]):
            raise InputError(damaged[0].describe_problems(), "Keep its format, or fix it.")
        with Destination(parts, target, partial) as destination:
            for part in parts:
                destination.start(part)
                for record in part.source.scan():
                    number += record.row is not None
                    cells = [] if record.row is None else cells_of(part, record)
                    changes = _settle(number, cells, verdicts, summary, rewritten)
                    if record.row is not None:
                        originals.add_row(number, part, record, cells, changes)
                    if changes is not None:
                        destination.write(record, changes)
        if verdicts:
            raise _mismatch(min(verdicts)[0], rewritten)
        # What is found here was in the rewritten file already, so it is told and not refused.
        check_outputs(originals, destination.outputs, allowed=True)
    return summary


def _settle(
    row: int, cells: list[Cell], verdicts: dict[Place, Verdict], summary: MergeSummary, file: Path
) -> dict[Any, str] | None:
    """The row's changes, or None to drop it."""
    found = []
    for cell in cells:
        if verdict := verdicts.pop((row, fold(cell.column), cell.item), None):
            if verdict.check != check_of(cell.text):
                raise _mismatch(row, file)
            found.append((cell, verdict))
    if any(verdict.action == "drop" for _, verdict in found):
        summary.dropped += 1
        return None
    changes = {}
    for cell, verdict in found:
        text = "" if verdict.action == "blank" else verdict.text
        if text == as_typed(cell.text):
            summary.kept += 1
            continue
        changes[cell.address] = text
        summary.blanked += not text
        summary.corrected += bool(text)
        summary.with_identifier += bool(find_identifiers(text))
    return changes


def _mismatch(row: int, file: Path) -> InputError:
    return InputError(
        f"Row {row:,} of {file} is not the row that the sheet was made from.",
        "Merge into the very file that was exported, before any other merge.",
    )


def _read_sheet(path: Path) -> dict[Place, Verdict]:
    if format_of(path) == "jsonl" and path.is_file() and not path.stat().st_size:
        return {}
    return read_verdicts(read_table(path, expected=["id"]))


def _read_log(path: Path) -> dict[Place, tuple[str, str]]:
    # The log of a table with no rows is empty.
    if path.is_file() and not path.stat().st_size:
        return {}
    table = read_table(path, expected=["status"])
    if set(table.labels("version")) - {str(LOG_VERSION)}:
        raise InputError(f"{path} is a log of another version of unprofile.", "Use that one.")
    fields = map(table.column, ("row", "item", "column", "status", "reason"))
    return {
        (int(row), fold(column), int(item or 0)): (status or "", reason or "")
        for row, item, column, status, reason in zip(*fields, strict=True)
        if row and column
    }


def _sources(path: Path, columns: Sequence[str], reading: Reading | None) -> list[Source]:
    """A rewritten file has pictures only if the user kept them."""
    return open_sources(
        path, replace(reading or Reading(), expected=tuple(columns), keep_pictures=True)
    )


def _rows(parts: Sequence[Part]) -> Iterator[list[Cell]]:
    for part in parts:
        yield from (cells_of(part, r) for r in part.source.scan() if r.row is not None)


def _paired(before: Sequence[Part], after: Sequence[Part]) -> Iterator[tuple[int, str, Cell]]:
    """Each rewritten cell, after its row's number and its original."""
    for number, (old, new) in enumerate(zip(_rows(before), _rows(after), strict=True), 1):
        originals = {(fold(cell.column), cell.item): cell.text for cell in old}
        for cell in new:
            yield number, originals.get((fold(cell.column), cell.item), ""), cell


def _status_of(original: str, text: str) -> tuple[str, str]:
    """What can be told without the log."""
    if not has_prose(text):
        return Status.SKIPPED, ""
    if is_clearly_foreign(text):
        return Status.SKIPPED, NOT_ENGLISH
    return Status.UNCHANGED if normalise(text) == normalise(original) else Status.REWRITTEN, ""
