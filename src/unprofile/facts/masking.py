"""Hide facts before any method runs, and list those that are left after the last one."""

from collections.abc import Collection, Sequence

from unprofile.facts.analysis import Analysis
from unprofile.facts.finder import MODEL_KINDS, Finder
from unprofile.facts.general import generalise
from unprofile.facts.numbering import Numbering
from unprofile.facts.terms import TERM, Terms
from unprofile.result import Fact
from unprofile.text.edits import Edit


class Masker:
    def __init__(
        self,
        kinds: Collection[str],
        style: str = "label",
        terms: Terms | None = None,
        find_names: bool = False,
    ) -> None:
        """The name model is loaded if a kind needs it, or for `find_names` among what remains."""
        self._kinds, self._style = frozenset(kinds), style
        by_rule = Finder(terms=terms)
        masks_names = not MODEL_KINDS.isdisjoint(kinds)
        self.finds_names = masks_names or find_names
        thorough = Finder.with_name_model(terms) if self.finds_names else by_rule
        self._first_finder = thorough if masks_names else by_rule
        # What the model finds is gone by then, if all of it is masked.
        self._last_finder = by_rule if self._kinds >= MODEL_KINDS else thorough

    def mask(self, texts: Sequence[str], numberings: Sequence[Numbering]) -> list[list[Edit]]:
        """Each text's edits. Passages of one document share a numbering."""
        analyses = [Analysis(text) for text in texts]
        found = self._first_finder.find_in(analyses, self._kinds)
        return [self._hide(*each) for each in zip(analyses, found, numberings, strict=True)]

    def remains(self, texts: Sequence[str]) -> list[list[Fact]]:
        return self._last_finder.find(texts)

    def mask_again(
        self, masked: str, text: str, remains: Sequence[Fact], numbering: Numbering
    ) -> list[Edit]:
        """Hide what came to light when methods made `text` out of `masked`."""
        facts = [fact for fact in remains if fact.kind in self._kinds or fact.detail == TERM]
        if self._style == "general":
            # The vaguer words are facts too, and have been made vague once.
            known = masked.casefold()
            facts = [fact for fact in facts if fact.text.casefold() not in known]
        return self._hide(Analysis(text), facts, numbering) if facts else []

    def _hide(self, analysis: Analysis, facts: Sequence[Fact], numbering: Numbering) -> list[Edit]:
        if self._style == "general":
            return generalise(analysis, facts)
        edits = []
        for fact in facts:
            number = (
                f" {numbering.number(fact.kind, fact.text)}" if self._style == "numbered" else ""
            )
            mask = f"[{fact.kind}{number}]"
            edits.append(Edit(fact.start, fact.end, fact.text, mask, f"masked {fact.kind}"))
        return edits
