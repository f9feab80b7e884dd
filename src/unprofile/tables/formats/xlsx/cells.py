"""How a workbook spells a text."""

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


def as_xml(text: str, reference: str) -> str:
    return escape(encode_text(text, reference), {"\r": "&#13;"})
