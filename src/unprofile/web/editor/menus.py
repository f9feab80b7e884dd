"""What the author can choose for a fact, each with the words that it would give."""

import re
from dataclasses import dataclass

from unprofile.facts.policy import Policy
from unprofile.hiding.hider import KEPT, REMOVED, VAGUER, hide_each
from unprofile.methods.editing.choosing import Chooser
from unprofile.result import Rewrite
from unprofile.text.doc import Doc
from unprofile.text.fact import Fact
from unprofile.text.identifiers import MASK
from unprofile.web.editor.choices import FactChoice, Style, settled
from unprofile.web.editor.draft import Action, ChosenHiding
from unprofile.web.editor.own_edits import differences
from unprofile.web.editor.spans import holds, moved, overlap

_LEAD, _TRAIL = re.compile(r"(?:[^\s.!?]++ ?){0,3}$"), re.compile(r"(?: ?[^\s.!?]++){0,3}")
_NEARBY = 40


@dataclass(frozen=True)
class Option:
    title: str
    action: Action
    #: The words that it writes, between their neighbours, or else those that it takes out.
    words: str
    lead: str = ""
    trail: str = ""
    takes_out: bool = False
    is_current: bool = False


def fact_options(
    reading: ChosenHiding, fact: Fact, styles: dict[Fact, str], label: Style
) -> list[Option]:
    """Vaguer words are offered only where the rules have some."""

    def outcome(style: str) -> Rewrite:
        same = {f: style for f in styles if f.text.casefold() == fact.text.casefold()}
        return hide_each(Doc(reading.text), styles | same, Chooser(None))

    present, options = outcome(styles[fact]), []
    titles: dict[Style, str] = {
        KEPT: "Original",
        VAGUER: "Vaguer words",
        label: "Label",
        REMOVED: "Nothing",
    }
    outcomes = {style: outcome(style) for style in titles}
    for edit in (edit for edit in outcomes[KEPT].edits if holds(edit, fact) and not edit.after):
        # It went with another fact's clause, and only that one's choice can bring it back.
        for other in (f for f in styles if styles[f] == REMOVED and overlap(edit, f)):
            if other.text.casefold() != fact.text.casefold():
                return fact_options(reading, other, styles | {fact: KEPT}, label)
    if present.text not in [result.text for result in outcomes.values()]:
        # The default has its own way of leaving words out, or of making them vaguer.
        words = present.text[slice(*moved(fact, present.edits))].strip()
        outcomes[label if re.search(MASK, words) else VAGUER if words else REMOVED] = present
    for style, title in titles.items():
        result = outcomes[style]
        start, end = moved(fact, result.edits)
        words = result.text[start:end]
        others = [other.text for key, other in outcomes.items() if key != style]
        if style == VAGUER and (result.text in others or not words or re.search(MASK, words)):
            continue
        action = Action(choose=[FactChoice(fact.text, style, fact.kind, fact.detail)])
        action = Action() if result is present else action
        lead = _LEAD.findall(result.text[max(0, start - _NEARBY) : start])[0]
        trail = _TRAIL.findall(result.text[end : end + _NEARBY])[0]
        shown = (words, lead, trail, False)
        if style == REMOVED:
            shown = (_taken_out(outcomes[KEPT].text, result.text, fact), "", "", True)
        options.append(Option(title, action, *shown, is_current=result.text == present.text))
    return options


def _taken_out(kept: str, removed: str, fact: Fact) -> str:
    """The words that go with the fact, less any that only gain a capital."""
    gone = [
        edit.before[: len(edit.before) - len(edit.after)]
        if edit.before.lower().endswith(edit.after.lower())
        else edit.before
        for edit in differences(kept, removed)
    ]
    return " … ".join(filter(None, (words.lstrip(".,!? ").strip() for words in gone))) or fact.text


def options_at(
    first: ChosenHiding, later: ChosenHiding, policy: Policy, number: int
) -> list[Option]:
    """For a fact by its number, which counts those of the original and then the later ones."""
    label: Style = "numbered" if policy.style == "numbered" else "label"
    usual = settled(first.chosen, policy, first.edits)
    left = {fact: style or KEPT for fact, style in later.chosen.items()}
    facts = [(first, f, usual) for f in usual] + [(later, f, left) for f in left]
    return [o for found in facts[number : number + 1] for o in fact_options(*found, label)]
