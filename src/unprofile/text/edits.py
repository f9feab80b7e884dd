"""Edits: what changed in a text, where, and why."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

_PIECE = re.compile(r"\w+(?:['’]\w+)*|\s+|.", re.DOTALL)
# SequenceMatcher is quadratic, so longer changed stretches are shown as one edit.
_MAX_DIFF_PIECES = 2000


@dataclass(frozen=True, slots=True)
class Edit:
    """One change to a text.

    Args:
        start: Where the changed stretch starts in the original, in code points.
        end: Where that stretch ends.
        before: What the stretch said.
        after: What it says now.
        reason: Why it changed, such as "capitals".
    """

    start: int
    end: int
    before: str
    after: str
    reason: str


def apply_edits(text: str, edits: Sequence[Edit]) -> str:
    """Apply sorted, non-overlapping edits. Any subset of a result's edits may be given."""
    parts, position = [], 0
    for edit in edits:
        parts += [text[position : edit.start], edit.after]
        position = edit.end
    return "".join([*parts, text[position:]])


def diff_edits(before: str, after: str, reason: str, offset: int = 0) -> list[Edit]:
    """The word-level edits that turn `before`, found at `offset` of its text, into `after`."""
    if before == after:
        return []
    old, new = _PIECE.findall(before), _PIECE.findall(after)
    if max(len(old), len(new)) > _MAX_DIFF_PIECES:
        return [Edit(offset, offset + len(before), before, after, reason)]
    edits, position = [], offset
    for tag, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        removed = "".join(old[i:j])
        if tag != "equal":
            edits.append(
                Edit(position, position + len(removed), removed, "".join(new[k:m]), reason)
            )
        position += len(removed)
    return edits


def compose_edits(original: str, first: Sequence[Edit], second: Sequence[Edit]) -> tuple[Edit, ...]:
    """Edits on `original` equal to applying `first`, and then `second` to the outcome."""
    if not first or not second:
        return (*first, *second)
    middle = apply_edits(original, first)
    # Both lists are placed on the text as it is between the two steps. Each span holds its start,
    # its end, how much `first` lengthened it, its edit, and whether that edit is from `second`.
    spans, shift = [], 0
    for edit in first:
        growth = len(edit.after) - len(edit.before)
        spans.append((edit.start + shift, edit.end + shift + growth, growth, edit, False))
        shift += growth
    spans += [(edit.start, edit.end, 0, edit, True) for edit in second]
    spans.sort(key=lambda span: span[:2])

    composed, shift, index = [], 0, 0
    while index < len(spans):
        start, end = spans[index][:2]
        stop = index + 1
        while stop < len(spans) and spans[stop][0] < end:
            end = max(end, spans[stop][1])
            stop += 1
        group, index = spans[index:stop], stop
        later = [
            Edit(low - start, high - start, edit.before, edit.after, edit.reason)
            for low, high, _, edit, is_second in group
            if is_second
        ]
        after = apply_edits(middle[start:end], later)
        low = start - shift
        shift += sum(span[2] for span in group)
        before = original[low : end - shift]
        if before != after:
            reasons = dict.fromkeys(part for span in group for part in span[3].reason.split(", "))
            composed.append(Edit(low, end - shift, before, after, ", ".join(reasons)))
    return tuple(composed)


def place_before(position: int, edits: Iterable[Edit]) -> int:
    """Where a position in an edited text lay before these edits."""
    for edit in edits:
        if position > edit.start:
            position = max(edit.end, position - len(edit.after) + len(edit.before))
    return position
