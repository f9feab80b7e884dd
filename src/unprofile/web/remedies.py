"""The facts that the editor's text still states, and what its buttons do to them."""

from collections.abc import Sequence

from unprofile.facts.analysis import Analysis
from unprofile.facts.finder import Finder
from unprofile.facts.general import generalise
from unprofile.facts.masking import hiding_edits
from unprofile.facts.removal import remove
from unprofile.result import Fact
from unprofile.text.edits import apply_edits
from unprofile.web.offer import Offer


def find_remains(offer: Offer, text: str) -> list[Fact]:
    finder = Finder()
    return (finder.find if offer.marks_public_names else finder.find_personal)([text])[0]


def can_generalise(text: str, facts: Sequence[Fact]) -> list[bool]:
    """Some, such as "my partner", are as vague as they get."""
    edits = generalise(Analysis(text), facts)
    return [any(e.start < fact.end and fact.start < e.end for e in edits) for fact in facts]


def hide(text: str, facts: Sequence[Fact], style: str) -> str:
    """`style` is one of masking, or "removed"."""
    if style == "removed":
        return remove(text, facts)
    return apply_edits(text, hiding_edits(text, facts, style))
