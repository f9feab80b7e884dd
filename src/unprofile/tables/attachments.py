"""Pictures and other files that a row holds, as bytes or in base 64."""

import base64
import re

from unprofile.tables.pictures import without_metadata

_BYTES = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}W|%PDF-|II\*\0|MM\0\*", re.DOTALL)
_BASE_64 = re.compile(r"(data:[\w/.+=;-]*;base64,)|(?=(?:iVBORw0K|/9j/|R0lGOD|UklGR|JVBER)\S{30})")


def is_attachment(value: object) -> bool:
    if type(value) is bytes:
        return bool(_BYTES.match(value))
    return type(value) is str and bool(_BASE_64.match(value))


def cleaned(value: str | bytes, keeps_pictures: bool) -> str | bytes:
    """Empty, unless it is a picture that the user keeps."""
    if not keeps_pictures:
        return value[:0]
    if isinstance(value, bytes):
        return without_metadata(value) or b""
    prefix, comma, letters = value.rpartition(",")
    try:
        picture = without_metadata(base64.b64decode(letters))
    except ValueError:
        return ""
    return prefix + comma + base64.b64encode(picture).decode() if picture else ""
