"""What a column holds that could tell on its authors, judged by its cells."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from unprofile.facts.finder import Finder
from unprofile.tables.names import has_letter, is_free_text
from unprofile.tables.speakers import is_name_like
from unprofile.text.doc import Doc
from unprofile.text.spans import find_identifiers

_EXAMPLES = 200
_SURE = 0.5
# Five words in a row, or five tokens of a list that was saved as a string.
_SENTENCE = re.compile(r"""(?<!\w)(?:[^\W\d_][\w'’-]{0,30}+(?:["'], ?["']|[,.!?;:]{0,3} +)){4}\w""")
_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_SHAPES = {
    "IP addresses": rf"(?:{_OCTET}\.){{3}}(?:{_OCTET}|[x*]+)"
    r"|(?i:(?:[\da-f]{1,4}:){7}[\da-f]{1,4}|(?:[\da-f]{1,4}:){1,6}:[\da-f:]*)",
    "coordinates": r"(?:POINT ?)?[(\[]?-?\d{1,3}\.\d{2,}°?(?:[,;] ?| )-?\d{1,3}\.\d{2,}°?[)\]]?",
    "exact times": r"(?=.*\d{2}[-/.]\d|.*\d/\d|.*\b(?:19|20)\d\d\b)"
    r".{6,24}[ T]\d{1,2}:\d\d(?!:00:00).{0,22}"
    r"|1[2-9]\d{8}(?:\d{3}|\.\d+)?",
}
_DEGREES = re.compile(r"-?(?:1[0-7]\d|\d{1,2})[.,]\d{4,}")
_NAME = re.compile(r"[^\W\d_][\w'’.-]*,?(?: [^\W\d_][\w'’.-]*){0,3}")
_IDENTIFIERS = {"email": "e-mail addresses", "phone": "phone numbers"}


@dataclass(slots=True)
class Contents:
    """Shown every cell of one column, since a column may be empty for its first million rows."""

    examples: list[str] = field(default_factory=list)
    has_sentence: bool = False
    has_email: bool = False

    def see(self, cell: str) -> None:
        if len(self.examples) < _EXAMPLES and cell.strip():
            self.examples.append(cell[:200].strip())
        if not self.has_sentence and len(cell) > 14 and (" " in cell or "," in cell):
            self.has_sentence = _SENTENCE.search(cell, 0, 2000) is not None
        if not self.has_email and "@" in cell:
            self.has_email = any(span.kind == "email" for span in find_identifiers(cell[:2000]))

    @property
    def is_text(self) -> bool:
        return self.has_sentence or is_free_text(self.examples)


def as_sentence(items: Sequence[object]) -> str:
    """The words of a list, which may be a text's tokens."""
    return " ".join(item for item in items[:50] if isinstance(item, str) and has_letter(item))


def telling_columns(columns: Mapping[str, Contents]) -> dict[str, str]:
    """The columns whose cells point to a person, and what they hold."""
    found = {column: kind for column, cells in columns.items() if (kind := _kind_of(cells))}
    # One column of long decimals may be a score. Two are taken for latitude and longitude.
    degrees = [
        column
        for column, cells in columns.items()
        if _most([bool(_DEGREES.fullmatch(cell)) for cell in cells.examples])
    ]
    if len(degrees) > 1 and any(
        cell.lstrip("-")[0] != "0" for column in degrees for cell in columns[column].examples
    ):
        found |= dict.fromkeys(degrees, "coordinates")
    return found


def _kind_of(contents: Contents) -> str | None:
    cells = contents.examples
    if contents.has_email:
        return _IDENTIFIERS["email"]
    for kind, shape in _SHAPES.items():
        if _most([bool(re.fullmatch(shape, cell)) for cell in cells]):
            return kind
    if _most([_is_phone(cell) for cell in cells]):
        return _IDENTIFIERS["phone"]
    # "Very Satisfied" has the shape of a name too, so the tagger is asked.
    shaped = [cell for cell in cells if _NAME.fullmatch(cell) and is_name_like(cell)]
    if len(shaped) <= len(cells) / 2:
        return None
    found = Finder().find([Doc(cell) for cell in set(shaped)])
    named = sum(any(f.kind == "name" and f.score > _SURE for f in facts) for facts in found)
    return "names" if named > len(set(cells)) / 2 else None


def _is_phone(cell: str) -> bool:
    spans = [] if cell.isdecimal() and cell[0] != "0" else find_identifiers(cell)
    return any(span == (0, len(cell), "phone") for span in spans)


def _most(verdicts: list[bool]) -> bool:
    return sum(verdicts) > len(verdicts) / 2
