"""Say, before any work, what becomes of a file's columns and what its copy will lack or keep."""

from collections.abc import Iterator, Mapping, Sequence

from unprofile.errors import Phrase, Setting
from unprofile.facts.headings import Holds
from unprofile.run.plan import Part
from unprofile.tables.classifier import classify
from unprofile.tables.documents import DocumentSource
from unprofile.tables.names import listing
from unprofile.tables.speakers import is_role

_COLUMN, _DROP = Setting("columns"), Setting("drop")
_MOST_NAMED = 30


def leak_warnings(parts: Sequence[Part]) -> list[str | Phrase]:
    warnings: list[str | Phrase] = [*_of_columns(parts), *_of_speakers(parts)]
    for part in parts:
        source = part.source
        is_one_table = len(parts) == 1 and len(source.columns) > 1 and source.rows
        for column in part.columns:
            if is_one_table and column in source.columns and not source.contents[column].has_letter:
                template = "No row has words under {}. Check {}."
                warnings.append(Phrase(template, repr(column), _COLUMN))
        warnings += _of_twins(part)
    return warnings


def left_out_of(parts: Sequence[Part]) -> list[str]:
    found = [what for part in parts for what in part.source.left_out()]
    emptied = [column for part in parts for column in part.emptied]
    hidden = [f"the cells of the hidden columns {listing(emptied)}"] if emptied else []
    return list(dict.fromkeys(found + hidden))


def telling(part: Part) -> dict[str, Holds]:
    """The columns that stay as they are, and may tell on an author."""
    found = {}
    for column, holds in classify(part.source).items():
        is_treated = column in part.replaced or column in part.emptied
        if not (is_treated or part.covers(column, [*part.columns, *part.drop])):
            if (
                holds.fact
                or holds in (Holds.TEXT, Holds.TIME)
                or column in (part.author, part.label)
            ):
                found[column] = holds
    return found


def with_holdings(columns: Mapping[str, Holds]) -> str:
    named = [f"{listing([column])} ({holds.words})" for column, holds in columns.items()]
    more = f" and {len(named) - _MOST_NAMED:,} more" if len(named) > _MOST_NAMED else ""
    return ", ".join(named[:_MOST_NAMED]) + more


def _of_columns(parts: Sequence[Part]) -> Iterator[Phrase]:
    found = {column: holds for part in parts for column, holds in telling(part).items()}
    if personal := {column: holds for column, holds in found.items() if holds is not Holds.TEXT}:
        template = (
            "The output still holds {}, which may tell who wrote a row. Use {} for each, or make "
            "a `release`, which bands or removes such columns."
        )
        yield Phrase(template, with_holdings(personal), _DROP)
    if free := [column for column in found if column not in personal]:
        template = (
            "{} also holds text, which is not rewritten. Add it with {}, or remove it with {}."
        )
        yield Phrase(template, listing(free), _COLUMN, _DROP)


def _of_speakers(parts: Sequence[Part]) -> Iterator[Phrase]:
    named: set[str] = set()
    for part in parts:
        if isinstance(source := part.source, DocumentSource) and "speaker" not in part.drop:
            named |= {s for s in source.speakers if s not in source.masks and not is_role(s)}
    if named:
        count = "1 speaker" if len(named) == 1 else f"{len(named):,} speakers"
        template = "The output still gives the names of {}: {}. Mask them with {}."
        yield Phrase(template, count, listing(sorted(named)), Setting("mask", "name"))
    if spared := parts[0].spared:
        yield Phrase("The turns of {} are masked, but not rewritten.", listing(sorted(spared)))


def _of_twins(part: Part) -> Iterator[str]:
    source = part.source
    for column in () if source.is_nested else (*part.columns, *part.drop):
        twins = source.twins(column)
        if twins and set(twins) <= {*(part.columns if column in part.columns else part.drop)}:
            apart = listing([f"{column} ({source.positions[column] + 1})", *twins])
            yield f"{column!r} stands for several columns. To choose one, name it: {apart}."
