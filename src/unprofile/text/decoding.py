"""Tell which of the documented encodings a user's file is in."""

import codecs
import re
from collections.abc import Iterable

from unprofile.errors import InputError, Phrase, Setting

# UTF-32's little-endian mark begins with UTF-16's, so it stands first.
_MARKED = ("utf-32-le", "utf-32-be", "utf-8", "utf-16-le", "utf-16-be")
_MARKS = {"\ufeff".encode(codec): codec for codec in _MARKED}
_USUAL = "cp1252"
_CANDIDATES = (
    *("utf-16-le", "utf-16-be", "mac-roman", "cp932", "cp949", "gb18030", "big5", "koi8-r"),
    *(f"cp{number}" for number in range(1250, 1257)),
)
#: A guess counts as equally likely if it has this share of the best guess's confidence.
_CLOSE = 0.8
_SAMPLE_BYTES = 50_000
# Long runs of ASCII are cut, since they would drown the evidence of one accent. They are cut in
# pairs of bytes, so that UTF-16 stays aligned.
_LONG_ASCII = re.compile(rb"(?<=[\s -~]{6})(?:[\s -~]{2})+(?=[\s -~]{6})")


def declared_codec(head: bytes) -> tuple[str | None, bytes]:
    """The codec that a byte-order mark names, and the mark."""
    return next(((c, mark) for mark, c in _MARKS.items() if head.startswith(mark)), (None, b""))


def find_codec(blocks: Iterable[bytes], name: str) -> str:
    """UTF-8, or else chardet's guess. Every block is read, since the last may have the accent."""
    sample = b""
    for block in blocks:
        if len(sample) < _SAMPLE_BYTES and (not block.isascii() or 0 in block):
            sample += _LONG_ASCII.sub(b"", block)
    if _is_utf8(sample := sample[:_SAMPLE_BYTES]):
        return "utf-8"
    import chardet

    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_CANDIDATES, no_match_encoding=None
    )
    likely = [
        codecs.lookup(guess["encoding"]).name
        for guess in guesses
        if guess["encoding"] and guess["confidence"] >= _CLOSE * guesses[0]["confidence"]
    ]
    readings = {sample.decode(codec, "replace") for codec in likely}
    # One accent or pound sign fits several code pages.
    if sample.decode(_USUAL, "replace") in readings:
        return _USUAL
    if len(readings) != 1:
        fix = Phrase("Save it as UTF-8, or name its encoding with {}.", Setting("encoding"))
        raise InputError(f"{name} is not a text file, or its encoding is unclear.", fix)
    return likely[0]


def _is_utf8(sample: bytes) -> bool:
    """Whether the sample is UTF-8.

    A few stray bytes are allowed, so that the records that hold them can be reported by line.
    """
    text = sample.decode(errors="ignore")
    stray, controls = len(sample) - len(text.encode()), sum(map(sample.count, range(9)))
    return stray <= sum(c > "\x7f" for c in text) and controls <= max(8, len(sample) // 8)
