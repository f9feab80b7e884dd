"""Take each finished chunk to the output, the log, the review sheet and the counts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from unprofile.hiding.numbering import Numbering
from unprofile.run.batch import Outcomes
from unprofile.run.chunks import Cell, Chunk
from unprofile.run.destination import Destination
from unprofile.run.last_check import Originals
from unprofile.run.order import Order
from unprofile.run.plan import Part
from unprofile.run.review_sheet import sheet_row, why_of
from unprofile.run.speakers import mask_speakers
from unprofile.run.summary import Summary
from unprofile.tables.formulas import defuse
from unprofile.tables.source import Record

LOG_VERSION = 1
#: An example of a line of the log, from which a Parquet log takes its types.
LOG_LINE = {
    "row": 1,
    "file": "",
    "line": 1,
    "column": "",
    "item": 0,
    "status": "",
    "reason": "",
    "flags": "",
    "action": "",
    "version": LOG_VERSION,
}
_PRECEDENCE = ("fallback", "rewritten", "unchanged", "skipped")

#: Called with a row's number, a text of it, and what the output has in its place.
ChangeHook = Callable[[int, str, str], None]
#: Called with a row's number, and the kind (or "unsure") and words of a fact in the output.
FactHook = Callable[[int, str, str], None]


@dataclass
class Recorder:
    destination: Destination
    summary: Summary
    order: Order
    originals: Originals
    log: Callable[[dict[str, Any]], None] | None = None
    review_rows: list[dict[str, Any]] | None = None
    #: The sheet takes every text, flagged or not.
    review_all: bool = False
    on_change: ChangeHook | None = None
    on_fact: FactHook | None = None
    _rows: int = field(default=0, init=False)
    # Chunks are masked apart, perhaps on several workers, so a document is numbered here.
    _numbering: Numbering = field(default_factory=Numbering, init=False)

    def withhold(self, chunk: Chunk, outcomes: Outcomes) -> None:
        """Blank what the output won't hold, before the checkpoint sees it."""
        wanted = self.order.flag
        outcomes.flags = [f and [name for name in f if name in wanted] for f in outcomes.flags]
        if self.order.flagged == "keep":
            return
        start = 0
        for _, _, cells in chunk.entries:
            span = range(start, start := start + len(cells))
            drops_row = self.order.flagged == "drop" and any(
                outcomes.flags[index] for index in span
            )
            for index in span:
                if drops_row or outcomes.flags[index]:
                    outcomes.texts[index] = ""

    def record(self, chunk: Chunk, outcomes: Outcomes) -> None:
        self.summary.details.update(outcomes.details)
        start = 0
        for part, record, cells in chunk.entries:
            if record is None:
                self.destination.start(part)
                self._numbering = mask_speakers(part.source, self.order.options)
            elif record.row is not None:
                self._row(part, record, cells, outcomes, start)
                start += len(cells)
            elif not record.problem:
                self.destination.write(record, {})
            else:
                self._malformed(part, record)

    def _row(
        self, part: Part, record: Record, cells: list[Cell], outcomes: Outcomes, start: int
    ) -> None:
        self._rows += 1
        changes, flags = {}, set()
        for index, cell in enumerate(cells, start):
            flags.update(outcomes.flags[index])
            if (text := outcomes.texts[index]) is not None:
                if part.source.is_document:
                    text = self._numbering.renumber(cell.text, text, outcomes.numbered[index])
                converts = self.destination.converts_to_csv
                changes[cell.address] = defuse(text, cell.text) if converts else text
        is_dropped = bool(flags) and self.order.flagged == "drop"
        if not is_dropped:
            self.destination.write(record, changes)
        self.originals.add_row(self._rows, part, record, cells, None if is_dropped else changes)
        statuses = outcomes.statuses[start : start + len(cells)]
        self._count(min(statuses, key=_PRECEDENCE.index, default="skipped"), flags)
        self._count_facts(cells, outcomes, start)

        if self.log and not cells:
            self._log(part, record, row=self._rows, status="skipped", reason="empty")
        for index, cell in enumerate(cells, start):
            text, own_flags = changes.get(cell.address, cell.text), outcomes.flags[index]
            if self.log:
                self._log(
                    part,
                    record,
                    row=self._rows,
                    column=cell.column,
                    item=cell.item,
                    status=outcomes.statuses[index],
                    reason=outcomes.reasons[index],
                    flags=",".join(own_flags),
                    action=self.order.flagged if own_flags or is_dropped else "keep",
                )
            is_reviewed = own_flags or (self.review_all and cell.text.strip())
            if is_reviewed and self.review_rows is not None:
                left = [(kind, is_unsure) for *_, kind, is_unsure in outcomes.remains[index]]
                why = why_of(own_flags, outcomes.reasons[index], left)
                self.review_rows.append(sheet_row(self._rows, cell, text, why))
            if self.on_change and text != cell.text and not is_dropped:
                self.on_change(self._rows, cell.text, text)

    def _count(self, status: str, flags: set[str]) -> None:
        summary = self.summary
        setattr(summary, status, getattr(summary, status) + 1)
        summary.flagged_rows += bool(flags)
        for name in flags:
            summary.flagged[name] = summary.flagged.get(name, 0) + 1

    def _count_facts(self, cells: list[Cell], outcomes: Outcomes, start: int) -> None:
        kinds, hidden = set[str](), set[str]()
        for index, cell in enumerate(cells, start):
            text = cell.text if outcomes.texts[index] is None else outcomes.texts[index]
            hidden.update(outcomes.hidden[index])
            for first, end, kind, is_unsure in outcomes.remains[index]:
                kinds.update(() if is_unsure else [kind])
                # A withheld text has been blanked by now.
                if self.on_fact and text:
                    self.on_fact(self._rows, "unsure" if is_unsure else kind, text[first:end])
        for counts, found in ((self.summary.facts, kinds), (self.summary.hidden, hidden)):
            counts.update({kind: counts.get(kind, 0) + 1 for kind in found})

    def _malformed(self, part: Part, record: Record) -> None:
        self.summary.malformed += 1
        if self.order.malformed == "keep":
            self.destination.write(record, {})
        if self.log:
            action = "keep" if self.order.malformed == "keep" else "drop"
            self._log(part, record, status="malformed", reason=record.problem, action=action)

    def _log(self, part: Part, record: Record, **fields: Any) -> None:
        assert self.log is not None
        place = {"row": None, "file": part.source.file.name, "line": record.line}
        self.log({**LOG_LINE, **place, "action": "keep", **fields})
