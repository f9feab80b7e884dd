"""An input's bytes: on disk or from a pipe, gzipped or not."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, cast

from unprofile.errors import InputError
from unprofile.tables import limits

_BLOCK = 2**20


@dataclass(frozen=True)
class InputFile:
    #: As messages call it.
    name: str
    path: Path | None = None
    #: A pipe can be read only once, so its bytes are held here, never in a temporary file.
    content: bytes = field(default=b"", repr=False)
    #: The content is one text, whatever it looks like.
    is_one_text: bool = False

    @classmethod
    def from_text(cls, text: str) -> "InputFile":
        return cls("the text", None, text.encode(errors="surrogateescape") + b"\n", True)

    @classmethod
    def from_path(cls, path: Path) -> "InputFile":
        try:
            with path.open("rb") as stream:
                return cls(str(path), path) if path.is_file() else cls.from_pipe(stream, str(path))
        except FileNotFoundError:
            raise InputError(f"There is no file {path}. Check the path.") from None
        except OSError as error:
            raise InputError(f"Can't read {path}: {error.strerror}. Check the path.") from None

    @classmethod
    def from_pipe(cls, stream: IO[bytes], name: str) -> "InputFile":
        content = bytearray()
        while block := stream.read(_BLOCK):
            content += block
            if len(content) > limits.MAX_IN_MEMORY_BYTES:
                raise InputError(
                    f"{name} holds over {limits.in_megabytes(limits.MAX_IN_MEMORY_BYTES)}, the "
                    "limit for a pipe. Save it to a file and name that."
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
                    f"{self.name} is a damaged or unfinished gzip file. Copy or pack it again."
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
                        "for a file of its size. If you trust it, unpack it first."
                    )
                yield block
