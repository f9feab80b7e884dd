"""An input, on disk or from a pipe, gzipped or not, decoded so that every byte survives."""

import codecs
import gzip
import io
import re
import unicodedata
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, TextIO, cast

from unprofile.errors import InputError, Phrase, Setting
from unprofile.tables import limits
from unprofile.text.decoding import declared_codec, find_codec

_BLOCK = 2**20
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class InputFile:
    #: As messages call it.
    name: str
    path: Path | None = None
    #: A pipe can be read only once, so its bytes are held here, never in a temporary file.
    content: bytes = field(default=b"", repr=False)
    #: The content is one text, whatever it looks like.
    is_one_text: bool = False
    #: Set by `decoded`, with the byte-order mark.
    codec: str = "utf-8"
    mark: bytes = b""

    @classmethod
    def from_text(cls, text: str) -> "InputFile":
        return cls("the text", None, text.encode(errors="surrogateescape") + b"\n", True)

    @classmethod
    def from_path(cls, path: Path) -> "InputFile":
        try:
            with path.open("rb") as stream:
                return cls(str(path), path) if path.is_file() else cls.from_pipe(stream, str(path))
        except FileNotFoundError:
            raise InputError(f"There is no file {path}.", "Check the path.") from None
        except OSError as error:
            raise InputError(f"Can't read {path}: {error.strerror}.", "Check the path.") from None

    @classmethod
    def from_pipe(cls, stream: IO[bytes], name: str) -> "InputFile":
        content = bytearray()
        while block := stream.read(_BLOCK):
            content += block
            if len(content) > limits.MAX_IN_MEMORY_BYTES:
                raise InputError(
                    f"{name} holds over {limits.in_megabytes(limits.MAX_IN_MEMORY_BYTES)}, the "
                    "limit for a pipe.",
                    "Save it to a file and name that.",
                )
        return cls(name, None, bytes(content))

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path else len(self.content)

    def open_packed(self) -> IO[bytes]:
        return self.path.open("rb") if self.path else io.BytesIO(self.content)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, unpacked if they are gzipped, whatever the file is called."""
        with self.open_packed() as stream:
            is_gzip = stream.read(2) == b"\x1f\x8b"
            stream.seek(0)
            try:
                yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if is_gzip else stream
            except (EOFError, gzip.BadGzipFile, zlib.error):
                raise InputError(
                    f"{self.name} is a damaged or unfinished gzip file.", "Copy or pack it again."
                ) from None

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def blocks(self) -> Iterator[bytes]:
        limit, total = limits.unpacked_limit(self.size), 0
        with self.open() as stream:
            while block := stream.read(_BLOCK):
                total += len(block)
                if total > limit:
                    raise InputError(
                        f"{self.name} unpacks to over {limits.in_megabytes(limit)}, the limit "
                        "for a file of its size.",
                        "If you trust it, unpack it first.",
                    )
                yield block

    def decoded(self, named: str | None) -> "InputFile":
        """This file with its encoding: the one that its mark declares, the named or the found."""
        codec, mark = declared_codec(self.head(4))
        if codec or named:
            # Finding the codec would have checked the limit on unpacking.
            deque(self.blocks(), maxlen=0)
        codec = codec or (_named_codec(named) if named else find_codec(self.blocks(), self.name))
        return replace(self, codec=codec, mark=mark)

    @contextmanager
    def open_text(self) -> Iterator[TextIO]:
        with self.open() as stream:
            stream.read(len(self.mark))
            try:
                yield io.TextIOWrapper(stream, self.codec, self._errors, newline="")
            except UnicodeDecodeError:
                fix = Phrase("Save it as UTF-8, or name its encoding with {}.", Setting("encoding"))
                raise InputError(f"{self.name} is cut short or is not {self.codec}.", fix) from None

    def lines(self) -> Iterator[str]:
        """Each line with its own line end."""
        limit = limits.MAX_RECORD_CHARACTERS
        with self.open_text() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(limit + 1), ""), 1):
                if len(line) > limit:
                    cause = f"Line {number:,} of {self.name} has over {limit:,} characters"
                    raise InputError(f"{cause}, the limit for a record.", "Split it.")
                yield line

    def fault(self, raw: str) -> str:
        """What is wrong with the bytes of a record, if anything."""
        is_sound = raw.isascii() or not _UNDECODED.search(raw)
        return "" if is_sound else f"it has bytes that are not {self.codec}"

    def encode(self, text: str) -> bytes:
        """In this file's encoding. A character that it lacks becomes the nearest one, or `?`."""
        try:
            return text.encode(self.codec, self._errors)
        except UnicodeEncodeError:
            if len(text) > 1:
                return b"".join(map(self.encode, text))
            return unicodedata.normalize("NFKD", text).encode(self.codec, "ignore") or b"?"

    @property
    def _errors(self) -> str:
        """Bytes that don't decode are carried as lone surrogates."""
        return "surrogatepass" if self.codec[:6] in ("utf-16", "utf-32") else "surrogateescape"


#: Encodes the text of a new file.
utf8 = InputFile("").encode


def _named_codec(name: str) -> str:
    try:
        "".encode(name)
        codec = codecs.lookup(name).name
    except LookupError:
        raise InputError(f"Unknown encoding {name!r}.", "Try utf-8, utf-16 or cp1252.") from None
    # These three would write a byte-order mark before every record.
    return {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}.get(codec, codec)
