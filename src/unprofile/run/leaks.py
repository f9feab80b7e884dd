"""Warn, before any work, of what the output will still hold that could undo the rewriting."""

from collections.abc import Iterator, Sequence

from unprofile.errors import Phrase, Setting
from unprofile.run.plan import Part
from unprofile.tables.contents import telling_columns
from unprofile.tables.documents import DocumentSource
from unprofile.tables.names import has_letter, is_personal_name, listing
from unprofile.tables.speakers import is_role

_COLUMN, _DROP = Setting("columns"), Setting("drop")
_TEXT = "text"


def leak_warnings(parts: Sequence[Part], keeps_format: bool) -> list[str | Phrase]:
    warnings: list[str | Phrase] = [*_of_columns(parts), *_of_speakers(parts)]
    for part in parts:
        source = part.source
        is_one_table = len(parts) == 1 and len(source.columns) > 1 and source.rows
        for column in part.columns:
            cells = source.samples.get(column)
            if is_one_table and cells is not None and not any(map(has_letter, cells)):
                template = "The first rows have no words under {}. Check {}."
                warnings.append(Phrase(template, repr(column), _COLUMN))
        warnings += _of_twins(part)
        if keeps_format and (leftovers := source.leftovers()):
            other = "txt" if source.format == "docx" else "csv"
            advice = (
                "" if source.format == "whatsapp" else f", or write a .{other} file, which has none"
            )
            warnings.append(
                f"The output still holds these parts of {source.file.name}, as they were: "
                f"{'; '.join(leftovers)}. Check them{advice}."
            )
    return warnings


def telling(part: Part) -> dict[str, str]:
    """The kept columns that may tell on an author, and what each holds if its name doesn't say."""
    source, found = part.source, {}
    if isinstance(source, DocumentSource):
        return {}
    kept = [c for c in source.columns if not part.covers(c, [*part.columns, *part.drop])]
    kinds = telling_columns({column: source.contents[column] for column in kept})
    for column in kept:
        question = source.questions.get(column, "")
        if is_personal_name(column) or column in (part.author, part.label):
            found[column] = ""
        elif is_personal_name(question):
            found[column] = listing([question])
        elif source.contents[column].is_text:
            found[column] = _TEXT
        elif column in kinds:
            found[column] = kinds[column]
    return found


def _of_columns(parts: Sequence[Part]) -> Iterator[Phrase]:
    found = {column: why for part in parts for column, why in telling(part).items()}
    personal = {column: why for column, why in found.items() if why != _TEXT}
    free = [column for column in found if column not in personal]
    if personal:
        named = [listing([c]) + (f" ({why})" if why else "") for c, why in personal.items()]
        template = "The output still holds {}, which may tell who wrote a row. Use {} for each."
        more = f" and {len(named) - 30:,} more" if len(named) > 30 else ""
        yield Phrase(template, ", ".join(named[:30]) + more, _DROP)
    if free:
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
