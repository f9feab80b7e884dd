"""Zip files, in which Office keeps a workbook or a document."""

import html
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from unprofile.errors import InputError
from unprofile.tables import limits
from unprofile.tables.files import InputFile

_BLOCK, _OVERLAP = 2**18, 2**13
_BLOCK_END = re.compile(r"</(?:\w+:)?(?:p|c|si)>|<(?:\w+:)?(?:br|tab|cr)\b[^<>]*>")
_TAG = re.compile(r"<[^<>]*>")
# Markup has words of its own that are also people's names, such as "val", "lang" and "Georgia".
_SYNTAX = re.compile(
    r'<(?:\w+:)?(?:rFonts?|sym)\b[^<>]*>|typeface="[^"]*"|font-family:[^;<>"]*'
    r'|xmlns(?::\w+)?="[^"]*"|</?[\w:]+|(?<=\s)[\w:]+(?==")'
)
_MEDIA = re.compile(r"(?i).*\.(?:png|jpe?g|gif|bmp|tiff?|webp|mp[34]|odttf)")


class Archive(zipfile.ZipFile):
    """A new zip file whose members are all dated 1980, so that equal runs give equal bytes."""

    def open(self, name: Any, mode: Any = "r", *args: Any, **settings: Any) -> IO[bytes]:
        info = zipfile.ZipInfo(getattr(name, "filename", name))
        info.compress_type, info.file_size = zipfile.ZIP_DEFLATED, getattr(name, "file_size", 0)
        return super().open(info, mode, *args, **settings)


def require_small(archive: zipfile.ZipFile, file: InputFile, most: int, fix: str) -> None:
    limit = min(most, limits.unpacked_limit(file.size))
    if sum(info.file_size for info in archive.infolist()) > limit:
        size = limits.in_megabytes(limit)
        raise InputError(f"{file.name} unpacks to over {size}, the limit for its kind.", fix)


def unpack(path: Path | IO[bytes]) -> Iterator[tuple[str, str]]:
    """Each part's text: with the values of attributes, and without tags, which may cut words."""
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if _MEDIA.fullmatch(name):
                continue
            with archive.open(name) as member:
                block = member.read(_BLOCK)
                if isinstance(path, Path) and block.startswith(b"PK\x03\x04"):
                    inner = io.BytesIO(block + member.read(limits.MAX_IN_MEMORY_BYTES))
                    parts = unpack(inner) if zipfile.is_zipfile(inner) else ()
                    yield from ((f"its part {name}", text) for _, text in parts)
                    continue
                while block:
                    # Without its zeros, English in UTF-16 reads as UTF-8.
                    xml = block.replace(b"\0", b"").decode(errors="replace")
                    for text in (_SYNTAX.sub("<", xml), _TAG.sub("", _BLOCK_END.sub(" ", xml))):
                        yield f"its part {name}", html.unescape(text)
                    block = (more := member.read(_BLOCK)) and block[-_OVERLAP:] + more
