"""The XML of a sheet's cells."""

import re
import zipfile
from typing import IO, Any
from xml.sax.saxutils import escape

from unprofile.tables import limits

# What XML can't hold is spelt _x0007_, and so is an underscore that would read as such a code.
_NEEDS_CODE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})"
)
_CODE = re.compile("_x([0-9A-Fa-f]{4})_")


def decode_text(text: str) -> str:
    return _CODE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def encode_text(text: str, reference: str) -> str:
    if len(text) > limits.MAX_SHEET_CELL_CHARACTERS:
        raise limits.sheet_cell_error(f"Cell {reference}", len(text))
    return _NEEDS_CODE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def text_cell(reference: str, text: str, style: str | None, prefix: str) -> str:
    """A cell typed as text, which no first character can make a formula."""
    body = escape(encode_text(text, reference), {"\r": "&#13;"})
    styled = f' s="{style}"' if style else ""
    return (
        f'<{prefix}c r="{reference}"{styled} t="inlineStr"><{prefix}is>'
        f'<{prefix}t xml:space="preserve">{body}</{prefix}t></{prefix}is></{prefix}c>'
    )


def attribute(tag: str, name: str) -> str | None:
    match = re.search(rf"""\s{name}\s*=\s*(["'])(.*?)\1""", tag)
    return match[2] if match else None


def element(names: str) -> re.Pattern[str]:
    """Matches elements that don't nest, with any prefix. Groups: prefix, tag, attributes, body."""
    return re.compile(
        rf"<(?P<prefix>\w+:|)(?P<tag>{names})(?P<attributes>\s[^>]*?|)"
        r"(?:/>|>(?P<body>.*?)</(?P=prefix)(?P=tag)\s*>)",
        re.DOTALL,
    )


class Archive(zipfile.ZipFile):
    """A new zip file whose members are all dated 1980, so that equal runs give equal bytes."""

    def open(self, name: Any, mode: Any = "r", *args: Any, **settings: Any) -> IO[bytes]:
        info = zipfile.ZipInfo(getattr(name, "filename", name))
        info.compress_type, info.file_size = zipfile.ZIP_DEFLATED, getattr(name, "file_size", 0)
        return super().open(info, mode, *args, **settings)
