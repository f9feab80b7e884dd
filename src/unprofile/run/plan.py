"""Decide, before any work, which columns of which files are rewritten, dropped or consulted."""

from collections.abc import Sequence
from dataclasses import dataclass

from unprofile.errors import InputError, Phrase, Setting
from unprofile.tables import limits
from unprofile.tables.documents import DocumentSource
from unprofile.tables.formats import FORMATS
from unprofile.tables.header import is_made_of_names, reads_like_data
from unprofile.tables.names import (
    choose_text_column,
    is_text_name,
    listing,
)
from unprofile.tables.source import Source
from unprofile.text.folding import fold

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
    #: The speakers whose turns are masked but not reworded.
    spared: frozenset[str] = frozenset()

    def covers(self, column: str, chosen: Sequence[str]) -> bool:
        return _is_within(column, chosen, self.source)


def plan_parts(
    sources: Sequence[Source],
    columns: Sequence[str],
    drop: Sequence[str] = (),
    author: str | None = None,
    label: str | None = None,
    task: str | None = None,
    speakers: Sequence[str] = (),
) -> list[Part]:
    first = sources[0]
    if len(sources) == 1 and not first.columns and not first.file.head(64).strip(b" \t\r\n"):
        raise InputError(f"{first.file.name} is empty.", "Export it again.")
    if doubts := [source.doubt for source in sources if source.doubt]:
        raise doubts[0]
    columns, drop = _split_lists(columns, sources), _split_lists(drop, sources)
    for name in (*columns, *drop, author, label, task):
        if name is not None and not any(source.match(name) for source in sources):
            first.find(name)

    spared = _spared_speakers(sources, [speakers] if isinstance(speakers, str) else speakers)
    parts = []
    for source in sources:
        dropped = _matches(source, drop)
        chosen = _text_columns(source, columns, dropped)
        for column in chosen:
            if source.rows and _is_within(column, dropped, source):
                raise InputError(f"{column!r} is both rewritten and dropped.", "Choose one.")
            length, line = source.longest.get(column, (0, 0))
            if length > limits.MAX_CELL_CHARACTERS:
                raise oversize_error(source, column, line)
        author_of, label_of, task_of = (n and source.match(n) for n in (author, label, task))
        if isinstance(source, DocumentSource) and source.speakers:
            author_of = author_of or "speaker"
        parts.append(Part(source, chosen, dropped, author_of, label_of, task_of, spared))
    return parts


def oversize_error(source: Source, column: str, line: int) -> InputError:
    return InputError(
        f"The {column!r} cell at {source.unit} {line:,} of {source.file.name} has over "
        f"{limits.MAX_CELL_CHARACTERS:,} characters, which is the limit.",
        "Split it into rows.",
    )


def _spared_speakers(sources: Sequence[Source], chosen: Sequence[str]) -> frozenset[str]:
    known = [name for s in sources if isinstance(s, DocumentSource) for name in s.speakers]
    for name in chosen:
        if fold(name) not in map(fold, known):
            fix = f"The speakers are: {listing(list(dict.fromkeys(known)))}."
            lacking = Phrase("The input names no speakers. Leave out {}.", Setting("speakers"))
            raise InputError(f"Nobody called {name!r} speaks.", fix if known else lacking)
    return frozenset(name for name in known if chosen and fold(name) not in map(fold, chosen))


def _text_columns(source: Source, names: Sequence[str], dropped: Sequence[str]) -> list[str]:
    if FORMATS[source.format].is_prose:
        return ["text"]
    if not source.rows:
        return _matches(source, names) if source.columns else []
    if names:
        chosen = _matches(source, names) or [source.find(names[0])]
        is_plain = is_made_of_names(source.columns) and not any(" " in c for c in chosen)
        if not is_plain and not all(map(is_text_name, chosen)):
            _note_first_row(source)
        return chosen
    samples = {
        c: texts for c, texts in source.samples.items() if not _is_within(c, dropped, source)
    }
    name = source.file.name
    if not samples:
        raise InputError(
            f"{name} has no column left to rewrite.", Phrase("Check it and {}.", _DROP)
        )
    column = choose_text_column(samples, name)
    require_header(source, column)
    if (" " in column or not is_made_of_names(source.columns)) and not is_text_name(column):
        _note_first_row(source)
    return _matches(source, [column])


def require_header(source: Source, text_column: str) -> None:
    """A header is copied as it is, so a row of data must not be taken for one."""
    is_guess = source.header_is_guess and not source.questions
    if is_guess and reads_like_data(source.samples, text_column):
        fix = "Use {} if there is no header, or else name the text's column with {}."
        cause = f"The first row of {source.file.name} reads like data, not like column names."
        raise InputError(cause, Phrase(fix, _NO_HEADER, _COLUMN))


def _note_first_row(source: Source) -> None:
    if source.header_is_guess and not source.questions:
        fact = f"The first row of {source.file.name} is taken for its header and not rewritten."
        source.note(fact, "If it is data, use {}.", _NO_HEADER)


def _split_lists(names: Sequence[str], sources: Sequence[Source]) -> list[str]:
    """Commas separate names, unless a column really has one in its name."""
    names = [names] if isinstance(names, str) else names
    whole = {name for name in names if any(s.columns and s.match(name) for s in sources)}
    return [part for name in names for part in ([name] if name in whole else name.split(","))]


def _matches(source: Source, names: Sequence[str]) -> list[str]:
    found: list[str] = []
    for name in names:
        if (column := source.match(name)) is not None:
            is_placed = not source.is_nested and fold(name) != fold(column)
            found += [column] if is_placed else [column, *source.twins(column)]
    found = list(dict.fromkeys(found))
    return [c for c in found if not source.is_nested or not _is_below(c, found)]


def _is_within(column: str, columns: Sequence[str], source: Source) -> bool:
    if column in columns:
        return True
    return source.is_nested and _is_below(column, columns)


def _is_below(column: str, parents: Sequence[str]) -> bool:
    return any(column.startswith(parent + ".") for parent in parents)
