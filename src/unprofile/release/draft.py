"""A release in the making: rewrite, correct, look at the curve, publish."""

import heapq
import json
from collections import Counter
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from unprofile.audit.report import Report
from unprofile.audit.report.terminal import render
from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import Progress, logger, reporting
from unprofile.options import PathName
from unprofile.publish import private_file, refuse_inputs
from unprofile.release.balancer import Point, check_choices
from unprofile.release.corrections import Corrections, place_of, row_of
from unprofile.release.first_format import corrected_sheet, read_state
from unprofile.release.key import Key
from unprofile.release.outcome import Balance
from unprofile.release.people import NAMED, PARTICIPANT, Entity
from unprofile.release.plan import Plan, joined, published_columns
from unprofile.release.publishing import arrange, write_files
from unprofile.release.records import write_records, write_reports
from unprofile.release.rewriting import Rewriting, RewrittenRecord, Start, rewrite_study
from unprofile.release.sheets import read_review, write_review
from unprofile.release.statement import Account
from unprofile.release.target import ChosenShare, ShareChooser
from unprofile.release.wording import REPORT, STATEMENT, Wording
from unprofile.release.workspace import KEY, REWRITING, SHEETS, State, Workspace, digest_of
from unprofile.rewriter import NOT_ENGLISH
from unprofile.run.pipeline import Hooks
from unprofile.run.pseudonyms import keyed
from unprofile.run.review_sheet import Line, line_of
from unprofile.text.identifiers import find_identifiers

SAMPLE_SIZE = 50


@dataclass(frozen=True)
class Release:
    """What `release` made."""

    report: Report
    #: None if nothing was withheld for an attribute's sake.
    balance: Balance | None
    #: The published files. There are none if the target was missed, and `shortfall` then says why.
    files: list[Path]
    shortfall: Phrase | None
    public: Path
    private: Path
    #: The sheet of flagged texts.
    review: Path
    account: Account

    def __str__(self) -> str:
        lines = [self.account.size, *self.account.remains] if self.files else []
        for file in self.account.published.values() if self.files else ():
            if bands := "; ".join(f"{column}: {cost}" for column, cost in file.bands.items()):
                lines.append(f"Bands in {file.path.as_posix()}: {bands}.")
        if self.files:
            lines += [
                f"\nTo publish: {self.public}. To keep private: {self.private}.",
            ]
        if self.files and not self.account.corrections.ticks:
            lines.append(
                f"First review {self.review}: the flagged texts, who is who, and the sample."
            )
        return (f"{self.balance.figures}\n\n" if self.balance else "") + render(lines)


class Draft:
    def __init__(
        self,
        plan: Plan,
        workspace: Workspace,
        resume: bool = False,
        key: PathName | None = None,
        settings: Mapping[str, Any] | None = None,
        progress: Progress | None = None,
    ) -> None:
        """`settings` are kept for a resumed run. `progress` may raise to stop any step."""
        self.plan, self._workspace, self._progress = plan, workspace, progress
        for half in (workspace.public, workspace.private):
            refuse_inputs(half, [*plan.inputs, plan.options.profile, plan.options.terms])
        sources = dict.fromkeys(file.source.file.path for file in plan.files)
        content = digest_of([path for path in sources if path])
        self._earlier = State()
        if workspace.holds_release:
            self._earlier = read_state(workspace, workspace.private, plan.inputs)
        if resume:
            self._key, state = (
                Key.read(workspace.work / KEY),
                read_state(workspace, workspace.work, plan.inputs),
            )
            if key is not None and Key.read(Path(key)).secret != self._key.secret:
                cause = f"The release in {workspace.folder} was made with another key."
                raise InputError(cause, Phrase("Start again with {}.", Setting("force")))
        else:
            self._key = Key.make(content, plan.options.seed) if key is None else Key.read(Path(key))
            state = State()
        self._key.style = plan.pseudonyms or self._key.style
        readings = [asdict(replace(f.source.reading, expected=())) for f in plan.files]
        run = keyed(self._key.secret, "run", content.hex() + json.dumps(readings))
        if state.run not in ("", run):
            raise InputError(
                f"The release in {workspace.folder} was made from other files, or read otherwise.",
                Phrase("Give the same ones, or start again with {}.", Setting("force")),
            )
        self._sheets_in_force = corrected_sheet(workspace.work) if resume else []
        self._is_resumed = resume
        #: The texts that the latest release drew for a person to read.
        self.sample: list[Line] = []
        self._first_key, self._settings = deepcopy(self._key), dict(settings or {})
        self._state = replace(state, run=run, settings=self._settings)
        if not self._sheets_in_force:
            workspace.save(self._state, self._key)

    @property
    def corrections(self) -> Corrections:
        return self._state.corrections

    def rewrite(self, start: Start, chunk_size: int | None = None) -> None:
        """`start` is called only if the folder lacks some of the rewriting."""
        workspace, hooks = (
            self._workspace,
            Hooks(self._progress and partial(self._progress, "Rewriting")),
        )
        store = workspace.work / REWRITING
        self._done: Rewriting = rewrite_study(self.plan, self._key, store, hooks, start, chunk_size)
        # The sheet in the folder may have been corrected where it lies.
        own = filter(Path.exists, (workspace.work / name for name in SHEETS if self._is_resumed))
        edited = [sheet for sheet in own if not workspace.is_as_written(sheet, self._state)]
        for sheet in dict.fromkeys([*edited, *self._sheets_in_force]):
            self.correct(sheet)

    def correct(self, corrections: PathName | Corrections) -> None:
        """Add the changes on a review sheet, or these corrections, to the earlier ones."""
        if not isinstance(corrections, Corrections):
            corrections = read_review(Path(corrections), self.lines)
        self.revise(self.corrections | corrections)

    def revise(self, corrections: Corrections) -> None:
        """Put these corrections in the place of all the earlier ones."""
        typed = (decision.get("text", "") for decision in corrections.texts.values())
        if count := sum(bool(find_identifiers(text)) for text in typed):
            logger.warning(f"Corrected texts that hold an identifier: {count:,}.")
        if replace(corrections, ticks=self.corrections.ticks) != self.corrections:
            # The key remembers merges and replacements, and those may have been taken back.
            self._key = deepcopy(self._first_key)
            for name in ("_wording", "lines", "_withheld", "_chooser"):
                vars(self).pop(name, None)
        self._state.corrections = corrections
        self._workspace.save(self._state, self._key)

    @cached_property
    def lines(self) -> dict[str, Line]:
        """Every text that has words, as it now stands, by its place."""
        found, wording = dict[str, Line](), self._wording
        for row in self._done.rows:
            for cell, text in row.cells:
                why = text.why or ("not-english" if text.reason == NOT_ENGLISH else "")
                action = wording.decision(row, text).get("action", "")
                line = line_of(row.number, cell, wording.texts[text], why)
                line = replace(line, action=action, file=row.file.name, line=row.record.line)
                found |= {place_of(row.number, *cell[:2]): line} if cell.text.strip() else {}
        return found

    @property
    def withheld_rows(self) -> dict[int, str]:
        """Why each row is withheld whatever an attacker makes of it, by its number."""
        return {row.number: reason for row, reason in self._withheld.items()}

    @property
    def entities(self) -> list[Entity]:
        """Participants first, and the spellings of each person, place or body together."""
        order = (PARTICIPANT, *NAMED)
        named = (each for each in self._wording.people.entities.values() if each.kind in order)
        own = self._wording.people.spellings

        def place(entity: Entity) -> tuple[bool, int, str]:
            rank = 0 if entity.who in own else order.index(entity.kind)
            return entity.is_public, rank, entity.who.lower()

        return sorted(named, key=place)

    def curve(self) -> list[Point]:
        """What is kept and what attackers score, at several shares withheld."""
        with reporting(self._progress):
            return self._chooser.curve()

    def publish(
        self,
        withhold: float | None = None,
        with_text: bool = False,
        word: Callable[[Setting], str] = str,
    ) -> Release:
        """Audit, and write both halves. `withhold`, in percent, goes before the plan's wishes.

        `with_text` lets the private reports quote rows and telling words, and `word` spells the
        settings that they advise.
        """
        plan, workspace, wording = self.plan, self._workspace, self._wording
        choice = self._choose(withhold)
        self._state.settings = self._settings | ({"withhold": withhold} if withhold else {})
        choice = replace(choice, report=choice.report.worded(word))
        if choice.balance and not with_text:
            choice = replace(choice, balance=replace(choice.balance, rarer={}))
        withheld, cut = self._withheld_by(choice)
        published = {
            file: arrange(
                plan, file, [r for r in rows if r not in withheld], wording, self._key, cut
            )
            for file, rows in self._done.rows_of.items()
        }
        restored = sum(e.count for e in wording.people.entities.values() if e.action == "keep")
        reviewed = self.corrections, restored, self._key.style == "names"
        account = Account(plan, published, Counter(withheld.values()), choice, *reviewed)
        result = partial(
            Release,
            choice.report,
            choice.balance,
            public=workspace.public,
            private=workspace.private,
            account=account,
        )
        if choice.shortfall and workspace.public.exists():
            report = private_file(workspace.work / "missed-report.html")
            report.write_text(choice.report.to_html(text=with_text), "utf-8", errors="replace")
            shortfall = Phrase("{} The earlier release is left as it was.", choice.shortfall)
            return result([], shortfall, review=workspace.private / SHEETS[0])

        self.sample = self._sample(withheld, cut)
        flagged = [line for line in self.lines.values() if line.why or line.action]
        with workspace.next_release(self._state, self._key, self._earlier) as (public, private):
            if not choice.shortfall:
                write_files(public, list(published.values()), self._done, wording)
                # It lists the columns, and a heading may name someone.
                statement = wording.known.sweep(account.statement(), wording.stand_in)
                (public / STATEMENT).write_text(statement, "utf-8", errors="replace")
                (public / REPORT).write_text(account.page(), "utf-8", errors="replace")
            write_records(private, self._done, wording, published, withheld)
            write_reports(private, choice, with_text)
            sheet = write_review(private, flagged, self.entities, self.sample, self.corrections)
        self._earlier = replace(self._state)
        paths = dict.fromkeys(workspace.public / file.path for file in published.values())
        return result(
            [] if choice.shortfall else [*paths], choice.shortfall, review=workspace.private / sheet
        )

    def _choose(self, withhold: float | None) -> ChosenShare:
        plan = self.plan
        check_choices(plan.unit, withhold=withhold)
        with reporting(self._progress):
            if withhold is None and plan.target is not None:
                return self._chooser.least_for(plan.target)
            return self._chooser.at((plan.withhold or 0) if withhold is None else withhold)

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self.plan, self._done, self._key, self.corrections)

    @cached_property
    def _withheld(self) -> dict[RewrittenRecord, str]:
        """The rows that go whatever an attacker makes of them, with the reason."""
        # A row stays out though the column in which it was dropped is no longer rewritten.
        found, texts = {}, self.corrections.texts
        dropped = {row_of(place) for place in texts if texts[place].get("action") == "drop"}
        for row in self._done.rows:
            decisions = {text: self._wording.decision(row, text) for _, text in row.cells}
            if row.number in dropped:
                found[row] = "removed in review"
            elif row.number and row.record.is_hidden:
                found[row] = "hidden in their file"
            elif any(text.reason == NOT_ENGLISH and not said for text, said in decisions.items()):
                found[row] = "not in English"
        return found

    @cached_property
    def _measured_rows(self) -> list[RewrittenRecord]:
        return [
            r for file in self.plan.measured_files for r in self._done.rows_of[file] if r.number
        ]

    @cached_property
    def _chooser(self) -> ShareChooser:
        if len(self._withheld) == self.plan.rows:
            reasons = " or ".join(dict.fromkeys(self._withheld.values()))
            raise InputError(f"Every row is {reasons}, so there is nothing to publish.")
        plan, texts, others = self.plan, list[str | None](), list[str | None]()
        for row in self._measured_rows:
            measured = plan.measured_cells(row.file, row.entry.cells)
            final = {cell: self._wording.texts[text] for cell, text in row.cells}
            texts.append(None if row in self._withheld else joined(map(final.pop, measured)))
            others.append(joined(final.values()))
        columns = published_columns(plan) if plan.wishes.attributes else {}
        columns |= {"the other texts": others} if any(others) else {}
        return ShareChooser(plan.measured, texts, columns, self._key.seed("withholding"))

    def _withheld_by(
        self, choice: ChosenShare
    ) -> tuple[dict[RewrittenRecord, str], dict[RewrittenRecord, dict[Any, str]]]:
        """The rows that go, and the texts that lose some sentences."""
        withheld, cut = dict(self._withheld), {}
        reason = f"that told most about {' and '.join(self.plan.wishes.attributes)}"
        for row, text in zip(self._measured_rows, choice.texts, strict=True):
            if text is None:
                withheld.setdefault(row, reason)
            elif self.plan.unit != "row":
                cut[row] = {
                    c.address: text for c in self.plan.measured_cells(row.file, row.entry.cells)
                }
        return withheld, cut

    def _sample(
        self,
        withheld: Mapping[RewrittenRecord, str],
        cut: Mapping[RewrittenRecord, Mapping[Any, str]],
    ) -> list[Line]:
        """Each text has a lot of its own, so the sample changes little when a few rows go."""
        published: dict[str, Line] = {}
        for row in (row for row in self._done.rows if row not in withheld):
            for cell, _ in row.cells:
                if line := self.lines.get(place := place_of(row.number, *cell[:2])):
                    text = cut.get(row, {}).get(cell.address, line.text)
                    published |= {place: line.with_text(text)} if text.strip() else {}
        drawn = heapq.nsmallest(SAMPLE_SIZE, published, key=partial(self._key.seed, "sample"))
        return [published[place] for place in drawn]
