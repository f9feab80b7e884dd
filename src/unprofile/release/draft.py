"""A release in the making: rewrite, correct, look at the curve, publish."""

import io
import json
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from unprofile.audit import Report
from unprofile.audit.report.terminal import render
from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import Progress, logger, reporting
from unprofile.options import PathName
from unprofile.publish import refuse_inputs
from unprofile.release.balancer import Point, check_choices
from unprofile.release.outcome import Balance
from unprofile.release.plan import REPORT, Plan, Texts
from unprofile.release.publishing import public_cells, write_halves
from unprofile.release.target import Chooser
from unprofile.release.workspace import Workspace
from unprofile.run import Summary, rewrite_file
from unprofile.run.review import MergeSummary, merge_review
from unprofile.run.review_sheet import Line, read_lines, write_lines
from unprofile.tables import Reading
from unprofile.tables.files import InputFile
from unprofile.tables.limits import MAX_SHEET_CELL_CHARACTERS

# The columns of the table that is rewritten, beside its texts.
_ROW, _AUTHOR = "input row", "input author"


@dataclass(frozen=True)
class Release:
    report: Report
    #: None if nothing was withheld.
    balance: Balance | None
    #: The published table. None if the target was missed, and then `shortfall` says why.
    table: Path | None
    shortfall: Phrase | None
    private: Path
    #: The sheet of flagged rows.
    review: Path

    def __str__(self) -> str:
        results = self.report.results
        lines = [found.headline for found in results.attributes] or [results.headline]
        lines += [f"Warning: {warning}" for warning in results.warnings]
        if self.table:
            lines += [
                f"\nTo publish: {self.table.parent}. To keep private: {self.private}.",
                f"First read {self.private / REPORT}, and the flagged rows in {self.review.name}.",
            ]
        return (f"{self.balance.figures}\n\n" if self.balance else "") + render(lines)


class Draft:
    """`progress` may raise to stop a step. `word` spells the settings that the reports advise."""

    def __init__(
        self,
        plan: Plan,
        output: PathName,
        *,
        resume: bool = False,
        force: bool = False,
        progress: Progress | None = None,
        word: Callable[[Setting], str] = str,
    ) -> None:
        self.plan, self._progress, self._word = plan, progress, word
        self._workspace = workspace = Workspace(Path(output))
        self._resume = resume and not force
        for half in (workspace.public, workspace.private):
            refuse_inputs(half, [plan.input, plan.options.profile, plan.options.terms])
        workspace.check(resume, force)
        settings = {
            "options": vars(plan.options) | {"seed": None},
            "reading": asdict(plan.reading),
            "columns": [plan.columns.texts, plan.author],
        }
        workspace.open(plan.input, settings, plan.options.seed, self._resume)

    def rewrite(self, sheet_format: str | None = None, **running: Any) -> Summary | None:
        """None if the folder holds it already. The keywords go to `rewrite_file`."""
        plan, workspace, seed = self.plan, self._workspace, self._workspace.seed("rewrite")
        if workspace.rewritten.exists():
            return None
        # The texts alone, as JSON Lines with row numbers, whatever the table's own format.
        columns: dict[str, Any] = {name: plan.table.texts(name) for name in plan.columns.texts}
        # A rewrite may be longer than its original, and a workbook's cell is short.
        longest = max(len(text) for texts in columns.values() for text in texts)
        sheet_format = sheet_format or (
            "xlsx" if longest < MAX_SHEET_CELL_CHARACTERS / 2 else "csv"
        )
        columns[_ROW] = range(1, len(plan.table) + 1)
        if plan.author:
            columns[_AUTHOR] = plan.table.column(plan.author)
        rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
        content = io.BytesIO("".join(json.dumps(row) + "\n" for row in rows).encode())
        return rewrite_file(
            InputFile.from_pipe(content, plan.input.name),
            workspace.rewritten,
            replace(plan.options, seed=seed),
            columns=plan.columns.texts,
            drop=[_AUTHOR] if plan.author else [],
            author=plan.author and _AUTHOR,
            reading=Reading(format="jsonl"),
            log=workspace.log,
            review=workspace.review.with_suffix(f".{sheet_format}"),
            resume=self._resume,
            force=True,
            progress=self._progress and partial(self._progress, "Rewriting"),
            **running,
        )

    def flagged(self) -> list[Line]:
        """As the rewrite left them, before any correction."""
        return read_lines(self._workspace.review)

    def correct(self, corrections: PathName | Iterable[Line]) -> MergeSummary:
        """A review sheet, or lines. They take the place of any earlier corrections."""
        with tempfile.TemporaryDirectory(dir=self._workspace.private) as scratch:
            if isinstance(corrections, Iterable) and not isinstance(corrections, str):
                sheet = Path(scratch, "lines.jsonl")
                write_lines(sheet, corrections)
            else:
                sheet = Path(corrections)
            self._reviewed = self._merged(sheet)
            self._workspace.adopt(sheet)
        vars(self).pop("_chooser", None)
        return self._reviewed[1]

    def curve(self) -> list[Point]:
        """What is kept and what attackers score, at several shares withheld."""
        with reporting(self._progress):
            return self._chooser.curve()

    def publish(self, withhold: float | None = None, *, with_text: bool = False) -> Release:
        """Audit, and write both halves. `withhold`, in percent, goes before the plan's wishes.

        `with_text` lets the private reports quote rows and telling words.
        """
        plan, workspace = self.plan, self._workspace
        check_choices(plan.unit, withhold=withhold)
        with reporting(self._progress):
            if withhold is None and plan.target is not None:
                choice = self._chooser.least_for(plan.target)
            else:
                choice = self._chooser.at((plan.withhold or 0) if withhold is None else withhold)
        choice = replace(choice, report=choice.report.worded(self._word))
        if choice.balance and not with_text:
            choice = replace(choice, balance=replace(choice.balance, rarer={}))
        write_halves(plan, workspace, choice, self._reviewed[1], with_text)
        table = None if choice.shortfall else workspace.public / plan.input.name
        places = workspace.private, workspace.review
        return Release(choice.report, choice.balance, table, choice.shortfall, *places)

    @cached_property
    def _reviewed(self) -> tuple[Texts, MergeSummary]:
        return self._merged(self._workspace.sheet)

    @cached_property
    def _chooser(self) -> Chooser:
        cells = public_cells(self.plan, self._workspace, self._reviewed[0])
        return Chooser(self.plan, cells, self._workspace.seed("withholding"))

    def _merged(self, sheet: Path) -> tuple[Texts, MergeSummary]:
        with tempfile.TemporaryDirectory(dir=self._workspace.private) as scratch:
            merged = Path(scratch, "merged.jsonl")
            done = merge_review(self._workspace.rewritten, sheet, merged)
            rows = {row[_ROW]: row for row in map(json.loads, merged.read_bytes().splitlines())}
        if not rows:
            raise InputError("The corrections drop every row.", "Keep some.")
        if done.with_identifier:
            logger.warning(f"Corrected texts that hold an identifier: {done.with_identifier:,}.")
        numbers = range(1, len(self.plan.table) + 1)
        names = self.plan.columns.rewritten
        return {name: [rows.get(n, {}).get(name) for n in numbers] for name in names}, done
