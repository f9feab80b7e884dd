"""The registry of formats. A format is one module here and one entry in `FORMATS`.

The module has `read(file, reading) -> Source`, and what it needs of:

- `write(stream, table) -> Writer[Values]`, if a table can be converted to the format;
- `recognise(head, reading) -> name | None`, if its text may come without a telling extension;
- `unpack(path) -> (place, text)...`, if it is binary, for the search of a finished output.
"""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

ZIP = b"PK\x03\x04"


@dataclass(frozen=True)
class Format:
    #: Imported on first use, since some load heavy libraries.
    module_name: str
    suffixes: tuple[str, ...]
    #: How every file of a binary format starts.
    magic: bytes = b""
    #: What a zip file of this format has among its members.
    member: str = ""
    #: It holds running text, in a column called `text`.
    is_prose: bool = False
    #: It is written only as a copy of an input in the same format.
    is_copy_only: bool = False

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__name__}.{self.module_name}")


#: Text without a telling extension is offered to these in order.
FORMATS = {
    "json": Format("json", (".json",)),
    "jsonl": Format("json", (".jsonl", ".ndjson")),
    "js": Format("json", (".js",), is_copy_only=True),
    "vtt": Format("captions", (".vtt",), is_prose=True, is_copy_only=True),
    "srt": Format("captions", (".srt",), is_prose=True, is_copy_only=True),
    "whatsapp": Format("whatsapp", (), is_prose=True, is_copy_only=True),
    "csv": Format("delimited", (".csv",)),
    "tsv": Format("delimited", (".tsv", ".tab")),
    "parquet": Format("parquet", (".parquet", ".pq"), magic=b"PAR1\x15"),
    "xlsx": Format("xlsx", (".xlsx",), magic=ZIP, member="xl/workbook.xml"),
    "docx": Format("word", (".docx",), ZIP, "word/document", is_prose=True, is_copy_only=True),
    "transcript": Format("transcript", (), is_prose=True, is_copy_only=True),
    "txt": Format("prose", (".txt", ".text"), is_prose=True),
    "md": Format("prose", (".md", ".markdown"), is_prose=True),
}
#: Every extension that is read. Those of text formats may be followed by `.gz`.
SUFFIXES = tuple(suffix for format in FORMATS.values() for suffix in format.suffixes)


def is_gzip_name(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def suffix_of(path: Path) -> str:
    return (Path(path.stem) if is_gzip_name(path) else path).suffix.lower()


def format_of(path: Path) -> str | None:
    return next((name for name, f in FORMATS.items() if suffix_of(path) in f.suffixes), None)
