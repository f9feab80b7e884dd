"""What the private half records: each change, each row's new place, the log and the reports."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from unprofile.release.columns import Treatment
from unprofile.release.files import StudyFile
from unprofile.release.publishing import Published
from unprofile.release.rewriting import Rewriting, RewrittenRecord, Text
from unprofile.release.target import ChosenShare
from unprofile.release.wording import REPORT, Wording
from unprofile.run.chunks import Cell
from unprofile.run.outputs import open_log
from unprofile.run.recorder import LOG_LINE
from unprofile.tables.convert import write_rows
from unprofile.tables.documents import DocumentSource
from unprofile.text.edits import Edit, diff_edits

_CHANGE_COLUMNS = ("file", "row", "line", "column", "kind", "from", "to")


def write_records(
    folder: Path,
    done: Rewriting,
    wording: Wording,
    published: Mapping[StudyFile, Published],
    withheld: Mapping[RewrittenRecord, str],
) -> None:
    changes = [
        dict(zip(_CHANGE_COLUMNS, (file.name, *change), strict=True))
        for file, public in published.items()
        for change in _changes(file, done.rows_of[file], public, wording, withheld)
    ]
    write_rows(folder / "changes.csv", "csv", _CHANGE_COLUMNS, changes)
    places = [
        line for file, public in published.items() for line in _places(done.rows_of[file], public)
    ]
    write_rows(folder / "rows.csv", "csv", list({c: None for line in places for c in line}), places)
    with open_log(folder / "log.jsonl") as log:
        for row in done.rows:
            for cell, text in row.cells:
                where = {"row": row.number, "file": row.file.name, "line": row.record.line}
                what = {"status": text.status, "reason": text.reason, "flags": ",".join(text.flags)}
                fate = {"action": "drop" if row in withheld else "keep"}
                log(LOG_LINE | where | {"column": cell.column, "item": cell.item} | what | fate)


def write_reports(folder: Path, choice: ChosenShare, with_text: bool) -> None:
    report = choice.report
    files = {REPORT: report.to_html(text=with_text), "report.json": report.to_json(text=with_text)}
    if choice.balance:
        files["withheld.txt"] = f"{choice.balance}\n"
        choice.balance.save_plot(folder / "curve.svg")
    for name, content in files.items():
        (folder / name).write_text(content, encoding="utf-8", errors="replace")


def _places(rows: Sequence[RewrittenRecord], public: Published) -> Iterator[dict[str, Any]]:
    """Each input row's place in the release, and its pseudonyms beside what they stand for."""
    source, places = public.part.source, {row: n for n, row in enumerate(public.order, 1)}
    for number, row in enumerate((row for row in rows if row.number), 1):
        line: dict[str, Any] = {"input row": number, "public row": places.get(row)}
        for column in public.part.replaced:
            for address, value in source.scalars(row.record, column)[:1]:
                line |= {
                    column: value,
                    f"{column} pseudonym": public.changes.get(row, {}).get(address),
                }
        yield line | {"input file": row.file.name, "public file": public.path.as_posix()}


def _changes(
    file: StudyFile,
    rows: Sequence[RewrittenRecord],
    public: Published,
    wording: Wording,
    withheld: Mapping[RewrittenRecord, str],
) -> Iterator[tuple[Any, ...]]:
    source = file.source
    if public.path != file.path:
        yield None, None, "", "file name", file.path.as_posix(), public.path.as_posix()
    for what in source.left_out():
        yield None, None, "", "left out", what, ""
    for column in public.part.drop:
        yield None, None, column, f"column left out: {file.fates[column].reason}", "", ""
    for label, mask in source.masks.items() if isinstance(source, DocumentSource) else ():
        yield None, None, "speaker", "name", label, mask
    others = [
        c
        for c, fate in file.fates.items()
        if fate.action in (Treatment.PSEUDONYM, Treatment.BAND, Treatment.KEEP)
    ]
    for row in rows:
        where = row.number or None, row.record.line
        if row in withheld:
            yield *where, "", f"row withheld: {withheld[row]}", "", ""
            continue
        changes = public.changes[row]
        for text in row.texts:
            cell = text.cell
            column = cell.column if isinstance(cell, Cell) else cell.label or cell.role.value
            for edit in _edits(row, text, changes.get(cell.address, cell.text), wording):
                yield *where, column, edit.reason, edit.before, edit.after
        for column in others if row.number and changes else ():
            for address, old in source.scalars(row.record, column):
                if address in changes:
                    yield *where, column, file.fates[column].action.value, old, changes[address]


def _edits(row: RewrittenRecord, text: Text, new: str, wording: Wording) -> list[Edit]:
    """Each with its kind for a reason. The words of one name make one edit."""
    edits: list[Edit] = []
    for edit in diff_edits(old := text.cell.text, new, ""):
        edit = replace(edit, reason=_kind_of(edit, row, text, wording))
        last = edits[-1] if edits else None
        if (
            last
            and old[last.end : edit.start] == " "
            and (last.reason == edit.reason or last.after.count("[") > last.after.count("]"))
        ):
            edits.pop()
            edit = Edit(
                last.start,
                edit.end,
                old[last.start : edit.end],
                f"{last.after} {edit.after}",
                last.reason,
            )
        edits.append(edit)
    return edits


def _kind_of(edit: Edit, row: RewrittenRecord, text: Text, wording: Wording) -> str:
    kinds = [fact.kind for fact in text.hidden if fact.start < edit.end and edit.start < fact.end]
    swept = (slot.fact for slot in wording.slots[text] if not slot.fact.end)
    kinds += [fact.kind for fact in swept if fact.text.lower() in edit.before.lower()]
    return ", ".join(dict.fromkeys(kinds)) or (
        "correction" if wording.decision(row, text) else "wording"
    )
