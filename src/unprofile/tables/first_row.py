"""Judge a table's first row by the rows below it: is it a header, or a row like them?"""

import re
from collections.abc import Callable, Sequence
from enum import Enum

from unprofile.facts.headings import holds_by_heading
from unprofile.tables.classifier import NO_ANSWER
from unprofile.tables.labels import looks_like_a_person, people_among
from unprofile.tables.names import has_letter, is_id_name, is_text_name
from unprofile.tables.pieces import Piece, Role
from unprofile.text import english
from unprofile.text.identifiers import MASK, find_identifiers

Cells = Sequence[str]

_COMPARED_ROWS = 50
_ASKS = re.compile(
    r"(?i)^(?:\w{0,2}\d+\w?[.:)]? )?(?:please,? )?(?:tell us|describe|explain|list|share|enter"
    r"|rate|provide|select|choose|indicate|state|add any|specify|if (?:yes|no|so|not|other)"
    r"|any(?:thing)? (?:other|else|further|comments?))\b"
    r"|^(?!.*\b(?:i|my|me)\b).*(?:\byour?\b.*[?:]|\byour\b[^.!]*$|:$)"
)
_MAY_ASK = re.compile(r"(?i)^(?:what|why|how|which|where|who)\b[^.!]*$|^\S+(?: \S+){0,3}\?$")
_SAYS = re.compile(
    r"(?i)\b(?:i|my|me|we|our|it|they|s?he|was|were|so|very|too|not|n't|really)\b|\w[.!]$|" + MASK
)
_CODE = re.compile(r"[A-Za-z]+(?:[_.][A-Za-z]+)+\d*|[a-z]+(?:[A-Z][a-z]*)+|(?i:q|v|var|item)\d\w*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_CAPITALISED = re.compile(r"[^\W\da-z_][\w'’-]+(?:,? [^\W\da-z_][\w'’.-]*){0,3}")


class _Sign(Enum):
    """What one cell suggests. Those above zero speak for data."""

    HEADING = -2
    LIKELY_HEADING = -1
    NONE = 0
    LIKELY_DATA = 1
    DATA = 2


def is_data(first: Cells, below: Sequence[Cells]) -> bool:
    # Pandas numbers the columns that have no names.
    if len(first) > 1 and [c for c in first if c] == [str(n) for n in range(sum(map(bool, first)))]:
        return False
    signs = _signs(first, below)
    # Numbered items, or options that head their own columns, are one sign however many they are.
    weak = signs.count(_Sign.LIKELY_DATA)
    balance = sum(sign.value for sign in signs) - weak + min(weak, 2)
    # A reworded heading does less harm than a published answer.
    return balance >= 0 and any(sign.value > 0 for sign in signs)


def heading_roles(header: Cells, below: Sequence[Cells]) -> list[Role]:
    """A heading that could be someone's answer has all its facts hidden."""
    signs = _signs(header, below)
    is_sure = any(sign.value < 0 for sign in signs)
    people = dict.fromkeys(people_among(header), Role.PERSON)
    return [
        Role.FIELD
        if sign is _Sign.DATA or (has_letter(cell) and not is_sure)
        else people.get(cell, Role.LABEL)
        for cell, sign in zip(header, signs, strict=True)
    ]


def title_pieces(cells: Cells) -> list[Piece]:
    """The cells of a row above the header, by their places. Each may stand after its label."""
    labels = ["", *(cell.strip("#: ") for cell in cells)]
    return [Piece(index, cell, Role.FIELD, labels[index]) for index, cell in enumerate(cells)]


def _signs(first: Cells, below: Sequence[Cells]) -> list[_Sign]:
    rows = [row for row in below[:_COMPARED_ROWS] if list(row) != list(first)]
    columns = ([row[i].strip()[:200] for row in rows if i < len(row)] for i in range(len(first)))
    return [
        _sign(cell.strip()[:200], [each for each in column if not NO_ANSWER.fullmatch(each)])
        for cell, column in zip(first, columns, strict=True)
    ]


def _sign(cell: str, column: list[str]) -> _Sign:
    def most(test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(each)) for each in column) > len(column)

    words = cell.split()
    if NO_ANSWER.fullmatch(cell):
        return _Sign.NONE
    if not has_letter(cell):
        is_odd = most(has_letter) or (_YEAR.fullmatch(cell) and not most(_YEAR.fullmatch))
        return _Sign.NONE if is_odd else _Sign.LIKELY_DATA
    if _is_contact(cell):
        return _Sign.DATA
    if most(lambda each: not has_letter(each)) or _ASKS.search(cell):
        return _Sign.HEADING
    if cell in column:
        return _Sign.LIKELY_DATA
    if any(map(str.isdigit, cell)) and most(lambda each: _is_spelt_alike(each, cell)):
        return _Sign.DATA
    if _MAY_ASK.search(cell):
        return _Sign.LIKELY_HEADING
    has_sentences = any(len(each.split()) > 3 or _SAYS.search(each) for each in column)
    is_said = len(words) > 1 and _SAYS.search(cell)
    if column and not has_sentences and (is_said or len(words) > 5):
        # A statement to agree with heads a column of short answers.
        return _Sign.LIKELY_HEADING
    if is_said:
        return _Sign.DATA
    if is_text_name(cell):
        return _Sign.HEADING
    if _CODE.fullmatch(cell) and most(_CODE.fullmatch):
        return _Sign.NONE
    if holds_by_heading(cell) or is_id_name(cell) or _CODE.fullmatch(cell) or most(_is_contact):
        return _Sign.LIKELY_HEADING
    opening = words[0].lower()
    if has_sentences and len(words) > 2:
        if cell.endswith("?"):
            return _Sign.LIKELY_DATA if looks_like_a_person(cell) else _Sign.LIKELY_HEADING
        # "Reasons for leaving" is a heading, and "Great food and service" is an answer.
        return _Sign.NONE if english.is_plural(opening) else _Sign.LIKELY_DATA
    if has_sentences:
        if not english.is_common_word(opening):
            return _Sign.NONE if _is_name(cell) and len(words) > 1 else _Sign.HEADING
        return _Sign.LIKELY_HEADING if english.is_plural(opening) else _Sign.NONE
    if _is_name(cell) and most(lambda each: _is_name(each) and (" " in each) == (" " in cell)):
        return _Sign.LIKELY_DATA
    return _Sign.NONE


def _is_contact(cell: str) -> bool:
    return any(2 * (span.end - span.start) > len(cell) for span in find_identifiers(cell))


def _is_spelt_alike(one: str, other: str) -> bool:
    """As two codes, dates or postcodes of one column are."""
    if len(one) == len(other) > 5 and " " not in one + other and any(map(str.isdigit, one)):
        return not _CODE.fullmatch(other)
    shapes = {
        re.sub(r"\d+", "9", re.sub(r"[A-Z]+(?=.* )|(?<= \d)[A-Z]+", "A", c)) for c in (one, other)
    }
    return len(shapes) == 1


def _is_name(cell: str) -> bool:
    words = re.findall(r"\w+", cell.lower())
    return bool(_CAPITALISED.fullmatch(cell)) and not all(map(english.is_common_word, words))
