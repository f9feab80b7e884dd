"""`balance` from start to end."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from unprofile.audit.attack.trial import plan_trial
from unprofile.audit.pairs import Pairs
from unprofile.errors import InputError, Phrase, Setting
from unprofile.fitting.corpus import author_column
from unprofile.notices import Progress, logger, reporting
from unprofile.options import PathName
from unprofile.publish import atomic_output
from unprofile.release.balancer import Balancer, check_choices
from unprofile.release.columns import check_roles
from unprofile.release.outcome import Balance
from unprofile.run.destination import Destination, Target, choose_target
from unprofile.run.leaks import left_out_of
from unprofile.run.plan import Part, plan_parts, require_one_table
from unprofile.tables.opening import open_sources
from unprofile.tables.pieces import Address
from unprofile.tables.source import Reading, Record, Source
from unprofile.tables.table import TableLike, as_table


def balance(
    data: TableLike,
    attribute: str | Sequence[str],
    *,
    output: PathName | None = None,
    author: str | None = None,
    task: str | None = None,
    column: str | None = None,
    unit: str = "row",
    max_withheld: float | None = None,
    withhold: float | None = None,
    neural: bool = True,
    curve: bool = True,
    seed: int | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Balance:
    """Withhold the rows or sentences that give an attribute away most. No word is changed.

    Args:
        data: A path, a DataFrame, a mapping of columns or a list of records.
        attribute: The columns of labels to hide, such as gender.
        output: A file that gets what is kept. `data` must then be a path.
        author: The column that says who wrote each row. By default it is found by its name.
        task: A column of labels, of whose classes the same share is withheld.
        column: The column that holds the text, where that is not obvious.
        unit: Withhold each "row" whole, or a "sentence" at a time.
        max_withheld: The largest percentage that may be withheld.
        withhold: Withhold this percentage. The default is what makes the classes alike.
        neural: Choose the rows with sentence embeddings too.
        curve: Measure the attackers at several other shares too.
        seed: Makes the choice repeatable. Keep it secret.
        force: Replace an `output` that exists.
        progress: Called with a stage's name, and how much of how much is done.
    """
    check_choices(unit, max_withheld=max_withheld, withhold=withhold)
    wanted = [attribute] if isinstance(attribute, str) else list(attribute)
    if not wanted:
        raise InputError("No attribute is named.", Phrase("Add {}.", Setting("attribute")))
    if output is not None and not isinstance(data, str | os.PathLike):
        fix = "Give a path, or take the rows that the result's `kept` names."
        raise InputError("Only a file can be copied to an output.", fix)
    with ExitStack() as stack:
        # Claimed first, so that a wrong path is refused before the long work.
        draft = output and stack.enter_context(atomic_output(output, force=force, inputs=[data]))
        expected = tuple(filter(None, [*wanted, task, author, column]))
        table = as_table(data, "the table", expected)
        text = table.text_column(column or None)
        names, task = list(dict.fromkeys(map(table.find, wanted))), task and table.find(task)
        author = author_column(table, author, text)
        check_roles([text], names, task, author)
        if output is not None:
            parts = plan_parts(open_sources(data, Reading(expected=expected)), [text])
            require_one_table(parts)
            target = choose_target(parts, Path(data), Path(output))
        pairs = Pairs(table, table, text)
        trials = [plan_trial(name, pairs, author, None) for name in names]
        stack.enter_context(reporting(progress))
        balancer = Balancer(trials, task, unit, neural, seed)
        asked = balancer.usual if withhold is None else min(withhold, balancer.most)
        percent = min(asked, 100 if max_withheld is None else max_withheld)
        points = balancer.curve(percent) if curve else []
        result = Balance.of(balancer, percent, points, task)
        if draft:
            _write(parts, target, Path(draft), result.texts, balancer.pairs.after)
            held = " and ".join(map(repr, names))
            logger.warning(f"The output still holds {held}. Remove such columns before release.")
            if target.format is None and (left_out := left_out_of(parts)):
                logger.info(f"Left out of the output: {'; '.join(left_out)}.")
    return replace(result, notes=[*_limits(balancer, percent, withhold), *result.notes])


def _limits(balancer: Balancer, percent: float, withhold: float | None) -> list[str]:
    if percent < balancer.usual - 0.5:
        return [f"It takes {balancer.usual:.0f}% to make the classes alike, so more leak remains."]
    if withhold is not None and withhold > percent == balancer.most:
        return [f"Past {percent:.0f}% nothing telling was found, so no more is withheld."]
    return []


def only_text(source: Source, record: Record, column: str) -> Address:
    """Where the row's text lies. Several texts in one cell can't be told apart afterwards."""
    if len(found := source.texts(record, column)) != 1:
        raise InputError(
            f"At {source.unit} {record.line:,} of {source.file.name}, {column!r} is not one text.",
            "Give each text a row of its own, stored as a string.",
        )
    return found[0][0]


def _write(
    parts: list[Part], target: Target, place: Path, left: list[str | None], whole: list[str]
) -> None:
    rows = iter(zip(left, whole, strict=True))
    with Destination(parts, target, place) as destination:
        for part in parts:
            destination.start(part)
            for record in part.source.scan():
                new, old = ("", "") if record.row is None else next(rows)
                if new is not None:
                    changes = (
                        {} if new == old else {only_text(part.source, record, part.columns[0]): new}
                    )
                    destination.write(record, changes)
