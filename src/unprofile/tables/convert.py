"""Write a new file, in the format that its name asks for."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO

from unprofile.errors import InputError
from unprofile.publish import open_output
from unprofile.tables.formats import FORMATS, SUFFIXES, format_of, is_gzip_name
from unprofile.tables.paths import as_json
from unprofile.tables.source import NewTable, Values, writing


def writing_new(
    stream: IO[bytes], table: NewTable
) -> AbstractContextManager[Callable[[Values], None]]:
    require_writable(table.format)
    return writing(FORMATS[table.format].module.write(stream, table))


def require_writable(format: str) -> None:
    if FORMATS[format].is_copy_only:
        cause = f"A {format} file is written only as a copy of one {format} input."
        raise InputError(cause, "Write a .csv, .jsonl or .txt file instead.")


def output_format(path: Path, default: str | None = None) -> str:
    if (format := format_of(path) or default) is None:
        raise InputError(f"The format of {path} is not known.", f"End it in {', '.join(SUFFIXES)}.")
    if FORMATS[format].magic and is_gzip_name(path):
        raise InputError(f"{format} files are packed already.", f"Leave .gz off {path}.")
    return format


def write_rows(partial: Path, format: str, columns: Sequence[str], rows: Sequence[Values]) -> None:
    with open_output(partial, is_gzip_name(partial)) as stream:
        # Excel reads a CSV file as UTF-8 only if it starts with this mark.
        if format in ("csv", "tsv") and not all(as_json(dict(row)).isascii() for row in rows):
            stream.write(b"\xef\xbb\xbf")
        with writing_new(stream, NewTable(format, columns, columns, rows)) as write:
            for row in rows:
                write(row)
