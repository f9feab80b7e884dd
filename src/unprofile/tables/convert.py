"""Write rows in a format other than the one that they were read from."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from unprofile.errors import InputError
from unprofile.notices import logger
from unprofile.publish import PathName, atomic_output, open_output
from unprofile.tables.csv_syntax import spell
from unprofile.tables.encoding import Encoding
from unprofile.tables.formats import BINARY_FORMATS, SUFFIXES, format_of, is_gzip_name
from unprofile.tables.formulas import defuse, looks_like_formula
from unprofile.tables.paths import as_json, as_text

Row = Mapping[str, Any]
_UTF8 = Encoding()


class RowWriter(ABC):
    @abstractmethod
    def write(self, row: Row) -> None: ...

    def finish(self) -> None:  # noqa: B027
        pass

    def abandon(self) -> None:  # noqa: B027
        """Let go of the stream after a failure."""


class _DelimitedRows(RowWriter):
    def __init__(
        self, stream: IO[bytes], columns: Sequence[str], separator: str, defused: Collection[str]
    ) -> None:
        self._stream, self._columns = stream, columns
        self._separator, self._defused = separator, defused
        self._with_formulas: set[str] = set()
        self._write_cells(list(columns))

    def write(self, row: Row) -> None:
        cells = [as_text(row.get(column)) for column in self._columns]
        for index, column in enumerate(self._columns):
            if column in self._defused:
                cells[index] = defuse(cells[index])
            elif looks_like_formula(cells[index]):
                self._with_formulas.add(column)
        self._write_cells(cells)

    def _write_cells(self, cells: list[str]) -> None:
        fields = [spell(cell, self._separator) for cell in cells]
        # A row of nothing but separators and spaces would be read back as no row at all.
        if cells and not "".join(fields).strip(" \t`"):
            fields[0] = f'"{cells[0]}"'
        self._stream.write(_UTF8.encode(self._separator.join(fields) + "\n"))

    def finish(self) -> None:
        for column in sorted(self._with_formulas):
            logger.warning(
                f"Column {column!r} has cells that a spreadsheet would run as formulas. They are "
                "written as they were; in xlsx they would stay text."
            )


class _JsonRows(RowWriter):
    def __init__(self, stream: IO[bytes], as_array: bool) -> None:
        self._stream, self._as_array, self._is_empty = stream, as_array, True

    def write(self, row: Row) -> None:
        line = as_json(dict(row))
        line = ("[\n  " if self._is_empty else ",\n  ") + line if self._as_array else line + "\n"
        self._stream.write(_UTF8.encode(line))
        self._is_empty = False

    def finish(self) -> None:
        if self._as_array:
            self._stream.write(b"[]\n" if self._is_empty else b"\n]\n")


class _ProseRows(RowWriter):
    def __init__(self, stream: IO[bytes], column: str, by_line: bool) -> None:
        self._stream, self._column, self._by_line = stream, column, by_line

    def write(self, row: Row) -> None:
        text = as_text(row.get(self._column))
        text = " ".join(text.splitlines()) + "\n" if self._by_line else text + "\n\n"
        self._stream.write(_UTF8.encode(text))


def row_writer(
    stream: IO[bytes],
    format: str,
    columns: Sequence[str],
    *,
    defused: Collection[str],
    all_rows: Callable[[], Iterable[Row]],
) -> RowWriter:
    """`defused` columns never become formulas. Parquet reads `all_rows` once, for their types."""
    if format in ("csv", "tsv"):
        return _DelimitedRows(stream, columns, "," if format == "csv" else "\t", defused)
    if format in ("json", "jsonl"):
        return _JsonRows(stream, as_array=format == "json")
    if format == "parquet":
        from unprofile.tables.parquet_rows import ParquetRows

        return ParquetRows(stream, columns, all_rows())
    if format == "xlsx":
        from unprofile.tables.xlsx.new import WorkbookRows

        return WorkbookRows(stream, columns, [column in defused for column in columns])
    if len(columns) != 1:
        raise InputError(
            f"A .{format} file holds one column, and this table has {len(columns)}. "
            "Write a .csv or .jsonl file, or leave the others out with --drop."
        )
    return _ProseRows(stream, columns[0], by_line=format == "txt")


def output_format(path: Path, default: str | None = None) -> str:
    """The format that an output's extension asks for."""
    format = format_of(path) or default
    if format is None:
        raise InputError(f"The format of {path} is not known. End it in {', '.join(SUFFIXES)}.")
    if format in BINARY_FORMATS and is_gzip_name(path):
        raise InputError(f"{format} files are packed already. Leave .gz off {path}.")
    return format


@contextmanager
def finishing(writer: Any) -> Iterator[None]:
    """Finish a writer after its last row, or abandon it on an error."""
    try:
        yield
        writer.finish()
    except BaseException:
        writer.abandon()
        raise


def write_rows(partial: Path, format: str, columns: Sequence[str], rows: Sequence[Row]) -> None:
    with open_output(partial, is_gzip_name(partial)) as stream:
        # Excel reads a CSV file as UTF-8 only if it starts with this mark.
        if format in ("csv", "tsv") and not all(as_json(dict(row)).isascii() for row in rows):
            stream.write(b"\xef\xbb\xbf")
        writer = row_writer(stream, format, columns, defused=columns, all_rows=lambda: rows)
        with finishing(writer):
            for row in rows:
                writer.write(row)


def write_table(
    path: PathName,
    columns: Sequence[str],
    rows: Iterable[Row],
    *,
    force: bool = False,
    inputs: Iterable[PathName | None] = (),
) -> None:
    """Write a new sheet in the format of its extension. No text in it becomes a formula."""
    format = output_format(Path(path))
    with atomic_output(path, force=force, inputs=inputs) as partial:
        write_rows(partial, format, columns, list(rows))
