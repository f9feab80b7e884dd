"""All that the page shows of a draft. The page draws it, and sends back the actions in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from unprofile.facts.policy import Policy
from unprofile.facts.terms import TERM
from unprofile.hiding.hider import KEPT, VAGUER
from unprofile.result import Status
from unprofile.text.edits import Edit
from unprofile.text.fact import Fact
from unprofile.text.normal_form import normalise
from unprofile.web.editor.choices import FactChoice, is_hiding
from unprofile.web.editor.draft import Action, ChosenHiding, EditedText
from unprofile.web.editor.menus import Option
from unprofile.web.editor.own_edits import TYPED, UNDONE
from unprofile.web.editor.spans import TextRange, growth, holds, inverse, moved, overlap

_WARNINGS = {Status.SKIPPED: "Not rewritten", Status.FALLBACK: "Fell back"}


@dataclass(frozen=True)
class Spot:
    """A fact or an edit, which is marked in the panes and listed below them."""

    #: A fact is "hidden", "kept" or to "check". An edit is "changed", "small", "undone" or "typed".
    state: str
    note: str
    before: str
    after: str
    original: TextRange | None
    final: TextRange
    #: The page asks for a fact's options by this number. An edit brings its own.
    fact: int | None = None
    options: list[Option] = field(default_factory=list)


def view_of(
    draft: EditedText,
    first: ChosenHiding,
    later: ChosenHiding,
    policy: Policy,
    pasted: str,
    repairs: list[Edit],
) -> dict[str, Any]:
    """`pasted` is the original as the page has it, which `repairs` made into the draft's text."""
    facts, final, unrepair = [*first.chosen, *later.chosen], draft.final, inverse(repairs)
    spots = [*_fact_spots(draft, first, later, policy), *_edit_spots(draft)]
    on_left = {
        number: moved(spot.original, unrepair)
        for number, spot in enumerate(spots)
        if spot.original and spot.fact is not None
    }
    to_check = [facts[s.fact] for s in spots if s.state == "check" and s.fact is not None]
    style: Any = VAGUER if policy.style == "general" else policy.style
    return {
        "final": final,
        "spots": spots,
        "pieces": {
            "original": _pieces(pasted, on_left),
            "final": _pieces(final, dict(enumerate(spot.final for spot in spots))),
        },
        "sentences": list(_sentences(draft, spots)),
        "hide_all": Action(choose=[FactChoice(f.text, style, f.kind, f.detail) for f in to_check]),
    }


def _fact_spots(
    draft: EditedText, first: ChosenHiding, later: ChosenHiding, policy: Policy
) -> Iterator[Spot]:
    final, number, taken = draft.final, -1, set[TextRange]()
    readings = (first, draft.masking, draft.edits), (later, later.edits, later.edits)
    for reading, masking, edits in readings:
        for fact, style in reading.chosen.items():
            number += 1
            is_hidden = any(overlap(edit, fact) and is_hiding(edit) for edit in masking)
            # Typed words are read again, so what they state has a spot of its own.
            if any(edit.reason == TYPED and overlap(edit, fact) for edit in reading.edits):
                continue
            if style or is_hidden or policy.lists(fact):
                state = "hidden" if is_hidden else "kept" if style == KEPT else "check"
                place = moved(fact, edits)
                original = TextRange(fact.start, fact.end) if reading is first else None
                # Where one wording stands for several facts, it is listed with the first.
                after = "" if place in taken else final[place.start : place.end].strip()
                taken.add(place)
                yield Spot(state, _name_of(fact), fact.text, after, original, place, number)


def _name_of(fact: Fact) -> str:
    if fact.kind == TERM:
        return "chosen by you"
    doubt = "may be: " if fact.is_unsure else "well-known " if fact.is_public else ""
    return doubt + fact.kind


def _edit_spots(draft: EditedText) -> Iterator[Spot]:
    for edit, placed in zip(draft.edits, inverse(draft.edits), strict=True):
        span, before, after = TextRange(edit.start, edit.end), edit.before, edit.after
        if TYPED in edit.reason:
            state = "typed"
            options = [
                Option("Forget your words", Action(reset=span), after or before, takes_out=True)
            ]
        elif is_hiding(edit):
            continue
        else:
            is_undone = edit.reason == UNDONE
            if is_undone:
                after = "".join(e.after for e in draft.proposed if holds(edit, e))
            is_small = normalise(before) == normalise(after)
            state = "undone" if is_undone else "small" if is_small else "changed"
            options = [
                Option("Original", Action(undo=edit), before or after, takes_out=not before),
                Option("Rewrite", Action(reset=span), after or before, takes_out=not after),
            ]
            options[not is_undone] = replace(options[not is_undone], is_current=True)
        place = TextRange(placed.start, placed.end)
        yield Spot(state, edit.reason, before, edit.after, span, place, options=options)


def _pieces(text: str, spans: dict[int, TextRange]) -> list[tuple[str, int | None]]:
    """The text in parts, each with the first spot that covers it. A spot may be empty."""
    owners: list[int | None] = [None] * len(text)
    for number, (start, end) in reversed(spans.items()):
        owners[start:end] = [number] * len(owners[start:end])
    empty = {span.start: n for n, span in reversed(spans.items()) if span.start == span.end}
    cuts = sorted({0, len(text), *(min(at, len(text)) for span in spans.values() for at in span)})
    pieces: list[tuple[str, int | None]] = []
    for start, end in pairwise([*cuts, len(text)]):
        pieces += [("", empty[start])] if start in empty else []
        pieces += [(text[start:end], owners[start])] if start < end else []
    return pieces


def sentence_place(draft: EditedText, edits: Sequence[Edit], number: int) -> TextRange:
    """Where a sentence lies in the outcome of these edits."""
    starts = [moved(sentence, edits).start for sentence in draft.sentences[number : number + 2]]
    return TextRange(starts[0] if number else 0, [*starts, len(draft.text) + growth(edits)][1])


def _sentences(draft: EditedText, spots: Sequence[Spot]) -> Iterator[dict[str, Any]]:
    final, listed = draft.final, set[int]()
    for number, sentence in enumerate(draft.sentences):
        place = sentence_place(draft, draft.edits, number)
        own = [
            at
            for at, spot in enumerate(spots)
            if at not in listed and spot.original and holds(sentence, spot.original)
        ]
        listed.update(own)
        words = [spots[at].before for at in own if spots[at].fact is not None]
        chosen = [choice.words for choice in draft.choices if any(map(choice.is_for, words))]
        is_edited = any(overlap(sentence, edit) or holds(sentence, edit) for edit in draft.own)
        reset = Action(reset=TextRange(sentence.start, sentence.end), forget=chosen)
        warning = _WARNINGS.get(sentence.status)
        yield {
            "text": final[place.start : place.end].strip(),
            "warning": warning and f"{warning}: {sentence.reason}",
            "edits": [at for at in own if spots[at].fact is None],
            "reset": reset if chosen or is_edited else None,
        }
