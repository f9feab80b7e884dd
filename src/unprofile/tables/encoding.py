"""Find a text file's encoding, and read and write with it so that every byte survives."""

import codecs
import io
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TextIO

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.files import InputFile

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "big5", "cp949"]
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_UNDECODED = re.compile("[\udc80-\udcff]")
_BEYOND_ASCII = re.compile("[^\x00-\x7f\udc80-\udcff]")


@dataclass(frozen=True)
class Encoding:
    codec: str = "utf-8"
    mark: bytes = b""
    #: Some bytes don't decode. They are carried as lone surrogates.
    damaged: bool = False

    @property
    def _errors(self) -> str:
        wide = self.codec.startswith(("utf-16", "utf-32"))
        return "surrogatepass" if wide else "surrogateescape"

    @contextmanager
    def open(self, file: InputFile) -> Iterator[TextIO]:
        with file.open() as stream:
            stream.read(len(self.mark))
            try:
                yield io.TextIOWrapper(stream, self.codec, self._errors, newline="")
            except UnicodeDecodeError:
                raise InputError(
                    f"{file.name} is cut short or is not {self.codec}. Save it again as UTF-8, "
                    "or name its encoding with --encoding."
                ) from None

    def lines(self, file: InputFile) -> Iterator[str]:
        """Each line with its own line end."""
        limit = limits.MAX_RECORD_CHARACTERS
        with self.open(file) as stream:
            for number, line in enumerate(iter(lambda: stream.readline(limit + 1), ""), 1):
                if len(line) > limit:
                    raise InputError(
                        f"Line {number:,} of {file.name} has over {limit:,} characters, the "
                        "limit for a record. Split it."
                    )
                yield line

    def fault(self, raw: str) -> str:
        """What is wrong with the bytes of a record, if anything."""
        if self.damaged and _UNDECODED.search(raw):
            return f"it has bytes that are not {self.codec} (see --encoding)"
        return ""

    def encode(self, text: str) -> bytes:
        try:
            return text.encode(self.codec, self._errors)
        except UnicodeEncodeError:
            return b"".join(map(self._nearest, text))

    def holds(self, text: str) -> bool:
        try:
            text.encode(self.codec)
        except UnicodeEncodeError:
            return False
        return True

    def _nearest(self, character: str) -> bytes:
        try:
            return character.encode(self.codec, self._errors)
        except UnicodeEncodeError:
            return unicodedata.normalize("NFKD", character).encode(self.codec, "ignore") or b"?"


def find_encoding(file: InputFile, named: str | None = None) -> Encoding:
    """Reads the whole file: a single accent on the last line may decide."""
    head = file.head(4096)
    mark = next((mark for mark in _MARKS if head.startswith(mark)), b"")
    codec = _MARKS[mark] if mark else _named_codec(named) if named else _wide_codec(head)
    if codec is None and _is_binary(head):
        raise InputError(f"{file.name} is not a text file. Save it as CSV, JSONL, Parquet or xlsx.")
    decoder = codecs.getincrementaldecoder(codec or "utf-8")("surrogateescape")
    good = bad = 0
    evidence = bytearray()
    try:
        for block in file.blocks():
            text = decoder.decode(block)
            if not text.isascii():
                good += good < 10**5 and len(_BEYOND_ASCII.findall(text))
                bad += len(_UNDECODED.findall(text))
                if bad and len(evidence) < 50_000:
                    lines = [line for line in block.splitlines(True) if not line.isascii()]
                    evidence += b"".join(lines)[:50_000]
        bad += len(decoder.decode(b"", final=True))
    except UnicodeDecodeError:
        return Encoding(codec or "utf-8", mark)
    if codec or good >= bad:
        return Encoding(codec or "utf-8", mark, damaged=bad > 0)
    return Encoding(_legacy_codec(bytes(evidence)))


def _is_binary(head: bytes) -> bool:
    controls = len(_CONTROL.findall(head))
    if "\ufffd" in head.decode(errors="replace")[:-1]:
        return controls > max(8, len(head) // 20)
    return controls > max(256, len(head) // 2)


def _named_codec(name: str) -> str:
    try:
        "".encode(name)
        codec = codecs.lookup(name).name
    except LookupError:
        raise InputError(f"Unknown encoding {name!r}. Try utf-8, utf-16 or cp1252.") from None
    # These three would write a byte-order mark before every record.
    return {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}.get(codec, codec)


def _wide_codec(head: bytes) -> str | None:
    """Without a mark, UTF-16 shows by a zero in every other byte."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(1, len(head) // 4) and min(even, odd) <= max(even, odd) // 10:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _legacy_codec(evidence: bytes) -> str:
    # Detectors often mistake English with a few accents; other scripts show as runs of high bytes.
    runs = re.findall(rb"[\x80-\xff]+", evidence)
    if sum(len(run) for run in runs if len(run) >= 3) <= sum(map(len, runs)) / 2:
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(evidence, cp_isolation=["cp1252", *_OTHER_SCRIPTS]).best()
    return codecs.lookup(best.encoding).name if best else "cp1252"
