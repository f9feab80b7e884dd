"""Decide, before any work, which columns of which files are rewritten, dropped or consulted."""

from collections.abc import Sequence
from dataclasses import dataclass

from unprofile.errors import InputError, Phrase, Setting
from unprofile.tables import limits
from unprofile.tables.formats import FORMATS
from unprofile.tables.header import reads_like_data
from unprofile.tables.names import (
    choose_text_column,
    has_letter,
    is_free_text,
    is_personal_name,
    is_text_name,
    listing,
)
from unprofile.tables.source import Source

_COLUMN, _DROP, _NO_HEADER = Setting("columns"), Setting("drop"), Setting("header_row", 0)


@dataclass(frozen=True)
class Part:
    """One input file, with columns spelt as it spells them."""

    source: Source
    columns: list[str]
    drop: list[str]
    author: str | None = None
    label: str | None = None
    task: str | None = None


def plan_parts(
    sources: Sequence[Source],
    columns: Sequence[str],
    drop: Sequence[str] = (),
    author: str | None = None,
    label: str | None = None,
    task: str | None = None,
) -> list[Part]:
    first = sources[0]
    if len(sources) == 1 and not first.columns and not first.file.head(64).strip(b" \t\r\n"):
        raise InputError(f"{first.file.name} is empty. Export it again.")
    columns, drop = _split_lists(columns, sources), _split_lists(drop, sources)
    for name in (*columns, *drop, author, label, task):
        if name is not None and not any(source.match(name) for source in sources):
            first.find(name)

    parts = []
    for source in sources:
        dropped = _matches(source, drop)
        chosen = _text_columns(source, columns, dropped)
        for column in chosen:
            if source.rows and _is_within(column, dropped, source):
                raise InputError(f"{column!r} is both rewritten and dropped. Choose one.")
            length, line = source.longest.get(column, (0, 0))
            if length > limits.MAX_CELL_CHARACTERS:
                raise oversize_error(source, column, line)
        author_of, label_of, task_of = (n and source.match(n) for n in (author, label, task))
        parts.append(Part(source, chosen, dropped, author_of, label_of, task_of))
    return parts


def oversize_error(source: Source, column: str, line: int) -> InputError:
    return InputError(
        f"The {column!r} cell at {source.unit} {line:,} of {source.file.name} has over "
        f"{limits.MAX_CELL_CHARACTERS:,} characters, which is the limit. Split it into rows."
    )


def leak_warnings(parts: Sequence[Part], keeps_format: bool) -> list[str | Phrase]:
    """What the output will still hold that could undo the rewriting."""
    personal: dict[str, None] = {}
    free: dict[str, None] = {}
    warnings: list[str | Phrase] = []
    is_one_table = len(parts) == 1 and len(parts[0].source.columns) > 1 and parts[0].source.rows
    for part in parts:
        for column, samples in part.source.samples.items():
            if _is_within(column, [*part.columns, *part.drop], part.source):
                continue
            if is_personal_name(column) or column in (part.author, part.label):
                personal[column] = None
            elif is_free_text(samples):
                free[column] = None
        for column in part.columns:
            cells = part.source.samples.get(column)
            if is_one_table and cells is not None and not any(map(has_letter, cells)):
                template = "The first rows have no words under {}. Check {}."
                warnings.append(Phrase(template, repr(column), _COLUMN))
        if keeps_format and (leftovers := part.source.leftovers()):
            warnings.append(
                f"The output still holds these parts of {part.source.file.name}, as they were: "
                f"{'; '.join(leftovers)}. Check them, or write a .csv file, which has none."
            )
    if free:
        template = (
            "{} also holds text, which is not rewritten. Add it with {}, or remove it with {}."
        )
        warnings.insert(0, Phrase(template, listing(list(free)), _COLUMN, _DROP))
    if personal:
        template = "The output still holds {}, which may tell who wrote a row. Remove it with {}."
        warnings.insert(0, Phrase(template, listing(list(personal)), _DROP))
    return warnings


def _text_columns(source: Source, names: Sequence[str], dropped: Sequence[str]) -> list[str]:
    if FORMATS[source.format].is_prose:
        return source.columns
    if not source.rows:
        return _matches(source, names) if source.columns else []
    if names:
        return _matches(source, names) or [source.find(names[0])]
    samples = {
        c: texts for c, texts in source.samples.items() if not _is_within(c, dropped, source)
    }
    name = source.file.name
    if not samples:
        raise InputError(
            f"{name} has no column left to rewrite.", Phrase("Check it and {}.", _DROP)
        )
    column = choose_text_column(samples, name)
    if source.header_is_guess and reads_like_data(source.samples, column):
        fix = "Use {} if there is no header, or else name the text's column with {}."
        cause = f"The first row of {name} reads like data, not like column names."
        raise InputError(cause, Phrase(fix, _NO_HEADER, _COLUMN))
    if source.header_is_guess and " " in column and not is_text_name(column):
        fact = f"The first row of {name} is taken for its header and not rewritten."
        source.note(fact, "If it is data, use {}.", _NO_HEADER)
    return _matches(source, [column])


def _split_lists(names: Sequence[str], sources: Sequence[Source]) -> list[str]:
    """Commas separate names, unless a column really has one in its name."""
    names = [names] if isinstance(names, str) else names
    whole = {name for name in names if any(s.columns and s.match(name) for s in sources)}
    return [part for name in names for part in ([name] if name in whole else name.split(","))]


def _matches(source: Source, names: Sequence[str]) -> list[str]:
    named = filter(None, map(source.match, names))
    found = list(dict.fromkeys(twin for c in named for twin in (c, *source.twins(c))))
    return [c for c in found if not source.is_nested or not _is_below(c, found)]


def _is_within(column: str, columns: Sequence[str], source: Source) -> bool:
    if column in columns:
        return True
    return source.is_nested and _is_below(column, columns)


def _is_below(column: str, parents: Sequence[str]) -> bool:
    return any(column.startswith(parent + ".") for parent in parents)
