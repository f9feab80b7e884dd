"""The registry of formats. A format is one module here and one entry in `FORMATS`.

The module has `read(file, reading) -> Source` and `write(stream, table) -> Writer[Values]`. If a
file of the format may come without its extension, it has `recognise(head, reading) -> name | None`.
"""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType


@dataclass(frozen=True)
class Format:
    #: Imported on first use, since some load heavy libraries.
    module_name: str
    suffixes: tuple[str, ...]
    #: How every file of a binary format starts.
    magic: bytes = b""
    #: It holds running text, and so one column.
    is_prose: bool = False

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__name__}.{self.module_name}")


#: Text without a telling extension is offered to these in order.
FORMATS = {
    "json": Format("json", (".json",)),
    "jsonl": Format("json", (".jsonl", ".ndjson")),
    "csv": Format("delimited", (".csv",)),
    "tsv": Format("delimited", (".tsv", ".tab")),
    "parquet": Format("parquet", (".parquet", ".pq"), magic=b"PAR1\x15"),
    "xlsx": Format("xlsx", (".xlsx",), magic=b"PK\x03\x04"),
    "txt": Format("prose", (".txt", ".text"), is_prose=True),
    "md": Format("prose", (".md", ".markdown"), is_prose=True),
}
#: Every extension that is read and written. Those of text formats may be followed by `.gz`.
SUFFIXES = tuple(suffix for format in FORMATS.values() for suffix in format.suffixes)


def is_gzip_name(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def suffix_of(path: Path) -> str:
    return (Path(path.stem) if is_gzip_name(path) else path).suffix.lower()


def format_of(path: Path) -> str | None:
    return next((name for name, f in FORMATS.items() if suffix_of(path) in f.suffixes), None)
