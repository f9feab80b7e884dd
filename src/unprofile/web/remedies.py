"""The facts that the editor's text still states, and what its buttons do to them."""

from collections.abc import Sequence

from unprofile.facts.finder import Finder
from unprofile.hiding.hider import hide_chosen
from unprofile.text.fact import Fact
from unprofile.web.offer import Offer


def find_remains(offer: Offer, text: str) -> list[Fact]:
    return Finder().read([text])[0]


def can_generalise(text: str, facts: Sequence[Fact]) -> list[bool]:
    edits = [e for e in hide_chosen(text, facts, "general").edits if "generalised" in e.reason]
    return [any(e.start < fact.end and fact.start < e.end for e in edits) for fact in facts]


def hide(text: str, facts: Sequence[Fact], style: str) -> str:
    return hide_chosen(text, facts, style).text
