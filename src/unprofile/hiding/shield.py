"""Keep masks and the user's kept terms whole while methods work on the words around them."""

import re
from collections import Counter
from collections.abc import Sequence

from unprofile.text.edits import Edit
from unprofile.text.identifiers import MASK, Span

_STAND_IN = r"\[KEPT_\d{1,9}\]"
_SHIELDED = re.compile(f"{MASK}|{_STAND_IN}")


def cover(text: str, kept: Sequence[Span]) -> list[Edit]:
    """Edits that put a placeholder, which every method passes through, in each term's place."""
    taken = [int(literal[6:-1]) for literal in re.findall(_STAND_IN, text)] if kept else []
    return [
        Edit(start, end, text[start:end], f"[KEPT_{number}]", "kept term")
        for number, (start, end, _) in enumerate(kept, max(taken, default=0) + 1)
    ]


def uncover(text: str, covers: Sequence[Edit]) -> list[Edit]:
    """Edits that bring the terms back, wherever their placeholders now stand."""
    terms = {edit.after: edit.before for edit in covers}
    return [
        Edit(*match.span(), match[0], terms[match[0]], "kept term")
        for match in re.finditer(_STAND_IN, text)
        if match[0] in terms
    ]


def is_intact(before: str, after: str) -> bool:
    """Whether a method's output still has every mask and placeholder of its input."""
    if "[" not in before:
        return True
    return not Counter(_SHIELDED.findall(before)) - Counter(_SHIELDED.findall(after))
