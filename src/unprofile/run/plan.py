"""Decide, before any work, which columns of which files are rewritten, dropped or consulted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from unprofile.errors import InputError, Phrase, Setting
from unprofile.facts.headings import Holds
from unprofile.tables import limits
from unprofile.tables.classifier import classify
from unprofile.tables.documents import DocumentSource
from unprofile.tables.formats import FORMATS
from unprofile.tables.names import listing
from unprofile.tables.pieces import Role
from unprofile.tables.source import Source
from unprofile.tables.speakers import is_name, is_role
from unprofile.text.folding import fold

_LARGEST_CAST = 20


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
    #: Columns of short answers, which are not reworded, with the role of their cells.
    masked: dict[str, Role] = field(default_factory=dict)
    #: Columns that get pseudonyms, with the kind of fact that each holds.
    replaced: dict[str, str] = field(default_factory=dict)
    emptied: list[str] = field(default_factory=list)
    #: Columns that stay as they are by the user's wish.
    untouched: list[str] = field(default_factory=list)
    #: The kinds of fact that the run hides. None stands for all.
    kinds: Collection[str] | None = None
    #: Only its rows are written, and none of the pieces around them.
    is_bare: bool = False

    @cached_property
    def cast(self) -> list[str]:
        """The few people who take turns in a table, and so may be spoken of in any of its rows."""
        named = (
            self.source.contents[c].values for c, kind in self.replaced.items() if kind == "name"
        )
        few = (values for values in named if len(values) <= min(_LARGEST_CAST, values.total() / 2))
        return [name for values in few for name in values if is_name(name) and not is_role(name)]

    @cached_property
    def questions(self) -> list[str]:
        """The columns that hold each row's question, in a table that has a row for each answer."""
        return [
            c for c in self.source.columns if fold(c) in ("question", "question text", "prompt")
        ]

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
    keep: Sequence[str] = (),
) -> list[Part]:
    """Each source with its columns of text: those that are named, or else all that it has."""
    first = sources[0]
    if len(sources) == 1 and not first.columns and not first.file.head(64).strip(b" \t\r\n"):
        raise InputError(f"{first.file.name} is empty.", "Export it again.")
    columns, drop, keep = (_split_lists(names, sources) for names in (columns, drop, keep))
    for name in (*columns, *drop, *keep, author, label, task):
        if name is not None and not any(source.match(name) for source in sources):
            first.find(name)

    spared = _spared_speakers(sources, [speakers] if isinstance(speakers, str) else speakers)
    parts = []
    for source in sources:
        dropped, kept = _matches(source, drop), _matches(source, keep)
        author_of, label_of, task_of = (n and source.match(n) for n in (author, label, task))
        taken = [*dropped, *kept, *filter(None, [author_of, label_of, task_of])]
        chosen = _text_columns(source, columns, taken)
        if clash := {*kept} & {*chosen, *dropped}:
            raise InputError(f"The column {min(clash)!r} is given two roles.", "Choose one.")
        for column in chosen:
            if source.rows and _is_within(column, dropped, source):
                raise InputError(f"{column!r} is both rewritten and dropped.", "Choose one.")
            length, line = source.longest.get(column, (0, 0))
            if length > limits.MAX_CELL_CHARACTERS:
                raise oversize_error(source, column, line)
        if isinstance(source, DocumentSource) and source.speakers:
            author_of = author_of or "speaker"
        roles = author_of, label_of, task_of
        parts.append(Part(source, chosen, dropped, *roles, spared, untouched=kept))
    return parts


def with_fates(part: Part, kinds: Collection[str], is_confined: bool) -> Part:
    """Decide on the columns that hold no text. `kinds` are the kinds of fact that are hidden.

    A confined run changes only the columns that the user named, and those that the file hides.
    """
    source = part.source
    part = replace(
        part, masked={}, replaced={}, emptied=[], kinds=kinds, untouched=[*part.untouched]
    )
    settled = [*part.columns, *part.drop, *part.untouched]
    for column, holds in classify(source).items():
        if part.covers(column, settled):
            continue
        if column in source.hidden_columns:
            part.emptied.append(column)
        elif is_confined or column in (part.label, part.task):
            part.untouched.append(column)
        elif holds.identifies and holds.fact in kinds:
            part.replaced[column] = holds.fact
        elif holds.identifies:
            part.untouched.append(column)
        elif holds is Holds.SHORT:
            part.masked[column] = Role.NAME
    return part


def require_one_table(parts: Sequence[Part]) -> None:
    """For work that reads one sheet of a workbook, and would pass over the others."""
    if doubts := [part.source.doubt for part in parts if part.source.doubt]:
        raise doubts[0]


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


def _text_columns(source: Source, names: Sequence[str], taken: Sequence[str]) -> list[str]:
    if FORMATS[source.format].is_prose:
        return ["text"]
    if not source.rows:
        return _matches(source, names) if source.columns else []
    if names:
        return _matches(source, names) or [source.find(names[0])]
    taken = [*taken, *source.hidden_columns]
    texts = [column for column, holds in classify(source).items() if holds is Holds.TEXT]
    return [column for column in texts if not _is_within(column, taken, source)]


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
