"""What every format provides: a stream of records, and a writer that changes only named cells."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any

from unprofile.errors import InputError, Phrase
from unprofile.tables import limits
from unprofile.tables.files import InputFile
from unprofile.tables.names import listing, match_column

SAMPLED_ROWS = 200
_PROBLEMS_KEPT = 10

#: Where a text lies in its record: a column's position, or a path of keys and positions.
Address = Any
Changes = Mapping[Address, str]


@dataclass(frozen=True, kw_only=True)
class Reading:
    """Overrides for what is otherwise found from the file."""

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    #: Counted from 1; 0 says that there is no header.
    header_row: int | None = None
    #: Column names that the caller will ask for. They help to find the header and the sheet.
    expected: tuple[str, ...] = ()


@dataclass(slots=True)
class Record:
    line: int
    #: The record as the file spells it, where the format is text.
    raw: str = ""
    #: The parsed row. None for what is not a row: titles, headers, blank lines, malformed records.
    row: Any = None
    #: Why the record is malformed. It never quotes the text.
    problem: str = ""


class Writer(ABC):
    @abstractmethod
    def write(self, record: Record, changes: Changes) -> None:
        """Called in order for each record that stays, row or not."""

    @abstractmethod
    def finish(self) -> None: ...

    def abandon(self) -> None:  # noqa: B027
        """Let go of the stream after a failure."""


class Source(ABC):
    """One input file. It can be scanned any number of times, in constant memory."""

    #: The key of this format in `formats.FORMATS`.
    format: str
    #: What messages call a record's position.
    unit = "line"
    #: Whether a column's name is a path, so that `post` covers `post.body`.
    is_nested = False

    def __init__(self, file: InputFile) -> None:
        self.file = file
        #: Nested fields appear by their paths.
        self.columns: list[str] = []
        #: The header was guessed, so it could be a row of data.
        self.header_is_guess = False
        #: How the file was understood, where that is not obvious.
        self.notes: list[str | Phrase] = []
        # Filled by `survey`.
        self.rows = 0
        self.samples: dict[str, list[str]] = {}
        self.problems: list[Record] = []
        self.problem_count = 0
        #: For columns with very long cells, the longest one's length and line.
        self.longest: dict[str, tuple[int, int]] = {}

    @abstractmethod
    def scan(self) -> Iterator[Record]: ...

    @abstractmethod
    def texts(self, record: Record, column: str) -> list[tuple[Address, str]]:
        """The row's strings in this column: one, none, or several inside a list."""

    @abstractmethod
    def values(self, record: Record, changes: Changes, drop: Sequence[str]) -> dict[str, Any]:
        """The row by top-level column, typed, for writing in another format."""

    @abstractmethod
    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer:
        """Writes this format, keeping everything but the changes and the dropped columns."""

    def cell(self, record: Record, column: str) -> str:
        """The cell as text, whatever its type."""
        return "\n".join(text for _, text in self.texts(record, column))

    def top_columns(self, drop: Sequence[str]) -> list[str]:
        """The keys of `values`."""
        return [column for column in self.columns if column not in drop]

    def leftovers(self) -> list[str]:
        """What an output in this format carries over besides the rows, that could tell on them."""
        return []

    def match(self, name: str) -> str | None:
        return match_column(name, self.columns)

    def twins(self, column: str) -> list[str]:
        """Other columns that go by the same name, and so share this one's fate."""
        return [other for n, other in enumerate(self.columns, 1) if other == f"{column} ({n})"]

    def find(self, name: str) -> str:
        if (column := self.match(name)) is None:
            raise InputError(
                f"{self.file.name} has no column {name!r}. It has: {listing(self.columns)}."
            )
        return column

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
                if len(record.raw) > limits.MAX_SHEET_CELL_CHARACTERS:
                    self._measure(record)
        self.samples = {column: self.samples.get(column, []) for column in self.columns}

    def describe_problems(self) -> str:
        count = self.problem_count
        places = [f"{self.unit} {record.line:,}: {record.problem}" for record in self.problems]
        more = f"; and {count - len(places):,} more" if count > len(places) else ""
        what = "a malformed record" if count == 1 else f"{count:,} malformed records"
        return f"{self.file.name} has {what} ({'; '.join(places)}{more})."

    def _observe(self, record: Record) -> None:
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
                self.longest[column] = max(
                    self.longest.get(column, (0, 0)), (len(text), record.line)
                )


def require_few_columns(count: int, file: InputFile) -> None:
    if count > limits.MAX_COLUMNS:
        raise InputError(
            f"{file.name} has over {limits.MAX_COLUMNS:,} columns, which is the limit. "
            "Save it with fewer."
        )
