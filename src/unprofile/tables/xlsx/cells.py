"""The XML of a sheet's cells."""

import re
import zipfile
from xml.sax.saxutils import escape

from unprofile.errors import InputError
from unprofile.tables import limits

# What XML can't hold is spelt _x0007_, and so is an underscore that would read as such a code.
_NEEDS_CODE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})"
)
_CODE = re.compile("_x([0-9A-Fa-f]{4})_")


def column_letters(number: int) -> str:
    letters = ""
    while number:
        number, remainder = divmod(number - 1, 26)
        letters = chr(ord("A") + remainder) + letters
    return letters


def column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def decode_text(text: str) -> str:
    return _CODE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def text_cell(reference: str, text: str, style: str | None = None, prefix: str = "") -> str:
    """A cell typed as text, which no first character can make a formula."""
    if len(text) > limits.MAX_SHEET_CELL_CHARACTERS:
        raise InputError(
            f"Cell {reference} would have {len(text):,} characters, and Excel's limit is "
            f"{limits.MAX_SHEET_CELL_CHARACTERS:,}. Write a .csv or .jsonl file instead."
        )
    coded = _NEEDS_CODE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    body = escape(coded, {"\r": "&#13;"})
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


def member(name: str) -> zipfile.ZipInfo:
    """Its date is always 1980, so that equal runs give equal bytes."""
    info = zipfile.ZipInfo(name)
    info.compress_type = zipfile.ZIP_DEFLATED
    return info
