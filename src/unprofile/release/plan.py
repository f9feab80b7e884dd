"""Check a release's settings and decide all that it will do, before anything is written."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from unprofile.audit.attack.columns import attack_columns
from unprofile.audit.attack.trial import Trial, plan_trial
from unprofile.audit.pairs import ROW_NUMBER, Pairs
from unprofile.errors import InputError, Phrase, Setting
from unprofile.fitting.corpus import author_column
from unprofile.options import EVERY_KIND, Options, PathName
from unprofile.registry import find_method, policy_of
from unprofile.release.balancer import check_choices, too_few_to_learn
from unprofile.release.columns import Columns, check_roles, only_text, sort_columns, text_columns
from unprofile.run.plan import plan_parts
from unprofile.tables.convert import output_format
from unprofile.tables.formats import FORMATS
from unprofile.tables.opening import open_sources
from unprofile.tables.source import Reading, Source
from unprofile.tables.table import Table, as_table

STATEMENT, REPORT = "statement.md", "report.html"
_TARGET = Setting("target")
_MASK_STYLES = {"label": "labels", "numbered": "numbered labels", "general": "vaguer words"}

#: For each column of text, each input row's text. None withholds the row.
Texts = Mapping[str, Sequence[str | None]]


@dataclass(frozen=True)
class Plan:
    """Made by `plan_release`. Columns are spelt as the table spells them."""

    input: Path
    source: Source
    table: Table
    format: str
    reading: Reading
    options: Options
    columns: Columns
    attributes: list[str]
    author: str | None
    task: str | None
    target: float | None
    withhold: float | None
    max_withheld: float | None
    unit: str
    neural: bool
    #: What can't be measured or hidden.
    cautions: list[Phrase] = field(default_factory=list)
    can_withhold: bool = False

    @property
    def measured(self) -> list[str]:
        """A reader sees all of a row's texts, so they count as one, unless one is to be cut."""
        return self.columns.rewritten[: None if self.unit == "row" else 1]

    @property
    def text(self) -> str:
        return " + ".join(self.measured)

    def joined(self, texts: Texts) -> list[str | None]:
        rows = zip(*(texts[name] for name in self.measured), strict=True)
        return [None if None in row else "\n\n".join(filter(None, row)) for row in rows]

    @cached_property
    def original(self) -> Table:
        """What the audit reads of the input."""
        roles = [*self.attributes, *filter(None, [self.task, self.author])]
        texts = self.joined({name: self.table.texts(name) for name in self.measured})
        columns = {self.text: texts, ROW_NUMBER: range(len(texts))}
        return as_table(
            columns | {name: self.table.column(name) for name in roles}, self.input.name
        )

    def trials(self, released: Mapping[str, Any]) -> list[Trial]:
        """One for each attribute, against these columns, which have a cell for every input row."""
        pairs = Pairs(self.original, as_table(released, "the release"), self.text)
        return [plan_trial(name, pairs, self.author, None) for name in self.attributes]

    @cached_property
    def whole_trials(self) -> list[Trial]:
        """Before any text is changed, beside the other columns that would be published."""
        others = [name for name in self.columns.rewritten if name not in self.measured]
        released = {name: self.table.column(name) for name in [*self.columns.kept, *others]}
        return self.trials(released | {self.text: self.original.column(self.text)})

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
        columns, attributes = self.columns, " and ".join(self.attributes)
        steps = [f"In {', '.join(columns.rewritten)}: {self.method}."]
        if columns.dropped:
            steps.append(f"Drop {', '.join(f'{c} ({why})' for c, why in columns.dropped.items())}.")
        if columns.pseudonymised:
            steps.append(f"Replace {', '.join(columns.pseudonymised)} by keyed pseudonyms.")
        if columns.kept:
            steps.append(f"Leave as they are: {', '.join(columns.kept)}.")
        if self.target is not None:
            steps.append(
                f"Withhold the fewest {self.unit}s that bring the strongest attacker of "
                f"{attributes} to {self.target:g}%."
            )
        elif self.withhold:
            what = "rows" if self.unit == "row" else "words"
            steps.append(f"Withhold the {self.withhold:g}% of {what} that tell {attributes} most.")
        audited = attributes or "stated facts, as there are no labels"
        return [*steps, "Shuffle the rows.", f"Audit the result for {audited}."]

    def __str__(self) -> str:
        lines = [f"  {number}. {step}" for number, step in enumerate(self.steps, 1)]
        return "\n".join([f"Plan for the {len(self.table):,} rows of {self.input.name}:", *lines])


def plan_release(
    input: PathName,
    *,
    attribute: str | Sequence[str] = (),
    author: str | None = None,
    task: str | None = None,
    column: str | Sequence[str] = (),
    drop: str | Sequence[str] = (),
    keep_columns: str | Sequence[str] = (),
    target: float | None = None,
    withhold: float | None = None,
    max_withheld: float | None = None,
    unit: str = "row",
    neural: bool = True,
    reading: Reading | None = None,
    **settings: Any,
) -> Plan:
    """The keywords are options of `unprofile release`, and `settings` those of `Options`."""
    options = replace(Options(mask=EVERY_KIND), **settings)
    for name in options.method:
        find_method(name)
    named = [[n] if isinstance(n, str) else list(n or ()) for n in (attribute, column, drop)]
    named.append([keep_columns] if isinstance(keep_columns, str) else list(keep_columns))
    _check_withholding(unit, target, withhold, max_withheld, bool(named[0]))
    path, reading = Path(input), reading or Reading()
    expected = tuple(filter(None, [*named[0], *named[1], task, author]))
    source = _open(path, replace(reading, expected=expected))
    table = Table(path.name, [source])
    attributes, texts, dropped, kept = ([*dict.fromkeys(map(table.find, n))] for n in named)
    task, author = task and table.find(task), author and table.find(author)
    if not texts:
        texts = text_columns(table, [*attributes, *dropped, *kept, task, author])
    author = author_column(table, author, texts[0])
    check_roles(texts, attributes, task, author)
    if clash := {*texts} & {*dropped, *kept} | {*kept} & {*attributes, *dropped}:
        raise InputError(f"The column {min(clash)!r} is given two roles.", "Choose one.")
    kept += filter(None, [task])
    columns = sort_columns(table, texts, attributes, author, dropped, kept)
    _check_texts(source, columns.rewritten)
    format = output_format(path, source.format)
    plan = Plan(
        *(path, source, table, format, reading, options, columns, attributes, author, task),
        *(target, withhold, max_withheld, unit, neural),
    )
    return _with_labels_checked(plan, kept)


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


def _open(path: Path, reading: Reading) -> Source:
    if path.is_dir() or path.name.lower() in (STATEMENT, REPORT):
        raise InputError(f"{path} can't be released under its own name.", "Give one table file.")
    (source,) = open_sources(path, reading)
    if FORMATS[source.format].is_prose:
        raise InputError(f"{path} is a document, not a table.", "Rewrite it and mask all instead.")
    if source.doubt:
        raise source.doubt
    if source.problem_count:
        raise InputError(source.describe_problems(), "Fix or delete what is listed.")
    if not source.rows:
        raise InputError(f"{path} has no rows.", "Export it again.")
    return source


def _check_texts(source: Source, columns: list[str]) -> None:
    plan_parts([source], columns)  # Refuses an oversize cell, and notes a doubtful header.
    for record in (record for record in source.scan() if record.row is not None):
        for column in columns:
            if len(source.texts(record, column)) > 1:
                only_text(source, record, column)


def _with_labels_checked(plan: Plan, asked_for: list[str]) -> Plan:
    """What would fail only after the long rewrite is tried now."""
    columns, trials = plan.columns, plan.whole_trials
    if plan.task:
        pairs = Pairs(plan.original, plan.original, plan.text)
        plan_trial(plan.task, pairs, plan.author, None, is_task=True)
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
        for found in attack_columns(trial, len(trials)):
            if not found.leaks or found.kind != "column" or found.name in columns.dropped:
                continue
            leak = f"gives away {trial.name} at {found.balanced_accuracy:.0f}%"
            # Withholding text would be in vain beside such a column.
            if found.balanced_accuracy > (plan.target or 100) and found.name not in asked_for:
                columns = columns.without(found.name, leak)
            else:
                template = "The column {} alone {}. Remove it with {}."
                cautions.append(Phrase(template, repr(found.name), leak, Setting("drop")))
    can_withhold = bool(trials) and not refusal
    return replace(plan, columns=columns, cautions=cautions, can_withhold=can_withhold)


def _cautions(plan: Plan, trials: list[Trial]) -> Iterator[Phrase]:
    yield from plan.source.notes
    if not trials:
        template = "Without {}, what style and subject give away is not measured."
        yield Phrase(template, Setting("attribute"))
    for trial in trials:
        if trial.too_small:
            rows = f"{sum(trial.too_small.values()):,}"
            template = "{} rows are in classes of {} that are too small to measure or to protect."
            yield Phrase(template, rows, trial.name)


def _without_path(method: str) -> str:
    """A plugged-in function's file may lie in a folder that has its owner's name."""
    return f"the function {method.rpartition(':')[2]}" if ":" in method else method
