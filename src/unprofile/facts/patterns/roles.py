"""The author's own place in a family, which the tagger may take for a relative who can stay."""

import re
from collections.abc import Iterator

from unprofile.facts.words import Words
from unprofile.text.identifiers import Span
from unprofile.text.people import EITHER, KIN, people

_GENDERED = [word for word, who in people().items() if who.role in KIN and who.pronouns != EITHER]
_OWN_ROLE = re.compile(
    r"\b(?:i ?'?m|i am|i was|as|being|becoming|(?:feel|felt|feeling) like) (?:an?|the)"
    r"(?: (?!(?:my|his|her|with|of|for|to|and|who|whose) )[\w-]{1,20}){0,3}"
    rf" (?P<role>{'|'.join(_GENDERED)})(?![\w'-]|,? s?he\b)"
)


def find_own_roles(words: Words) -> Iterator[Span]:
    return (Span(*match.span("role"), "gender") for match in _OWN_ROLE.finditer(words.folded))
