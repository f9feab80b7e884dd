"""The author's own edits: typed into the rewrite, or a rule's edit undone.

They are edits of the original, and lie over those that the rewriter proposes.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from unprofile.facts.lists import is_function_word
from unprofile.text.edits import Edit, apply_edits
from unprofile.web.editor.choices import is_hiding
from unprofile.web.editor.spans import (
    TextRange,
    growth,
    holds,
    in_order,
    inverse,
    moved,
    overlap,
    touch,
)

TYPED, UNDONE = "your words", "undone"
_PIECE = re.compile(r"\w+(?:['’]\w+)*\s*|\s+|\S\s*")
_WORD = re.compile(r"\w+")


def differences(before: str, after: str) -> list[Edit]:
    """Edits of whole words, without the spaces around them. It is quick on a long text."""
    old, new = _PIECE.findall(before), _PIECE.findall(after)
    head = _common(old, new)
    tail = _common(old[head:][::-1], new[head:][::-1])
    position = len("".join(old[:head]))
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    edits = []
    matcher = SequenceMatcher(None, [p.rstrip() for p in old], [p.rstrip() for p in new])
    for tag, i, j, k, m in matcher.get_opcodes():
        parts = zip(old[i:j], new[k:m], strict=True) if tag == "equal" else [(old[i:j], new[k:m])]
        for was, now in (map("".join, part) for part in parts):
            lead = len(was.rstrip()) if tag == "equal" else 0
            trail = was[lead:][-1:] == now[lead:][-1:] == " "
            if was != now:
                cut = was[lead : len(was) - trail], now[lead : len(now) - trail]
                edits.append(Edit(position + lead, position + len(was) - trail, *cut, TYPED))
            position += len(was)
    return edits


def _common(old: Sequence[str], new: Sequence[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(old), len(new)))


def overlay(proposed: Sequence[Edit], own: Sequence[Edit]) -> list[Edit]:
    """The edits in force. Only typing over all of a hidden fact can bring it back."""
    hiding = [edit for edit in proposed if is_hiding(edit)]

    def gives_way(mine: Edit) -> bool:
        met = [edit for edit in hiding if overlap(edit, mine)]
        is_inside = any(holds(edit, mine) and not holds(mine, edit) for edit in met)
        return is_inside or (bool(met) and mine.reason == UNDONE)

    own = [edit for edit in own if not gives_way(edit)]
    edits = list(own)
    for edit in proposed:
        met = [mine for mine in own if (overlap if edit.before else touch)(mine, edit)]
        if not met:
            edits.append(edit)
        elif is_hiding(edit):
            edits += _outside(edit, met)
    return in_order(edits)


def _outside(edit: Edit, met: Sequence[Edit]) -> list[Edit]:
    """What is left of an edit that others cut into. The first part gets its words."""
    bounds = [edit.start, *(at for other in met for at in (other.start, other.end)), edit.end]
    gaps = [(a, b) for a, b in zip(bounds[::2], bounds[1::2], strict=True) if a < b]
    return [
        Edit(a, b, edit.before[a - edit.start : b - edit.start], edit.after * (not n), edit.reason)
        for n, (a, b) in enumerate(gaps)
    ]


def after_typing(text: str, edits: Sequence[Edit], own: Sequence[Edit], typed: str) -> list[Edit]:
    """The own edits once the outcome of `edits`, which are in force, has become `typed`."""
    edits, own = list(edits), list(own)
    for change in reversed(differences(apply_edits(text, edits), typed)):
        final, placed = apply_edits(text, edits), inverse(edits)
        span, met = TextRange(change.start, change.end), list[int]()
        # It takes in the edits that it meets, so that their order is never in doubt.
        while (more := [at for at, p in enumerate(placed) if _meets(p, span)]) != met:
            met = more
            span = TextRange(
                min(span.start, placed[met[0]].start), max(span.end, placed[met[-1]].end)
            )
        first = met[0] if met else sum(p.end <= span.start for p in placed)
        stop = met[-1] + 1 if met else first
        start, end = span.start - growth(edits[:first]), span.end - growth(edits[:stop])
        after = final[span.start : change.start] + change.after + final[change.end : span.end]
        mine = Edit(start, end, text[start:end], after, TYPED)
        edits[first:stop] = [mine]
        own = [*(edit for edit in own if not (overlap(edit, mine) or holds(mine, edit))), mine]
    return in_order(own)


def _meets(placed: Edit, span: TextRange) -> bool:
    is_swap = placed.before and placed.after and TYPED not in placed.reason
    return overlap(placed, span) if is_swap else touch(placed, span)


def carried(
    own: Sequence[Edit], shelved: Sequence[Edit], earlier: str, text: str
) -> tuple[list[Edit], list[Edit]]:
    """Own edits at their places in a changed original, and those that wait for their words.

    Words that the author took out stay out when they are cut and pasted elsewhere.
    """
    changes = differences(earlier, text)
    kept, waiting = list[Edit](), list(shelved)

    def place(edit: Edit, start: int, end: int) -> bool:
        now = replace(edit, start=start, end=end, before=text[start:end])
        is_free = not any(overlap(now, other) for other in kept)
        kept.extend([now] * is_free)
        return is_free

    for edit in own:
        met = [change for change in changes if overlap(change, edit)]
        start, end = moved(edit, changes)
        if not met:
            place(edit, start, end)
        elif edit.reason == TYPED:
            # It gives up the ends that were changed, and holds for what is left between them.
            start += len(met[0].after) * (met[0].start <= edit.start)
            end -= len(met[-1].after) * (met[-1].end >= edit.end)
            if text[start:end].strip():
                place(edit, start, end)
            waiting += [edit] * _takes_words_out(edit)
    added, still = [change for change in inverse(changes) if change.before], []
    for edit in waiting:
        words = edit.before.strip()
        pattern = re.compile(rf"\s?(?<!\w){re.escape(words)}(?!\w)\s?")
        found = [
            m
            for m in pattern.finditer(text)
            if any(overlap(a, TextRange(*m.span())) for a in added)
        ]
        for match in found:
            start = match.start() + (match[0][0].isspace() and not edit.before[0].isspace())
            end = match.end() - (match[0][-1].isspace() and not edit.before[-1].isspace())
            kept[:] = [other for other in kept if not holds(TextRange(start, end), other)]
            place(edit, start, end)
        still += [edit] * (not found)
    return in_order(kept), still


def _takes_words_out(edit: Edit) -> bool:
    gone = set(_WORD.findall(edit.before.lower())) - set(_WORD.findall(edit.after.lower()))
    return not all(map(is_function_word, gone))
