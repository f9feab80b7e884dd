"""Read and write word vectors in the formats of word2vec and GloVe.

gensim's reader must be told the format, stops at GloVe's entries that hold spaces, and would
open a URL given as a path.
"""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np

from unprofile.errors import InputError
from unprofile.notices import logger

#: Published files list frequent words first, and the largest would fill 4 GB.
MAX_WORDS = 500_000
MAX_DIMENSIONS = 4096
_MAX_LINE_BYTES = 40 * MAX_DIMENSIONS
_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}

_Entry = tuple[bytes, np.ndarray]


def read_vectors(path: Path) -> dict[str, np.ndarray]:
    """Vectors by lower-cased word. Of spellings that differ in case, the lower-case one wins."""
    vectors: dict[str, np.ndarray] = {}
    try:
        with _open(path) as file:
            for spelling, vector in _entries(file):
                if len(vectors) == MAX_WORDS:
                    logger.info(f"Using the first {MAX_WORDS:,} words of {path.name}.")
                    break
                if not np.isfinite(vector).all():
                    raise ValueError("it holds values that are not finite")
                word = spelling.decode(errors="replace")
                if word.islower() or word.lower() not in vectors:
                    vectors[word.lower()] = vector
        if not vectors:
            raise ValueError("it holds no vectors")
    except (ValueError, OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(
            f"Cannot read word vectors from {path}: {error}. Give a whole word2vec file "
            "(text or binary) or GloVe file, plain or compressed with gzip, bzip2 or xz."
        ) from None
    return vectors


def write_vectors(path: Path, words: Sequence[str], matrix: np.ndarray) -> None:
    """Write word2vec's binary format."""
    with path.open("wb") as file:
        file.write(f"{len(words)} {matrix.shape[1]}\n".encode())
        for word, vector in zip(words, matrix.astype("<f4"), strict=True):
            file.write(word.encode() + b" " + vector.tobytes() + b"\n")


def _open(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        start = file.read(6)
    if start.startswith(b"PK\x03\x04"):
        raise ValueError("it is a zip archive, which must be unpacked first")
    opener = next((found for magic, found in _OPENERS.items() if start.startswith(magic)), open)
    return opener(path, "rb")


def _entries(file: IO[bytes]) -> Iterator[_Entry]:
    lines = iter(lambda: file.readline(_MAX_LINE_BYTES), b"")
    first = next(lines, b"").removeprefix(b"\xef\xbb\xbf")
    fields = first.split()
    has_header = len(fields) == 2 and all(field.isdigit() for field in fields)
    dimensions = int(fields[1]) if has_header else len(fields) - 1
    if not 1 <= dimensions <= MAX_DIMENSIONS:
        raise ValueError(f"it does not begin with vectors of 1 to {MAX_DIMENSIONS:,} dimensions")
    if not has_header:
        yield from _text_entries(chain([first], lines), dimensions, 1)
        return
    body = file.tell()
    is_text = _parse(next(lines, b""), dimensions) is not None
    file.seek(body)
    entries = _text_entries(lines, dimensions, 2) if is_text else _binary_entries(file, dimensions)
    found = 0
    for entry in entries:
        found += 1
        yield entry
    if found != int(fields[0]):
        raise ValueError(f"it announces {int(fields[0]):,} words but holds {found:,}")


def _parse(line: bytes, dimensions: int) -> _Entry | None:
    fields = line.rsplit(None, dimensions)
    if len(fields) == dimensions and line[:1].isspace():
        fields.insert(0, b" ")
    try:
        return (fields[0], np.array(fields[1:], np.float32)) if len(fields) > dimensions else None
    except ValueError:
        return None


def _text_entries(lines: Iterator[bytes], dimensions: int, first_number: int) -> Iterator[_Entry]:
    for number, line in enumerate(lines, first_number):
        if entry := _parse(line, dimensions):
            yield entry
        elif line.strip():
            raise ValueError(f"line {number:,} is not a word followed by {dimensions} numbers")


def _binary_entries(file: IO[bytes], dimensions: int) -> Iterator[_Entry]:
    size, pending = 4 * dimensions, b""
    while len(pending) <= _MAX_LINE_BYTES and (block := file.read(1 << 20)):
        pending, start = pending + block, 0
        while 0 <= (space := pending.find(b" ", start)) < len(pending) - size:
            vector = np.frombuffer(pending, "<f4", dimensions, space + 1).copy()
            yield pending[start:space].lstrip(b"\n"), vector
            start = space + 1 + size
        pending = pending[start:]
    if pending.strip():
        raise ValueError("it is cut short, or is not in word2vec's format")
