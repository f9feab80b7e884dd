"""Where rows go: a file of the input's format, one of another, a folder, or a stream."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from unprofile.errors import InputError
from unprofile.notices import logger
from unprofile.publish import is_device, open_output
from unprofile.run.plan import Part
from unprofile.tables import limits
from unprofile.tables.convert import RowWriter, finishing, output_format, row_writer
from unprofile.tables.formats import BINARY_FORMATS, format_of, is_gzip_name
from unprofile.tables.source import Changes, Record, Writer
from unprofile.text.folding import fold

_PROSE = ("txt", "md")


@dataclass(frozen=True)
class Target:
    #: The format to convert to. None keeps each file's own.
    format: str | None
    #: The input folder, where the output mirrors it.
    mirrors: Path | None = None


def choose_target(parts: Sequence[Part], input: Path | None, output: Path | None) -> Target:
    source = parts[0].source
    is_folder = input is not None and input.is_dir()
    if output is None or is_device(output):
        if len(parts) > 1 or source.format == "parquet":
            return Target("jsonl")
        return Target("csv" if source.format in BINARY_FORMATS else None)
    if input is not None and is_folder and (output.is_dir() or format_of(output) is None):
        _require_replaceable(parts, input, output)
        return Target(None, input)
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file, such as {output / 'rewritten.csv'}.")
    is_alike = not is_folder and _suffix(output) in ("", _suffix(Path(source.file.name)))
    format = output_format(output, source.format if is_alike else None)
    keeps = is_alike or format == source.format or {format, source.format} <= set(_PROSE)
    if format == "xlsx":
        _require_room_in_a_sheet(parts)
    return Target(None if keeps and len(parts) == 1 else format)


def _suffix(path: Path) -> str:
    return (Path(path.stem) if is_gzip_name(path) else path).suffix.lower()


def _require_room_in_a_sheet(parts: Sequence[Part]) -> None:
    if sum(part.source.rows for part in parts) >= limits.MAX_SHEET_ROWS:
        raise InputError(
            f"A sheet holds at most {limits.MAX_SHEET_ROWS:,} rows. "
            "Write a .csv or .parquet file instead."
        )
    for part in parts:
        for column, (length, line) in part.source.longest.items():
            if length > limits.MAX_SHEET_CELL_CHARACTERS and column not in part.drop:
                raise InputError(
                    f"The {column!r} cell at {part.source.unit} {line:,} has {length:,} "
                    f"characters, and Excel's limit is {limits.MAX_SHEET_CELL_CHARACTERS:,}. "
                    "Write a .csv or .jsonl file instead."
                )


def _require_replaceable(parts: Sequence[Part], input: Path, output: Path) -> None:
    """--force replaces an earlier output, never a folder that holds anything else."""
    if output.is_file():
        raise InputError(f"{output} is a file, and the input is a folder. Name a new folder.")
    names = {Path(part.source.file.name).relative_to(input) for part in parts}
    for path in output.rglob("*"):
        if not path.is_dir() and path.relative_to(output) not in names:
            raise InputError(
                f"The folder {output} holds {path.relative_to(output)}, which is no output of "
                "this run. Name a new or empty folder."
            )


class Destination:
    """Call `start` for each part in turn, and `write` for each of its records that stays."""

    def __init__(self, parts: Sequence[Part], target: Target, place: Path | IO[bytes]) -> None:
        self._parts, self._target, self._place = parts, target, place
        self._open = ExitStack()
        self._writer: Writer | None = None
        self._rows: RowWriter | None = None
        self._part = parts[0]
        self._spellings: dict[str, str] = {}
        #: Whether the caller must keep new texts from reading as formulas.
        self.converts_to_csv = target.format in ("csv", "tsv")

    def __enter__(self) -> "Destination":
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)

    def start(self, part: Part) -> None:
        self._part = part
        if self._target.format is None:
            self._open.close()
            self._writer = part.source.writer(self._stream(part), part.drop)
            self._open.enter_context(finishing(self._writer))
        elif self._rows is None:
            self._rows = self._converter(self._stream(part), self._target.format)
            self._open.enter_context(finishing(self._rows))

    def write(self, record: Record, changes: Changes) -> None:
        if self._writer is not None:
            self._writer.write(record, changes)
        elif self._rows is not None and record.row is not None:
            self._rows.write(self._values(self._part, record, changes))

    def _stream(self, part: Part) -> IO[bytes]:
        if not isinstance(self._place, Path):
            return self._place
        path = self._place
        if self._target.mirrors is not None:
            path /= Path(part.source.file.name).relative_to(self._target.mirrors)
            path.parent.mkdir(parents=True, exist_ok=True)
        return self._open.enter_context(open_output(path, is_gzip_name(path)))

    def _converter(self, stream: IO[bytes], format: str) -> RowWriter:
        by_fold: dict[str, str] = {}
        for part in self._parts:
            earlier = dict(by_fold)
            for column in part.source.top_columns(part.drop):
                self._spellings.setdefault(column, earlier.get(fold(column), column))
                by_fold.setdefault(fold(column), column)
        columns = list(dict.fromkeys(self._spellings.values()))
        rewritten = {self._spellings.get(c, c) for part in self._parts for c in part.columns}
        if format in _PROSE and len(columns) > 1 and len(rewritten & set(columns)) == 1:
            columns = list(rewritten & set(columns))
            logger.info(f"A .{format} file holds one column, so only {columns[0]!r} is written.")
        return row_writer(stream, format, columns, defused=rewritten, all_rows=self._all_rows)

    def _values(self, part: Part, record: Record, changes: Changes) -> dict[str, Any]:
        values = part.source.values(record, changes, part.drop)
        if len(self._parts) == 1:
            return values
        return {self._spellings.get(column, column): value for column, value in values.items()}

    def _all_rows(self) -> Iterator[dict[str, Any]]:
        for part in self._parts:
            for record in part.source.scan():
                if record.row is not None:
                    yield self._values(part, record, {})
