"""Tell a file's format, and open a file or a folder of files."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import logger
from unprofile.tables.files import InputFile
from unprofile.tables.formats import FORMATS, SUFFIXES, ZIP, format_of
from unprofile.tables.names import listing
from unprofile.tables.refusals import (
    refuse_binary,
    refuse_structured,
    unknown_zip_error,
    zip_members,
)
from unprofile.tables.source import Reading, Source


def open_sources(path: str | os.PathLike[str], reading: Reading) -> list[Source]:
    """One surveyed source for a file, or one for each file below a folder, in order of name."""
    path = Path(path)
    if not path.is_dir():
        return [open_source(InputFile.from_path(path), reading)]
    files, others = [], []
    for file in files_below(path):
        if format_of(file) and file.is_file():
            files.append(file)
        else:
            others.append(str(file.relative_to(path)))
    if not files:
        raise InputError(f"The folder {path} has no file ending in {', '.join(SUFFIXES)}.")
    if others:
        logger.warning(f"Left out of {path}, as their formats are not known: {listing(others)}.")
    return [open_source(InputFile.from_path(file), reading) for file in files]


def files_below(top: Path) -> Iterator[Path]:
    """In order of name, and without hidden ones."""
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        # Excel marks an open workbook with a file named ~$NAME.
        yield from (
            Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$"))
        )


def open_source(file: InputFile, reading: Reading) -> Source:
    if (reading.header_row or 0) < 0:
        cause = Phrase("{} counts from 1.", Setting("header_row"))
        raise InputError(cause, "Give 0 for a table with no header.")
    format = "txt" if file.is_one_text else _declared_format(file, reading)
    if not file.is_one_text and not (format and FORMATS[format].magic):
        file = file.decoded(reading.encoding)
    format = format or _recognised_format(file, reading)
    source: Source = FORMATS[format].module.read(file, replace(reading, format=format))
    if not file.codec.startswith("utf") and not reading.encoding:
        fact = f"{file.name} is not UTF-8 and is read as {file.codec}."
        source.note(fact, "If that is wrong, name its encoding with {}.", Setting("encoding"))
    source.reading = reading
    source.survey()
    return source


def _declared_format(file: InputFile, reading: Reading) -> str | None:
    """By the file's first bytes, the caller's word or the extension, in that order."""
    format = format_of(Path(f"x.{reading.format.lstrip('.')}" if reading.format else file.name))
    format = reading.format if reading.format in FORMATS else format
    if reading.format and format is None:
        raise InputError(
            f"Unknown format {reading.format!r}.", f"Choose from: {', '.join(FORMATS)}."
        )
    head = file.head(16)
    if not head and format and FORMATS[format].magic:
        raise InputError(f"{file.name} is empty.", "Export it again.")
    refuse_binary(file, head)
    if head.startswith(ZIP):
        if (members := zip_members(file)) is None:
            if format and FORMATS[format].magic == ZIP:
                return format
            raise InputError(f"{file.name} is a damaged zip file.", "Export it again.")
        for name, entry in FORMATS.items():
            if entry.member and any(member.startswith(entry.member) for member in members):
                return name
        raise unknown_zip_error(file, members)
    for name, entry in FORMATS.items():
        if entry.magic and head.startswith(entry.magic):
            return name
    # Spreadsheets export tables as .txt.
    return None if format == "txt" and not reading.format else format


def _recognised_format(file: InputFile, reading: Reading) -> str:
    with file.open_text() as stream:
        head = stream.read(2**16)
    modules = dict.fromkeys(entry.module for entry in FORMATS.values() if not entry.magic)
    found = (m.recognise(head, reading) for m in modules if hasattr(m, "recognise"))
    format = next(filter(None, found), "txt")
    if format in ("txt", "transcript"):
        refuse_structured(file, head)
    return format
