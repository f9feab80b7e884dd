"""Where rows go: a file of the input's format, one of another, a folder, or a stream."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any, NamedTuple

from unprofile.errors import InputError
from unprofile.notices import logger
from unprofile.publish import is_device, open_output
from unprofile.run.plan import Part
from unprofile.run.pseudonyms import PSEUDONYM
from unprofile.tables import limits
from unprofile.tables.convert import output_format, require_writable, writing_new
from unprofile.tables.files import InputFile
from unprofile.tables.formats import FORMATS, format_of, is_gzip_name, suffix_of
from unprofile.tables.source import Changes, NewTable, Record, Values, writing
from unprofile.text.folding import fold

_PLAIN_TEXT = {"txt", "md", "transcript", "whatsapp"}


@dataclass(frozen=True)
class Target:
    #: The format to convert to. None keeps each file's own.
    format: str | None
    #: The input folder, where the output mirrors it.
    mirrors: Path | None = None


class Output(NamedTuple):
    """A file that was written, and the first part in it."""

    part: Part
    file: InputFile
    format: str


def choose_target(parts: Sequence[Part], input: Path | None, output: Path | None) -> Target:
    source = parts[0].source
    is_folder = input is not None and input.is_dir()
    if output is None or is_device(output):
        if len(parts) > 1 or source.format == "parquet":
            return Target("jsonl")
        entry = FORMATS[source.format]
        return Target(None if not entry.magic else "md" if entry.is_prose else "csv")
    if input is not None and is_folder and (output.is_dir() or format_of(output) is None):
        _require_replaceable(parts, input, output)
        return Target(None, input)
    if output.is_dir():
        raise InputError(f"{output} is a folder.", f"Name a file, such as {output / 'new.csv'}.")
    is_alike = not is_folder and suffix_of(output) in ("", suffix_of(Path(source.file.name)))
    format = output_format(output, source.format if is_alike else None)
    keeps = is_alike or format == source.format or {format, source.format} <= _PLAIN_TEXT
    if format == "xlsx":
        _require_room_in_a_sheet(parts)
    if keeps and len(parts) == 1:
        return Target(None)
    require_writable(format)
    return Target(format)


def _require_room_in_a_sheet(parts: Sequence[Part]) -> None:
    limits.require_sheet_rows(1 + sum(part.source.rows for part in parts))
    for part in parts:
        for column, (length, line) in part.source.longest.items():
            if length > limits.MAX_SHEET_CELL_CHARACTERS and column not in part.drop:
                cell = f"The {column!r} cell at {part.source.unit} {line:,}"
                raise limits.sheet_cell_error(cell, length)


def _require_replaceable(parts: Sequence[Part], input: Path, output: Path) -> None:
    """An earlier output may be replaced, but never a folder that holds anything else."""
    if output.is_file():
        raise InputError(f"{output} is a file, and the input is a folder.", "Name a new one.")
    names = {Path(part.source.file.name).relative_to(input) for part in parts}
    for path in output.rglob("*"):
        within = path.relative_to(output)
        if not path.is_dir() and within not in names and not PSEUDONYM.search(str(within)):
            raise InputError(
                f"The folder {output} holds {within}, which is no output of this run.",
                "Name a new or empty folder.",
            )


def move_files(folder: Path, moves: Mapping[Path, Path]) -> None:
    """Rename files inside a folder, and remove the folders that this empties."""
    for old, new in moves.items():
        os.renames(folder / old, folder / new)


class Destination(ExitStack):
    """Call `start` for each part in turn, and `write` for each of its records that stays."""

    def __init__(self, parts: Sequence[Part], target: Target, place: Path | IO[bytes]) -> None:
        super().__init__()
        self._parts, self._target, self._place = parts, target, place
        self._write: Callable[[Any], None]
        self.outputs: list[Output] = []
        self._spellings: dict[str, str] = {}
        #: Whether the caller must keep new texts from reading as formulas.
        self.converts_to_csv = target.format in ("csv", "tsv")

    def start(self, part: Part) -> None:
        self._part = part
        if self._target.format is None:
            self.close()
            copier = part.source.writer(self._stream(part), part.drop)
            self._write = self.enter_context(writing(copier))
        elif part is self._parts[0]:
            table = self._new_table(self._target.format)
            self._write = self.enter_context(writing_new(self._stream(part), table))

    def write(self, record: Record, changes: Changes) -> None:
        if self._target.format is None:
            self._write((record, changes))
        elif record.row is not None:
            self._write(self._values(self._part, record, changes))

    def _stream(self, part: Part) -> IO[bytes]:
        if not isinstance(self._place, Path):
            return self._place
        path, name = self._place, "The output"
        if self._target.mirrors is not None:
            within = Path(part.source.file.name).relative_to(self._target.mirrors)
            path, name = path / within, f"The output's {within}"
            path.parent.mkdir(parents=True, exist_ok=True)
        file = InputFile(name, path)
        if self._target.format is None:
            file = replace(part.source.file, name=name, path=path, content=b"")
        self.outputs.append(Output(part, file, self._target.format or part.source.format))
        return self.enter_context(open_output(path, is_gzip_name(path)))

    def _new_table(self, format: str) -> NewTable:
        by_fold: dict[str, str] = {}
        for part in self._parts:
            earlier = dict(by_fold)
            for column in part.source.top_columns(part.drop):
                self._spellings.setdefault(column, earlier.get(fold(column), column))
                by_fold.setdefault(fold(column), column)
        columns = list(dict.fromkeys(self._spellings.values()))
        rewritten = {self._spellings.get(c, c) for part in self._parts for c in part.columns}
        if FORMATS[format].is_prose and len(columns) > 1 and len(rewritten & set(columns)) == 1:
            columns = list(rewritten & set(columns))
            logger.info(f"A .{format} file holds one column, so only {columns[0]!r} is written.")
        return NewTable(format, columns, rewritten, self._all_rows())

    def _values(self, part: Part, record: Record, changes: Changes) -> Values:
        values = part.source.values(record, changes, part.drop)
        if len(self._parts) == 1:
            return values
        return {self._spellings.get(column, column): value for column, value in values.items()}

    def _all_rows(self) -> Iterator[Values]:
        for part in self._parts:
            for record in part.source.scan():
                if record.row is not None:
                    yield self._values(part, record, {})
