"""Tell a file's format, and open a file or a folder of files."""

import os
import re
from pathlib import Path

from unprofile.errors import InputError
from unprofile.notices import logger
from unprofile.tables.csv_layout import find_layout
from unprofile.tables.delimited import SNIFFED_LINES, DelimitedSource
from unprofile.tables.encoding import Encoding, find_encoding
from unprofile.tables.files import InputFile
from unprofile.tables.header import names_text
from unprofile.tables.json_layout import open_json
from unprofile.tables.names import listing
from unprofile.tables.prose import ProseSource
from unprofile.tables.source import Reading, Source

FORMATS = {
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "json": (".json",),
    "jsonl": (".jsonl", ".ndjson"),
    "parquet": (".parquet", ".pq"),
    "xlsx": (".xlsx",),
    "txt": (".txt", ".text"),
    "md": (".md", ".markdown"),
}
BINARY_FORMATS = ("parquet", "xlsx")
#: Every extension that is read and written. Those of text formats may be followed by `.gz`.
SUFFIXES = tuple(suffix for suffixes in FORMATS.values() for suffix in suffixes)

_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as unprotected xlsx",
    b"%PDF-": "a PDF file. Save its text as txt",
    b"BZh91AY": "packed with bzip2. Unpack it first",
    b"\xfd7zXZ": "packed with xz. Unpack it first",
    b"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it first",
    b"SQLite format": "a database. Export a table as CSV",
    b"{\\rtf": "an RTF file. Save it as txt",
}
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*[,\]]')


def is_gzip_name(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def format_of(path: Path) -> str | None:
    suffix = Path(path.stem).suffix if is_gzip_name(path) else path.suffix
    return next((name for name, suffixes in FORMATS.items() if suffix.lower() in suffixes), None)


def open_sources(path: str | os.PathLike[str], reading: Reading) -> list[Source]:
    """One surveyed source for a file, or one for each file below a folder, in order of name."""
    path = Path(path)
    if not path.is_dir():
        return [open_source(InputFile.from_path(path), reading)]
    files, others = [], []
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        # Excel marks an open workbook with a file named ~$NAME.
        for file in (Path(folder, n) for n in sorted(names) if not n.startswith((".", "~$"))):
            if format_of(file) and file.is_file():
                files.append(file)
            else:
                others.append(str(file.relative_to(path)))
    if not files:
        raise InputError(f"The folder {path} has no file ending in {', '.join(SUFFIXES)}.")
    if others:
        logger.warning(f"Left out of {path}, as their formats are not known: {listing(others)}.")
    return [open_source(InputFile.from_path(file), reading) for file in files]


def open_source(file: InputFile, reading: Reading) -> Source:
    source = _construct(file, reading)
    source.survey()
    return source


def _construct(file: InputFile, reading: Reading) -> Source:
    if file.is_one_text:
        return ProseSource(file, Encoding(), "txt")
    format = format_of(Path(file.name))
    if reading.format and (format := format_of(Path(f"x.{reading.format.lstrip('.')}"))) is None:
        raise InputError(f"Unknown format {reading.format!r}. Choose from: {', '.join(FORMATS)}.")
    if (reading.header_row or 0) < 0:
        raise InputError("--header-row counts from 1. Give 0 for a table with no header.")
    head = file.head(16)
    if not head and format in BINARY_FORMATS:
        raise InputError(f"{file.name} is empty. Export it again.")
    for magic, advice in _UNREADABLE.items():
        if head.startswith(magic):
            raise InputError(f"{file.name} is {advice}.")
    if head.startswith(b"PAR1\x15") or format == "parquet":
        from unprofile.tables.parquet import ParquetSource

        return ParquetSource(file)
    if head.startswith(b"PK\x03\x04") or format == "xlsx":
        from unprofile.tables.xlsx.source import WorkbookSource

        return WorkbookSource(file, reading)

    encoding = find_encoding(file, reading.encoding)
    if format is None or (format == "txt" and not reading.format):
        format = _sniff(file, encoding, reading)
    source: Source
    if format in ("csv", "tsv"):
        source = DelimitedSource(file, encoding, reading, format)
    elif format in ("json", "jsonl"):
        source = open_json(file, encoding, reading, format)
    else:
        source = ProseSource(file, encoding, format)
    if not encoding.codec.startswith("utf") and not reading.encoding:
        source.notes.append(
            f"{file.name} is not UTF-8 and is read as {encoding.codec}. "
            "If that is wrong, name its encoding with --encoding."
        )
    return source


def _sniff(file: InputFile, encoding: Encoding, reading: Reading) -> str:
    """Pipes have no extension, and spreadsheets export tables as .txt."""
    with encoding.open(file) as stream:
        head = stream.read(2**16)
    if _JSON_START.match(head):
        return "json" if head.lstrip().startswith("[") else "jsonl"
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", head)[:SNIFFED_LINES]
    layout = find_layout(lines, reading, "\t")
    # Prose has commas too, but spaces with them.
    is_bare = not layout.titles and not any(name.startswith(" ") for name in layout.header)
    asked_for = reading.separator is not None or reading.header_row is not None
    if asked_for or (
        layout.separator
        and layout.body
        and layout.agreement >= 0.8
        and names_text(layout.header, reading.expected)
        and (layout.separator == "\t" or reading.expected or is_bare)
    ):
        return "tsv" if layout.separator == "\t" else "csv"
    return "txt"
