"""Tell which of the documented encodings a user's file is in."""

import codecs
import re
from collections.abc import Iterable

from unprofile.errors import InputError, Phrase, Setting

# UTF-32's little-endian mark begins with UTF-16's, so it stands first.
_MARKED = ("utf-32-le", "utf-32-be", "utf-8", "utf-16-le", "utf-16-be")
_MARKS = {"\ufeff".encode(codec): codec for codec in _MARKED}
# One accent fits many code pages, so these win unless they read as a mess.
_USUAL = ["utf_8", "cp1252"]
_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "big5", "cp949"]
_CANDIDATES = [*_USUAL, "utf_16_le", "utf_16_be", *_SCRIPTS]
_MAX_MESS = 0.7
_SAMPLE_BYTES = 50_000
_LONG_ASCII = re.compile(rb"(?<=[ -~]{8})[ -~]+(?=[ -~]{8})")


def declared_codec(head: bytes) -> tuple[str | None, bytes]:
    """The codec that a byte-order mark names, and the mark."""
    return next(((c, mark) for mark, c in _MARKS.items() if head.startswith(mark)), (None, b""))


def find_codec(blocks: Iterable[bytes], name: str) -> str:
    """Judges the lines that are not plain ASCII, since one accent on the last may decide."""
    sample = b""
    for block in blocks:
        if len(sample) < _SAMPLE_BYTES and _tells(block):
            for line in filter(_tells, block.splitlines(True)):
                sample += line if len(sample) < _SAMPLE_BYTES else b""
    # UTF-8 with a few stray bytes is still UTF-8, and its bad records are reported by line.
    valid = sample.decode(errors="ignore")
    stray = len(sample) - len(valid.encode())
    controls = sum(map(sample.count, range(9)))
    if controls <= max(8, len(sample) // 8) and stray <= sum(c > "\x7f" for c in valid):
        return "utf-8"
    from charset_normalizer import from_bytes

    # A cut after a line feed may fall inside a unit of UTF-16.
    sample = _LONG_ASCII.sub(b"", sample.removesuffix(b"\n") if len(sample) % 2 else sample)
    fits = from_bytes(sample, cp_isolation=_CANDIDATES, threshold=_MAX_MESS, enable_fallback=False)
    if not fits:
        fix = Phrase("Save it as UTF-8, or name its encoding with {}.", Setting("encoding"))
        raise InputError(f"{name} is not a text file, or its encoding is unclear.", fix)
    usual = [codec for codec in _USUAL for fit in fits if codec in fit.could_be_from_charset]
    return codecs.lookup(usual[0] if usual else fits[0].encoding).name


def _tells(content: bytes) -> bool:
    return not content.isascii() or 0 in content
