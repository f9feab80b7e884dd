"""A post with all that its author chose. The page holds it, so the server keeps no text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from unprofile.facts.finder import Finder
from unprofile.hiding.hider import KEPT, hide_each
from unprofile.methods.editing.choosing import Chooser
from unprofile.registry import is_slow, policy_of
from unprofile.rewriter import Rewriter
from unprofile.text.doc import Doc
from unprofile.text.edits import Edit, apply_edits, compose_edits
from unprofile.text.fact import Fact
from unprofile.web.editor.choices import FactChoice, HeedingRewriter, is_hiding, with_choices
from unprofile.web.editor.own_edits import (
    TYPED,
    UNDONE,
    after_typing,
    carried,
    differences,
    overlay,
)
from unprofile.web.editor.sentences import Sentence, judge_sentences
from unprofile.web.editor.spans import TextRange, holds, in_order, inverse, moved, overlap

# How much two texts have in common if they are one post, by how the second came.
_EDITED, _PASTED_OVER = 0.3, 0.8


@dataclass(frozen=True)
class EditedText:
    text: str = ""
    choices: list[FactChoice] = field(default_factory=list)
    own: list[Edit] = field(default_factory=list)
    #: Own edits whose words have left the text. They hold again if those come back.
    shelved: list[Edit] = field(default_factory=list)
    #: What the rewriter made of the text, and the settings that it had. None if that is outdated.
    settings: str | None = None
    proposed: list[Edit] = field(default_factory=list)
    masking: list[Edit] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    #: The edits in force.
    edits: list[Edit] = field(default_factory=list)

    @property
    def final(self) -> str:
        return apply_edits(self.text, self.edits)


@dataclass(frozen=True)
class Selection:
    pane: Literal["original", "final"]
    lead: str
    words: str
    trail: str

    def whole_words(self) -> tuple[TextRange, str]:
        text, start = self.lead + self.words + self.trail, len(self.lead)
        around = TextRange(start, start + len(self.words))
        met = [m.span() for m in re.finditer(r"\w+", text) if overlap(TextRange(*m.span()), around)]
        span = TextRange(met[0][0], met[-1][1]) if met else TextRange(start, start)
        return span, text[span.start : span.end]


@dataclass(frozen=True)
class Action:
    """One step of the author's. Doing it twice does no more than doing it once."""

    choose: list[FactChoice] = field(default_factory=list)
    hide: Selection | None = None
    undo: Edit | None = None
    #: Forget the own edits in this stretch of the text, and the choices for these words.
    reset: TextRange | None = None
    forget: list[str] = field(default_factory=list)
    #: All of the rewrite, as the author made it.
    typed: str | None = None


def acted(draft: EditedText, action: Action) -> EditedText:
    own, chosen = draft.own, list(action.choose)
    if action.typed is not None:
        own = after_typing(draft.text, draft.edits, own, action.typed)
    if stretch := action.undo or action.reset:
        own = [edit for edit in own if not (overlap(edit, stretch) or holds(stretch, edit))]
    if undo := action.undo:
        own = in_order([*own, replace(undo, after=undo.before, reason=UNDONE)])
    if action.hide:
        chosen += [FactChoice(words, "label") for words in _selected(draft, action.hide)]
    outdated = [*action.forget, *(choice.words for choice in chosen)]
    choices = [c for c in draft.choices if not any(map(c.is_for, outdated))] + chosen
    settings = draft.settings if choices == draft.choices else None
    return replace(draft, own=own, choices=choices, settings=settings)


def _selected(draft: EditedText, selection: Selection) -> list[str]:
    """The words, and what they were in the original, which other settings may word otherwise."""
    span, words = selection.whole_words()
    placed, was = inverse(draft.edits), words
    is_typed = any(TYPED in edit.reason and overlap(edit, span) for edit in placed)
    if words and selection.pane == "final" and not is_typed:
        was = draft.text[slice(*moved(span, placed))].strip()
    return list(filter(None, dict.fromkeys([words, was])))


def is_same_post(earlier: str, text: str, is_pasted_over: bool) -> bool:
    shared = len(earlier) - sum(len(edit.before) for edit in differences(earlier, text))
    sizes = len(earlier), len(text)
    return shared >= (_PASTED_OVER * max(sizes) if is_pasted_over else _EDITED * min(sizes))


def with_text(draft: EditedText, text: str, is_pasted_over: bool) -> EditedText:
    """The same post after a change. What shows more is dropped sooner than what hides."""
    if text == draft.text:
        return draft
    own, shelved = carried(draft.own, draft.shelved, draft.text, text)
    choices = [
        choice
        for choice in draft.choices
        if choice.style != KEPT or (not is_pasted_over and choice.words in text)
    ]
    return EditedText(text, choices, own, shelved)


@dataclass(frozen=True)
class ChosenHiding:
    """A text's facts with the styles that were chosen for them, and the edits that followed."""

    text: str
    chosen: dict[Fact, str]
    edits: Sequence[Edit]


def rewritten(
    draft: EditedText, rewriter: Rewriter, settings: str
) -> tuple[EditedText, ChosenHiding, ChosenHiding]:
    """The draft brought up to date, with the facts of its original and those that came later."""
    finder = Finder(policy_of(replace(rewriter.options, find_names=True)))
    (found,) = finder.find([Doc(draft.text)])
    chosen = with_choices(draft.text, found, draft.choices)
    if draft.settings != settings:
        (result,) = HeedingRewriter(rewriter, draft.text, chosen).rewrite([draft.text])
        sentences = judge_sentences(draft.text, result)
        draft = replace(draft, proposed=list(result.edits), masking=list(result.masking))
        draft = replace(draft, sentences=sentences, settings=settings)
    kept = [fact for fact, style in chosen.items() if style == KEPT]
    edits = overlay([e for e in draft.proposed if not _rewords(e, kept)], draft.own)
    has_new_words = is_slow(rewriter.options.method) or any(e.reason == TYPED for e in edits)
    later = read_again(draft, edits, list(chosen), finder if has_new_words else None)
    in_force = _composed(draft.text, edits, later.edits)
    return replace(draft, edits=in_force), ChosenHiding(draft.text, chosen, edits), later


def _rewords(edit: Edit, kept: Sequence[Fact]) -> bool:
    return not is_hiding(edit) and any(holds(fact, edit) and edit.before for fact in kept)


def read_again(
    draft: EditedText, edits: list[Edit], facts: Sequence[Fact], finder: Finder | None
) -> ChosenHiding:
    """The facts in words that were typed or translated. What hiding wrote is never one."""
    text = apply_edits(draft.text, edits)
    typed = [edit for edit in edits if edit.reason == TYPED]
    known = [moved(fact, edits) for fact in facts if not any(overlap(fact, e) for e in typed)]
    known += [TextRange(edit.start, edit.end) for edit in inverse(edits) if is_hiding(edit)]
    chosen = with_choices(text, finder.read([text])[0] if finder else [], draft.choices)
    chosen = {f: style for f, style in chosen.items() if not any(overlap(f, k) for k in known)}
    styles = {fact: style or KEPT for fact, style in chosen.items()}
    hiding = hide_each(Doc(text), styles, Chooser(None)).edits if any(chosen.values()) else ()
    return ChosenHiding(text, chosen, hiding)


def _composed(text: str, edits: list[Edit], later: Sequence[Edit]) -> list[Edit]:
    """An own edit that restores the original stays in force, though it changes nothing."""
    composed = compose_edits(text, edits, later)
    idle = [e for e in edits if e.before == e.after and not any(overlap(e, c) for c in composed)]
    return in_order({*composed, *idle}) if later else edits
