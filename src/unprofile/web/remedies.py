"""The facts that the editor's text still states, and what its buttons do to them."""

from collections.abc import Sequence
from dataclasses import replace

from unprofile.facts.finder import Finder
from unprofile.hiding.hider import hide_chosen
from unprofile.options import Options
from unprofile.registry import policy_of
from unprofile.text.fact import Fact


def find_remains(options: Options, text: str) -> list[Fact]:
    """What a rewrite with these options would list, and well-known names, which it may hide."""
    return Finder(policy_of(replace(options, find_names=True))).read([text])[0]


def can_generalise(text: str, facts: Sequence[Fact]) -> list[bool]:
    edits = [e for e in hide_chosen(text, facts, "general").edits if "generalised" in e.reason]
    return [any(e.start < fact.end and fact.start < e.end for e in edits) for fact in facts]
