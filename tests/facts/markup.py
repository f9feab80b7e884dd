"""Texts in which each fact is written {kind:words} or {kind/sense:words}."""

import re

from unprofile import Fact


def unmark(marked):
    """The plain text and its facts."""
    first, *rest = re.split(r"\{([a-z/]+):([^}]*)\}", marked)
    text, facts = first, []
    for kind, words, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        facts.append(Fact(len(text), len(text) + len(words), words, *kind.split("/")))
        text += words + after
    return text, facts


def mark(text, facts):
    """Of facts that overlap, the first is marked."""
    parts, position = [], 0
    for fact in sorted(facts, key=lambda fact: fact.start):
        if fact.start >= position:
            parts += [text[position : fact.start], f"{{{fact.kind}:{fact.text}}}"]
            position = fact.end
    return "".join(parts) + text[position:]
