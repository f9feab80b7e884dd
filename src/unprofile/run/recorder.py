"""Take each finished chunk to the output, the log, the review sheet and the counts."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from unprofile.hiding.numbering import Numbering
from unprofile.run.batch import Outcomes
from unprofile.run.chunks import Cell, Chunk, ChunkRecord
from unprofile.run.destination import Destination
from unprofile.run.known import Known
from unprofile.run.last_check import Originals
from unprofile.run.order import Order
from unprofile.run.plan import Part
from unprofile.run.pseudonyms import pseudonym
from unprofile.run.review_sheet import line_of, why_of
from unprofile.run.speakers import mask_speakers
from unprofile.run.summary import Summary
from unprofile.run.sweeping import learn, swept_others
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


def withhold_flagged(order: Order, chunk: Chunk, outcomes: Outcomes) -> None:
    """Blank what the output won't hold, before the checkpoint sees it."""
    outcomes.flags = [f and [name for name in f if name in order.flag] for f in outcomes.flags]
    for entry, start in chunk.placed() if order.flagged != "keep" else ():
        span = range(start, start + len(entry.cells))
        drops_row = order.flagged == "drop" and any(outcomes.flags[index] for index in span)
        for index in span:
            if drops_row or outcomes.flags[index]:
                outcomes.texts[index] = ""


@dataclass
class Recorder:
    destination: Destination
    order: Order
    originals: Originals
    known: Known
    #: It makes the pseudonyms.
    key: bytes
    #: The last check found a hidden name, so the columns that hold no text are searched too.
    is_thorough: bool
    summary: Summary = field(default_factory=Summary)
    log: Callable[[dict[str, Any]], None] | None = None
    review_rows: list[dict[str, Any]] | None = None
    on_change: ChangeHook | None = None
    on_fact: FactHook | None = None
    _rows: int = field(default=0, init=False)
    # Chunks are masked apart, perhaps on several workers, so a document is numbered here.
    _numbering: Numbering = field(default_factory=Numbering, init=False)

    def record(self, chunk: Chunk, outcomes: Outcomes) -> None:
        self.summary.details.update(outcomes.details)
        for entry, start in chunk.placed():
            part, record = entry.part, entry.record
            if record is None:
                self.destination.start(part)
                self._numbering = mask_speakers(part.source, self.order.options, self.known)
            elif record.problem:
                self._malformed(part, record)
            elif record.row is None:
                self.destination.write(record, self._changes(entry, record, outcomes, start))
            else:
                self._row(entry, record, outcomes, start)
        if outcomes.is_saved:
            self.summary.resumed = self.summary.rows

    def _changes(
        self, entry: ChunkRecord, record: Record, outcomes: Outcomes, start: int
    ) -> dict[Any, str]:
        part, source, changes = entry.part, entry.part.source, {}
        learn(self.known, entry, outcomes, start)
        if not source.is_document:
            self._numbering = Numbering()
        for index, each in enumerate(entry.texts, start):
            text = each.text if (new := outcomes.texts[index]) is None else new
            if masks := [(f.start, f.end, f.mask) for f in outcomes.concealed[index] if f.mask]:
                text = self._numbering.renumber(each.text, text, masks)
            if (text := self.known.sweep(text, self._mask)) != each.text:
                converts = self.destination.converts_to_csv
                changes[each.address] = defuse(text, each.text) if converts else text
        changes |= {p.address: pseudonym(self.key, p.label, p.text) for p in entry.persons}
        for column in part.emptied if record.row is not None else ():
            changes |= {address: "" for address, _ in source.scalars(record, column)}
        if self.is_thorough and record.row is not None:
            changes = swept_others(self.known, part, record, self._mask) | changes
        return changes

    def _mask(self, kind: str, words: str) -> str:
        is_numbered = self.order.options.mask_as == "numbered"
        return self._numbering.mask(kind, words) if is_numbered else f"[{kind}]"

    def _row(self, entry: ChunkRecord, record: Record, outcomes: Outcomes, start: int) -> None:
        self._rows += 1
        part, cells, changes = (
            entry.part,
            entry.cells,
            self._changes(entry, record, outcomes, start),
        )
        flags = {flag for own in outcomes.flags[start : start + len(cells)] for flag in own}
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
            is_reviewed = own_flags or (self.order.review_all and cell.text.strip())
            if is_reviewed and self.review_rows is not None:
                left = [(kind, is_unsure) for *_, kind, is_unsure in outcomes.remains[index]]
                why = why_of(own_flags, outcomes.reasons[index], left)
                self.review_rows.append(asdict(line_of(self._rows, cell, text, why)))
            if self.on_change and text != cell.text and not is_dropped:
                self.on_change(self._rows, cell.text, text)

    def _count(self, status: str, flags: set[str]) -> None:
        summary = self.summary
        setattr(summary, status, getattr(summary, status) + 1)
        summary.flagged_rows += bool(flags)
        for name in flags:
            summary.flagged[name] = summary.flagged.get(name, 0) + 1

    def _count_facts(self, cells: Sequence[Cell], outcomes: Outcomes, start: int) -> None:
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
            self.known.allow(record.raw)
            self.destination.write(record, {})
        if self.log:
            action = "keep" if self.order.malformed == "keep" else "drop"
            self._log(part, record, status="malformed", reason=record.problem, action=action)

    def _log(self, part: Part, record: Record, **fields: Any) -> None:
        assert self.log is not None
        place = {"row": None, "file": part.source.file.name, "line": record.line}
        self.log({**LOG_LINE, **place, "action": "keep", **fields})
