"""The XML of a sheet's cells."""

import re
from xml.sax.saxutils import escape

from unprofile.tables import limits

# What XML can't hold is spelt _x0007_, and so is an underscore that would read as such a code.
_NEEDS_CODE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})"
)
_CODE = re.compile("_x([0-9A-Fa-f]{4})_")


def decode_text(text: str) -> str:
    if "_x" not in text:
        return text
    # An emoji may be stored as the two halves of its UTF-16 form.
    units = _CODE.sub(lambda match: chr(int(match[1], 16)), text).encode("utf-16", "surrogatepass")
    return units.decode("utf-16", "surrogatepass")


def encode_text(text: str, reference: str) -> str:
    if (length := limits.sheet_length(text)) > limits.MAX_SHEET_CELL_CHARACTERS:
        raise limits.sheet_cell_error(f"Cell {reference}", length)
    return _NEEDS_CODE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def text_cell(reference: str, text: str, style: str | None, prefix: str) -> str:
    """A cell typed as text, which no first character can make a formula."""
    styled = f' s="{style}"' if style else ""
    body = inline_text(text, reference, prefix)
    return f'<{prefix}c r="{reference}"{styled} t="inlineStr">{body}</{prefix}c>'


def inline_text(text: str, reference: str, prefix: str) -> str:
    body = escape(encode_text(text, reference), {"\r": "&#13;"})
    return f'<{prefix}is><{prefix}t xml:space="preserve">{body}</{prefix}t></{prefix}is>'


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
