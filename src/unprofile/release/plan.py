"""Check a release's settings and decide all that it will do, before anything is written."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from unprofile.audit.attack.trial import Trial, plan_trial
from unprofile.audit.pairs import Pairs
from unprofile.errors import InputError, Phrase, Setting
from unprofile.facts.headings import holds_by_heading
from unprofile.options import EVERY_KIND, Names, Options, PathName, require_between, require_choice
from unprofile.registry import find_method, policy_of
from unprofile.release.balancer import check_choices, too_few_to_learn
from unprofile.release.columns import (
    ASKED_TO_KEEP,
    Fate,
    Treatment,
    Wishes,
    authors_of,
    fates_of,
    proxies,
)
from unprofile.release.files import StudyFile
from unprofile.release.measured import Cells, Measured
from unprofile.release.study import open_study
from unprofile.run.chunks import Cell, cells_of
from unprofile.run.flags import chosen_flags
from unprofile.tables.classifier import classify
from unprofile.tables.names import listing
from unprofile.tables.source import Reading, Record, no_column_error
from unprofile.text.folding import fold

PSEUDONYM_STYLES = ("codes", "names")
_TARGET = Setting("target")
_MASK_STYLES = {"label": "labels", "numbered": "numbered labels", "general": "vaguer words"}
ACTION_WORDS = {
    Treatment.REWRITE: "Hide facts, and reword",
    Treatment.MASK: "Hide facts",
    Treatment.PSEUDONYM: "Replace by keyed pseudonyms",
    Treatment.BAND: "Band or suppress",
    Treatment.KEEP: "Publish as it is",
    Treatment.DROP: "Leave out",
}

Inputs = PathName | Iterable[PathName]


@dataclass(frozen=True)
class Plan:
    """Made by `plan_release`, whose keywords explain the fields."""

    inputs: list[Path]
    files: list[StudyFile]
    #: Why each of the other files is left out.
    unread: dict[str, InputError]
    options: Options
    wishes: Wishes
    min_group: int
    pseudonyms: str | None
    flags: frozenset[str]
    target: float | None
    withhold: float | None
    max_withheld: float | None
    unit: str
    neural: bool
    #: What can't be measured or hidden.
    cautions: list[Phrase] = field(default_factory=list)
    can_withhold: bool = False

    @property
    def rows(self) -> int:
        return sum(file.source.rows for file in self.files)

    @property
    def measured_files(self) -> list[StudyFile]:
        """Those that attackers are tried on: the ones with labels, or all if none has any."""
        with_text = [file for file in self.files if file.part.columns]
        return [file for file in with_text if file.is_labelled or not self.wishes.attributes]

    def measured_cells(self, file: StudyFile, cells: Sequence[Cell]) -> Sequence[Cell]:
        """A reader sees all of a row's texts, so they count as one, unless one is to be cut."""
        if self.unit == "row":
            return cells
        first = next(filter(None, map(file.source.match, self.wishes.texts)), file.part.columns[0])
        return [cell for cell in cells if cell.column == first][:1]

    def column(self, name: str) -> list[str | None]:
        """A cell for each measured row."""
        return [
            (column and file.source.cell(record, column).strip()) or None
            for file in self.measured_files
            for column in [file.source.match(name)]
            for record in file.records
        ]

    @cached_property
    def measured(self) -> Measured:
        rows = [(file, record) for file in self.measured_files for record in file.records]
        cells = [self.measured_cells(file, cells_of(file.part, record)) for file, record in rows]
        wishes, authors = self.wishes, [_author(file, record) for file, record in rows]
        labels = {n: self.column(n) for n in (*wishes.attributes, wishes.task) if n}
        author = (wishes.author or "author of the row") if any(authors) else None
        columns = dict.fromkeys(cell.column for row in cells for cell in row)
        return Measured(
            self.files[0].name if len(self.files) == 1 else "the study",
            " + ".join(columns) or "text",
            [joined(cell.text for cell in row) for row in cells],
            labels | ({author: authors} if author else {}),
            *(wishes.attributes, author, wishes.task, self.unit, self.neural, self.max_withheld),
            self.method,
            policy_of(self.options),
        )

    @property
    def method(self) -> str:
        """The changes to the text, in words. It holds no path and no seed."""
        options, policy = self.options, policy_of(self.options)
        kinds = ", ".join(sorted(policy.kinds))
        if EVERY_KIND in options.mask:
            kinds = "every kind of fact" + f" but {', '.join(options.keep)}" * bool(options.keep)
        names = ",".join(_without_path(str(name)) for name in options.method)
        fitted = f", with a profile at {options.strength} strength" if options.profile else ""
        return (
            f"{kinds} replaced by {_MASK_STYLES[policy.style]} where found, and the text "
            f"rewritten with {names}{fitted}"
        )

    @property
    def steps(self) -> list[str]:
        attributes = " and ".join(self.wishes.attributes)
        steps = [
            f"In free text: {self.method}.",
            "Give each participant one pseudonym, and number other people for each participant.",
            "Withhold the rows that are hidden in their file, or are not in English.",
        ]
        if self.target is not None:
            steps.append(
                f"Withhold the fewest {self.unit}s that bring the strongest attacker of "
                f"{attributes} to {self.target:g}%."
            )
        elif self.withhold:
            what = "rows" if self.unit == "row" else "words"
            steps.append(f"Withhold the {self.withhold:g}% of {what} that tell {attributes} most.")
        if any(file.columns(Treatment.BAND) for file in self.files):
            steps.append(
                "Band or suppress ages, places and jobs until each combination in a file holds "
                f"{self.min_group} people."
            )
        if any(file.is_shuffled for file in self.files):
            steps.append("Shuffle the rows of each table.")
        return [*steps, f"Audit the result{f' for {attributes}' if attributes else ''}."]

    def fates(self, file: StudyFile) -> dict[str, Fate]:
        """With the bands that a column would get if no row were withheld."""
        costs = file.banding(file.records, self.min_group).costs
        return file.fates | {
            column: Fate(Treatment.BAND, f"{file.fates[column].reason}: {cost}")
            for column, cost in costs.items()
        }

    def __str__(self) -> str:
        where = self.files[0].name if len(self.files) == 1 else f"{len(self.files):,} files"
        lines = [f"Plan for the {self.rows:,} rows of {where}:"]
        lines += [f"  {number}. {step}" for number, step in enumerate(self.steps, 1)]
        for file in (file for file in self.files if not file.source.is_document):
            fates = self.fates(file)
            lines.append(f"The columns of {file.name}:")
            for action, words in ACTION_WORDS.items():
                named = [
                    f"{file.title_of(column)} ({fate.reason})"
                    for column, fate in fates.items()
                    if fate.action is action
                ]
                lines += [f"  {words}: {'; '.join(named)}."] if named else []
        if documents := [file.name for file in self.files if file.source.is_document]:
            lines.append(
                f"Documents, which keep their order and their times: {listing(documents)}."
            )
        lines += [f"Left out, as it can't be read: {name}." for name in self.unread]
        return "\n".join(lines)


def plan_release(
    input: Inputs,
    *,
    attribute: str | Sequence[str] = (),
    author: str | None = None,
    task: str | None = None,
    columns: str | Sequence[str] = (),
    drop: str | Sequence[str] = (),
    keep_columns: str | Sequence[str] = (),
    min_group: int = 5,
    pseudonyms: str | None = None,
    flag: Names = (),
    target: float | None = None,
    withhold: float | None = None,
    max_withheld: float | None = None,
    unit: str = "row",
    neural: bool = True,
    reading: Reading | None = None,
    **settings: Any,
) -> Plan:
    """Read a study, and decide what becomes of each file and column. Nothing is written.

    Args:
        input: A file, a folder, or several of either.
        attribute: Columns of labels to hide, such as gender. They are never published.
        author: The column that says who wrote each row.
        task: A column of labels that is published, and whose shares withholding must keep.
        columns: Columns to rewrite as text, beside those that are found to be text.
        drop: Columns to leave out.
        keep_columns: Columns to publish as they are, unchecked.
        min_group: How many people must share each combination of age, place and job.
        pseudonyms: "codes" such as person-3fa2c9d1, or readable substitute "names". By default
            they are codes, or what an earlier wave had.
        flag: What puts a text on the review sheet.
        target: Withhold until the strongest attacker's balanced accuracy is this percentage.
        withhold: Withhold this percentage instead.
        max_withheld: The largest percentage that a target may cost.
        unit: Withhold each "row" whole, or a "sentence" at a time.
        neural: Attack and withhold with sentence embeddings too.
        reading: Overrides for how the files are read, such as their encoding.
        **settings: Fields of `Options`.
    """
    options = replace(Options(mask=EVERY_KIND), **settings)
    for name in options.method:
        find_method(name)
    require_between("min_group", min_group, 1, 1_000_000)
    require_choice("pseudonyms", pseudonyms or "codes", PSEUDONYM_STYLES)
    texts, attributes, dropped, kept = map(as_list, (columns, attribute, drop, keep_columns))
    wishes = Wishes(texts, attributes, dropped, kept, author, task)
    _check_withholding(unit, target, withhold, max_withheld, bool(attributes))
    inputs = as_paths(input)
    expected = tuple(filter(None, [*attributes, *texts, task, author]))
    study = open_study(inputs, replace(reading or Reading(), expected=expected))
    sources = [source for _, source in study.sources]
    for name in wishes.names:
        if not any(source.match(name) for source in sources):
            known = dict.fromkeys(column for source in sources for column in source.columns)
            raise no_column_error(
                sources[0].file.name if len(sources) == 1 else "The study", name, [*known]
            )
    files = []
    for (path, source), found in zip(study.sources, authors_of(sources, wishes), strict=True):
        is_labelled = not source.is_document and any(map(source.match, attributes))
        files.append(StudyFile(path, source, fates_of(source, wishes, found), found, is_labelled))
    plan = Plan(
        *(inputs, files, study.unread, options, wishes, min_group, pseudonyms, chosen_flags(flag)),
        *(target, withhold, max_withheld, unit, neural),
    )
    if not plan.measured_files:
        where = "file that has the attribute" if attributes else "file"
        raise InputError(f"No {where} holds text.", Phrase("Name it with {}.", Setting("columns")))
    return _with_labels_checked(plan)


def as_list(names: str | Iterable[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names or ()))


def as_paths(input: Inputs) -> list[Path]:
    return [Path(input)] if isinstance(input, str | os.PathLike) else list(map(Path, input))


def joined(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, texts))


def _author(file: StudyFile, record: Record) -> str | None:
    if not file.source.is_document:
        return file.names_of(record)[0] or None
    return f"{file.name} {file.source.cell(record, file.part.author) if file.part.author else ''}"


def _check_withholding(
    unit: str, target: float | None, withhold: float | None, most: float | None, labelled: bool
) -> None:
    check_choices(unit, target=target, withhold=withhold, max_withheld=most)
    if target is not None and withhold is not None:
        cause = Phrase("{} and {} both set how much goes.", _TARGET, Setting("withhold"))
        raise InputError(cause, "Choose one.")
    if not labelled and (target is not None or withhold is not None or unit != "row"):
        raise InputError("Withholding takes labels.", Phrase("Add {}.", Setting("attribute")))
    if most is not None and target is None:
        cause = Phrase("{} is of no use alone.", Setting("max_withheld"))
        raise InputError(cause, Phrase("Add {}.", _TARGET))


def _with_labels_checked(plan: Plan) -> Plan:
    """What would fail only after the long rewrite is tried now."""
    trials: list[Trial] = []
    leaks: dict[str, str] = {}
    if plan.wishes.attributes or plan.wishes.task:
        measured, columns = plan.measured, published_columns(plan)
        trials = measured.trials(measured.originals, columns)
        if measured.task:
            pairs = Pairs(measured.original, measured.original, measured.text)
            plan_trial(measured.task, pairs, measured.author, None, is_task=True)
        labels = {name: measured.labels[name] for name in measured.attributes}
        for name, leak in proxies(trials, columns, labels, plan.target or 100):
            leaks.setdefault(fold(name), leak)
    cautions = list(_cautions(plan, trials))
    refusal = next(filter(None, map(too_few_to_learn, trials)), None)
    if refusal and (plan.target is not None or plan.withhold):
        raise refusal
    if refusal:
        cautions.append(Phrase("Nothing can be withheld. {}", refusal))
    for trial in trials:
        if plan.target is not None and plan.target <= (chance := 100 / len(trial.classes)):
            cause = f"Blind guessing alone gets {chance:.3g}% of {trial.name!r} right."
            raise InputError(cause, Phrase("Give a higher {}.", _TARGET))
    files = [_without_proxies(file, plan.wishes, leaks, cautions) for file in plan.files]
    return replace(plan, files=files, cautions=cautions, can_withhold=bool(trials) and not refusal)


def published_columns(plan: Plan) -> dict[str, Cells]:
    """Those that stand beside the measured texts, before any is banded."""
    actions = (Treatment.KEEP, Treatment.BAND, Treatment.MASK)
    names = {fold(c): c for file in plan.measured_files for a in actions for c in file.columns(a)}
    return {name: plan.column(name) for name in names.values()}


def _without_proxies(
    file: StudyFile, wishes: Wishes, leaks: dict[str, str], cautions: list[Phrase]
) -> StudyFile:
    """A proxy leaves every file, since a pseudonym links a file without labels to one with them."""
    fates, holds = dict(file.fates), classify(file.source)
    hidden = {holds_by_heading(name): name for name in wishes.attributes}
    for column, fate in file.fates.items():
        leak = leaks.get(fold(column))
        if column in holds and holds[column].describes and holds[column] in hidden:
            leak = leak or f"says the same as {hidden[holds[column]]}"
        if leak and (fate == ASKED_TO_KEEP or column == file.source.match(wishes.task or "\0")):
            cautions.append(
                Phrase("The column {} is published as asked, but {}.", repr(column), leak)
            )
        elif leak and fate.action in (Treatment.KEEP, Treatment.BAND, Treatment.MASK):
            fates[column] = Fate(Treatment.DROP, leak)
    return replace(file, fates=fates)


def _cautions(plan: Plan, trials: list[Trial]) -> Iterator[Phrase]:
    for error in plan.unread.values():
        yield Phrase("A file is left out. {}", error)
    for file in plan.files:
        yield from file.source.notes
    if not trials:
        template = "Without {}, what style and subject give away is not measured."
        yield Phrase(template, Setting("attribute"))
    elif others := [file.name for file in plan.files if not file.is_labelled]:
        yield Phrase(
            "These files have no labels, so no attacker is tried on them: {}.", listing(others)
        )
    for trial in trials:
        if trial.too_small:
            rows = f"{sum(trial.too_small.values()):,}"
            template = "{} rows are in classes of {} that are too small to measure or to protect."
            yield Phrase(template, rows, trial.name)


def _without_path(method: str) -> str:
    """A plugged-in function's file may lie in a folder that has its owner's name."""
    return f"the function {method.rpartition(':')[2]}" if ":" in method else method
