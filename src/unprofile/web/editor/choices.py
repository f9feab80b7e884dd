"""What an author chose for the facts of a text, and a rewriter that heeds it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from unprofile.facts.finder import Finder
from unprofile.facts.policy import GENERAL, Policy
from unprofile.facts.terms import TERM
from unprofile.facts.turns import Turn
from unprofile.hiding.hider import KEPT, Hider, hide_each
from unprofile.result import Rewrite
from unprofile.rewriter import Rewriter
from unprofile.text.doc import Doc
from unprofile.text.edits import Edit
from unprofile.text.english import is_common_word
from unprofile.text.fact import Fact
from unprofile.text.identifiers import MASK
from unprofile.web.editor.spans import holds, overlap

Style = Literal["kept", "vaguer", "label", "numbered", "removed"]


@dataclass(frozen=True)
class FactChoice:
    """It holds for every mention of its words, since any one would give the others away."""

    words: str
    style: Style
    kind: str = TERM
    detail: str = TERM

    def is_for(self, words: str) -> bool:
        return self.words.casefold() == words.casefold()

    def mentions(self, text: str) -> Iterator[Fact]:
        pattern = r"\s+".join(map(re.escape, self.words.split())) or "(?!)"
        for match in re.finditer(rf"{MASK}|(?<!\w)(?P<words>{pattern})(?!\w)", text, re.IGNORECASE):
            # "I was reading" is not about Reading.
            is_other = match[0] != self.words and match[0].islower() and is_common_word(match[0])
            if match["words"] and not (is_other and self.detail != TERM):
                yield Fact(*match.span(), match[0], self.kind, self.detail)


def is_hiding(edit: Edit) -> bool:
    return "masked" in edit.reason or "generalised" in edit.reason


def with_choices(
    text: str, found: Sequence[Fact], choices: Sequence[FactChoice]
) -> dict[Fact, str]:
    """The facts that were found and those that were chosen, in order. No choice is ""."""
    styles: dict[Fact, str] = dict.fromkeys(found, "")
    for choice in sorted(choices, key=lambda choice: len(choice.words)):
        for fact in [fact for fact in styles if choice.is_for(fact.text)]:
            del styles[fact]
            # The author has settled any doubt about it.
            styles[replace(fact, score=1.0)] = choice.style
        for mention in choice.mentions(text):
            met = [fact for fact in styles if overlap(fact, mention)]
            if met and (choice.style == KEPT or (holds(met[0], mention) and styles[met[0]])):
                continue
            if met and holds(met[0], mention):
                styles[met[0]] = choice.style
                continue
            # No part of a fact may be left beside the chosen words.
            start, end = min(f.start for f in (mention, *met)), max(f.end for f in (mention, *met))
            styles = {fact: style for fact, style in styles.items() if fact not in met}
            styles[replace(mention, start=start, end=end, text=text[start:end])] = choice.style
    return dict(sorted(styles.items(), key=lambda item: item[0].start))


def settled(chosen: dict[Fact, str], policy: Policy, edits: Sequence[Edit]) -> dict[Fact, str]:
    """A style for every fact. `edits` show which the method merges, as "husband" to "partner"."""

    def usual(fact: Fact) -> str:
        if policy.hides(fact):
            return policy.style
        is_changed = any(overlap(e, fact) and f"generalised {fact.kind}" in e.reason for e in edits)
        return GENERAL if is_changed and fact.kind in policy.merged_kinds else KEPT

    return {fact: style or usual(fact) for fact, style in chosen.items()}


class HeedingRewriter(Rewriter):
    """A loaded rewriter, for one text whose facts are to be hidden as `with_choices` gave them."""

    def __init__(self, rewriter: Rewriter, text: str, chosen: dict[Fact, str]) -> None:
        vars(self).update(vars(rewriter))
        self._hider = _HeedingHider(self._hider, text, chosen)


class _HeedingHider(Hider):
    def __init__(self, hider: Hider, text: str, chosen: dict[Fact, str]) -> None:
        vars(self).update(vars(hider))
        self._chosen, self.finder = chosen, _ToldFinder(self._policy, text, chosen)

    def hide(self, docs: Sequence[Doc], turns: Sequence[Turn | None]) -> list[Rewrite]:
        if not any(self._chosen.values()):
            return super().hide(docs, turns)
        (doc,), (usual,) = docs, super().hide([Doc(docs[0].original)], turns)
        return [hide_each(doc, settled(self._chosen, self._policy, usual.edits), self._chooser)]


class _ToldFinder(Finder):
    """It is told one text's facts. In a translation of it, it spares those that are to be kept."""

    def __init__(self, policy: Policy, text: str, chosen: dict[Fact, str]) -> None:
        super().__init__(policy)
        self._text, self._chosen = text, chosen

    def find(
        self, docs: Sequence[Doc], turns: Sequence[Turn | None] | None = None
    ) -> list[list[Fact]]:
        if [doc.original for doc in docs] == [self._text]:
            return [list(self._chosen)]
        kept = {fact.text.casefold() for fact, style in self._chosen.items() if style == KEPT}
        found = super().find(docs, turns)
        return [[fact for fact in facts if fact.text.casefold() not in kept] for facts in found]
