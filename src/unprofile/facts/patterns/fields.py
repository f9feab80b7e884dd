"""Values whose keys say that they are personal, in JSON that stands inside a text or a cell."""

import re
from collections.abc import Iterator

from unprofile.facts.headings import Holds, holds_by_heading
from unprofile.facts.words import Words
from unprofile.text import english
from unprofile.text.folding import words_of
from unprofile.text.identifiers import MASK, Span

_NUMBER = r"-?\d{1,30}(?:\.\d{1,30})?"
_FIELD = re.compile(
    rf"""(["'])(?P<key>\w[\w .-]{{0,40}})\1 ?: ?(?!["']?{MASK})"""
    r"""(?:(["'])(?P<string>(?:(?!\3)[^\\\n]|\\.){2,200})\3"""
    rf"|\[?(?P<numbers>{_NUMBER}(?:, ?{_NUMBER}){{0,2}}))"
)
# Functions, packages and a chat's roles stand under such keys too, so the tagger decides.
_AMBIGUOUS = ("name", "from", "to", "location", "address")


def find_fields(words: Words) -> Iterator[Span]:
    for field in _FIELD.finditer(words.text) if ":" in words.text else ():
        holds = holds_by_heading(field["key"])
        if not holds or not holds.identifies or holds is Holds.LINK or field["key"] in _AMBIGUOUS:
            continue
        if field["numbers"]:
            # A small number is a count or a switch, as in "users": 3.
            numbers = re.compile(_NUMBER).finditer(words.text, *field.span("numbers"))
            yield from (Span(*n.span(), holds.fact) for n in numbers if len(n[0]) > 2)
        elif not _is_everyday(field["string"]):
            yield Span(*field.span("string"), holds.fact)


def _is_everyday(value: str) -> bool:
    """As "assistant" and "not_given" are."""
    is_lower_case = value.islower() and not any(map(str.isdigit, value))
    return is_lower_case and all(map(english.is_common_word, words_of(value)))
