"""What a format provides: a `Source` that reads a file, and writers."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any, TypeAlias, TypeVar

from unprofile.errors import InputError, Phrase, Setting
from unprofile.facts.headings import Holds
from unprofile.tables import limits
from unprofile.tables.contents import Contents
from unprofile.tables.files import InputFile
from unprofile.tables.labels import safe_names
from unprofile.tables.names import listing, match_column
from unprofile.tables.paths import as_text
from unprofile.tables.pieces import Address, Piece, Role
from unprofile.text.folding import fold

SAMPLED_ROWS = 200
_PROBLEMS_KEPT = 10
_WORDS = re.compile(r"(?!.*\d:\d\d).*?[^\W\d_]{2}[:,]? [^\W\d_]{2}")
_PLACED_NAME = re.compile(r"(.*) \((\d{1,6})\)|column (\d{1,6})")

#: New texts. One for a cell that is no string is stored in the cell's type if it fits, and
#: otherwise as text, or as nothing where a column has one type.
Changes = Mapping[Address, str]
#: A row's typed values, by top-level column.
Values = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Reading:
    """Overrides for what is otherwise found from the file.

    Args:
        format: The file's format, such as "csv", where its extension does not say.
        encoding: The encoding of a text file, such as "cp1252".
        separator: The character between the cells of a CSV file.
        sheet: The sheet of a workbook that holds the table.
        header_row: The row of the headings, counted from 1. 0 says that there is none.
        keep_pictures: Copy pictures, without their metadata. Nothing checks what they show.
        expected: Columns that the caller will ask for. They help to find the header and the sheet.
        dropped: Columns that the caller will drop. No cell may then stand in the wrong column.
    """

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    keep_pictures: bool = False
    expected: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()


@dataclass(slots=True)
class Record:
    line: int
    #: The record as the file spells it, where the format is text.
    raw: str = ""
    #: The parsed row. None for what is not a row: titles, headers, blank lines, malformed records.
    row: Any = None
    #: Why the record is malformed. It never quotes the text.
    problem: str = ""
    #: Where the row starts in `raw`, if more than the row is spelt there.
    start: int = 0
    #: What else the format needs to write the record back.
    origin: Any = None
    #: The file hides this row from its reader.
    is_hidden: bool = False


@dataclass(frozen=True)
class NewTable:
    """What a writer must know before the first row of a new file."""

    format: str
    columns: Sequence[str]
    #: The columns whose cells must never become formulas.
    defused: Collection[str] = ()
    #: A format with typed columns reads these once, for their types.
    examples: Iterable[Values] = ()


_Item = TypeVar("_Item")
#: A writer is a generator that takes items with `yield`, then None once all are written. After a
#: failure it is closed instead. A new file's items are `Values`, and a copy's are `Revision`s.
Writer: TypeAlias = Generator[None, _Item | None, None]
Revision = tuple[Record, Changes]


@contextmanager
def writing(writer: Writer[_Item]) -> Iterator[Callable[[_Item], None]]:
    """Gives the function that writes one item."""
    with closing(writer):
        next(writer)
        yield writer.send
        with suppress(StopIteration):
            writer.send(None)


class Source(ABC):
    """One input file. It can be scanned any number of times, in constant memory.

    A copy holds only what its format understands. Every word in it is in a column, or in one of
    the `pieces` of a record, or is the format's own syntax. All else is `left_out`.
    """

    #: What messages call a record's position.
    unit = "line"
    #: Whether a column's name is a path, so that `post` covers `post.body`.
    is_nested = False
    #: Whether its rows are passages of one text, so that a name means one person throughout.
    is_document = False
    #: Whether a row's "he" or "she" may stand for someone in an earlier row.
    refers_back = False
    #: What a copy loses, besides a column that is dropped.
    cost_of_dropping = ""

    def __init__(self, file: InputFile, format: str) -> None:
        self.file, self.format = file, format
        self.reading = Reading()
        #: Nested fields appear by their paths.
        self.columns: list[str] = []
        #: Each column's index in a record's row, where rows are flat.
        self.positions: dict[str, int] = {}
        #: What a survey's second header row says of each column.
        self.questions: dict[str, str] = {}
        #: The columns that the file hides from its reader.
        self.hidden_columns: set[str] = set()
        #: A workbook's sheets, of which one is read.
        self.sheets: list[str] = []
        self.sheet_name = ""
        #: The header's place, where the format has one. 0 says that the file has none.
        self.header_row: int | None = None
        #: A guess at what to read that is too uncertain to rewrite on.
        self.doubt: InputError | None = None
        #: The header was guessed, so it could be a row of data.
        self.header_is_guess = False
        #: How the file was understood, where that is not obvious.
        self.notes: list[Phrase] = []
        # Filled by `survey`.
        self.rows = 0
        self.samples: dict[str, list[str]] = {}
        self.contents: dict[str, Contents] = defaultdict(Contents)
        #: What the classifier made of each column, once it has been asked.
        self.holds: dict[str, Holds] | None = None
        self.problems: list[Record] = []
        self.problem_count = 0
        #: For columns with very long cells, the longest one's length and line.
        self.longest: dict[str, tuple[int, int]] = {}

    @abstractmethod
    def scan(self) -> Iterator[Record]: ...

    @abstractmethod
    def pieces(self, record: Record) -> Iterable[Piece]:
        """The words outside the columns that a copy writes with this record, row or not."""

    @abstractmethod
    def left_out(self) -> list[str]:
        """The parts of this file that a copy lacks, such as "comments". They quote nothing."""

    def strays(self, record: Record) -> Iterator[Piece]:
        """Words in a flat row's columns of ids and times, such as a footnote below the table."""
        for column, holds in () if self.reading.expected else (self.holds or {}).items():
            if holds in (Holds.ROW_ID, Holds.TIME):
                cells = self.texts(record, column)
                yield from (Piece(*cell, Role.NAME) for cell in cells if _WORDS.match(cell[1]))

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        """Writes a copy without `drop`. It is sent each record that stays, row or not, in order."""
        raise NotImplementedError(f"{self.format} can't be written back.")

    def set_columns(self, positions: Mapping[str, int]) -> None:
        if len(positions) > limits.MAX_COLUMNS:
            cause = f"{self.file.name} has over {limits.MAX_COLUMNS:,} columns, which is the limit."
            raise InputError(cause, "Save it with fewer.")
        self.columns, self.positions = list(positions), dict(positions)

    def value(self, record: Record, index: int) -> Any:
        return record.row[index]

    def texts(self, record: Record, column: str) -> list[tuple[Address, str]]:
        """The row's strings in this column: one, none, or several inside a list."""
        index = self.positions[column]
        value = self.value(record, index) if index < len(record.row) else None
        return [(index, value)] if type(value) is str else []

    def beside_texts(self, record: Record, column: str) -> Iterable[Piece]:
        """What else the cell holds, if its `texts` are only a part of it."""
        return ()

    def role(self, record: Record, address: Address) -> Role:
        """The role of one of the row's `texts`, when its column is rewritten."""
        return Role.BODY

    def scalars(self, record: Record, column: str) -> list[tuple[Address, str]]:
        """Like `texts`, with numbers and dates too."""
        return [(self.positions[column], cell)] if (cell := self.cell(record, column)) else []

    def cell(self, record: Record, column: str) -> str:
        """The cell as text, whatever its type."""
        index = self.positions[column]
        return as_text(self.value(record, index)) if index < len(record.row) else ""

    def values(self, record: Record, changes: Changes, drop: Sequence[str]) -> Values:
        """The row for writing in another format."""
        return {
            self._new_names.get(column, column): changes[index]
            if index in changes
            else self.value(record, index)
            for column, index in self.positions.items()
            if index < len(record.row) and column not in drop
        }

    def top_columns(self, drop: Sequence[str]) -> list[str]:
        """The keys of `values`."""
        return [
            self._new_names.get(column, column) for column in self.columns if column not in drop
        ]

    @cached_property
    def _new_names(self) -> dict[str, str]:
        return safe_names(self.columns)

    def match(self, name: str) -> str | None:
        """By its name or its question, or by its place: "column 2", or "Other (2)" for a twin."""
        if (column := match_column(name, self.columns)) is not None:
            return column
        if (question := match_column(name, list(self.questions.values()))) is not None:
            asked = [column for column, each in self.questions.items() if each == question]
            if len(asked) > 1:
                raise InputError(f"{name!r} could mean {listing(asked)}.", "Name one of those.")
            return asked[0]
        if placed := _PLACED_NAME.fullmatch(fold(name)):
            for column, index in self.positions.items():
                if index + 1 == int(placed[2] or placed[3]) and placed[1] in (None, fold(column)):
                    return column
        return None

    def twins(self, column: str) -> list[str]:
        """Other columns that go by the same name, which stands for them all."""
        return [other for other, i in self.positions.items() if other == f"{column} ({i + 1})"]

    def set_questions(self, subheader: Sequence[str]) -> None:
        labels = {c: subheader[i].strip() for c, i in self.positions.items() if i < len(subheader)}
        self.questions = {column: label for column, label in labels.items() if label}

    def find(self, name: str) -> str:
        if (column := self.match(name)) is None:
            raise no_column_error(self.file.name, name, self.columns)
        return column

    def note(self, fact: str, advice: str = "", *settings: Setting) -> None:
        """The fact stays the note's first part, for callers that lack the settings."""
        self.notes.append(Phrase("{} {}" if advice else "{}", fact, Phrase(advice, *settings)))

    def note_titles(self, count: int) -> None:
        if count and self.header_is_guess:
            what = f"{count} {self.unit}{'s' if count > 1 else ''} above its header"
            fact = f"{self.file.name} has {what}, taken for a title."
            self.note(fact, "If the header is elsewhere, say so with {}.", Setting("header_row"))

    def survey(self) -> None:
        """Read to the end, so that a bad last line is reported before hours of work."""
        for record in self.scan():
            if record.problem:
                self.problem_count += 1
                if len(self.problems) < _PROBLEMS_KEPT:
                    self.problems.append(Record(record.line, problem=record.problem))
            elif record.row is not None:
                self.rows += 1
                self._observe(record)
                if len(record.raw) > limits.MAX_SHEET_CELL_CHARACTERS // 2:
                    self._measure(record)
        self.samples = {column: self.samples.get(column, []) for column in self.columns}

    def describe_problems(self) -> Phrase:
        count = self.problem_count
        places = [f"{self.unit} {record.line:,}: {record.problem}" for record in self.problems]
        more = f"; and {count - len(places):,} more" if count > len(places) else ""
        what = "a malformed record" if count == 1 else f"{count:,} malformed records"
        is_undecoded = any("bytes that are not" in place for place in places)
        hint = Phrase("; see {}", Setting("encoding")) if is_undecoded else ""
        return Phrase("{} has {} ({}{}).", self.file.name, what, "; ".join(places) + more, hint)

    def _observe(self, record: Record) -> None:
        for column, index in self.positions.items():
            if index < len(record.row) and record.row[index] not in (None, ""):
                self.contents[column].see(as_text(self.value(record, index)))
        # Later rows are sampled too, since a column may be empty at the top.
        if self.rows <= SAMPLED_ROWS or self.rows % 997 == 0:
            for column in self.columns:
                for _, text in self.texts(record, column):
                    self._sample(column, text)

    def _sample(self, column: str, text: str) -> None:
        samples = self.samples.setdefault(column, [])
        if len(samples) < SAMPLED_ROWS and text.strip():
            samples.append(text[:200])

    def _measure(self, record: Record) -> None:
        for column in self.columns:
            for _, text in self.texts(record, column):
                # Only Excel's limit is counted in UTF-16, and it is far below our own.
                length = max(len(text), min(limits.sheet_length(text), limits.MAX_CELL_CHARACTERS))
                self.longest[column] = max(self.longest.get(column, (0, 0)), (length, record.line))


def no_column_error(where: str, name: str, columns: Sequence[str]) -> InputError:
    return InputError(f"{where} has no column {name!r}.", f"It has: {listing(columns)}.")
