"""Mend doubly encoded text and HTML entities, which would hide words from every rule."""

import re

from unprofile.text.edits import Edit
from unprofile.text.spans import find_spans

REASON = "encoding"
_CHUNK = re.compile(r"[^ \t\r\n]+")
_ENTITY = re.compile(r"&#?\w{2,8};")


def repairs(text: str) -> list[Edit]:
    """Return one edit for each damaged word.

    Code and links stay, since there `&amp;` may be meant.
    """
    has_entities = "&" in text and _ENTITY.search(text) is not None
    if text.isascii() and not has_entities:
        return []
    from ftfy import badness, fix_encoding, fixes

    is_garbled = badness.is_bad(text)
    if not (is_garbled or has_entities):
        return []
    exact = bytearray(len(text))
    for start, end, kind in find_spans(text):
        if kind in ("code", "url"):
            exact[start:end] = b"\1" * (end - start)
    edits = []
    for chunk in _CHUNK.finditer(text):
        marks = (at for at in range(*chunk.span()) if text[at] == "&" or not text[at].isascii())
        if any(exact[at] for at in marks):
            continue
        # It is unescaped twice, since exports often escape what was escaped already: "&amp;#39;".
        mended = fixes.unescape_html(fixes.unescape_html(chunk[0]))
        if is_garbled and not mended.isascii():
            mended = fix_encoding(mended)
        if mended != chunk[0]:
            edits.append(Edit(chunk.start(), chunk.end(), chunk[0], mended, REASON))
    return edits
