"""Hide facts before any method runs, and list those that are left after the last one."""

from collections import defaultdict
from collections.abc import Sequence

from unprofile.facts.analysis import Analysis
from unprofile.facts.finder import Finder
from unprofile.facts.general import generalise
from unprofile.facts.numbering import Numbering
from unprofile.facts.shield import cover
from unprofile.facts.terms import TERM, Terms
from unprofile.options import MODEL_KINDS, Options
from unprofile.result import Fact, Rewrite
from unprofile.text.edits import Edit


class Masker:
    def __init__(self, options: Options) -> None:
        self._kinds, self._style = options.masked_kinds, options.mask_as
        self._terms = Terms() if options.terms is None else Terms.read(options.terms)
        by_rule = Finder(terms=self._terms)
        thorough = Finder.with_name_model(self._terms) if options.uses_name_model else by_rule
        self._first_finder = by_rule if self._kinds.isdisjoint(MODEL_KINDS) else thorough
        # The model has nothing more to find once all of its kinds are masked.
        self._last_finder = by_rule if self._kinds >= MODEL_KINDS else thorough

    def mask(
        self, texts: Sequence[str], documents: Sequence[str | None] | None = None
    ) -> list[Rewrite]:
        """Texts of one document share their names and their numbers."""
        documents = documents or [None] * len(texts)
        shared: dict[str, Numbering] = defaultdict(Numbering)
        results = []
        found = self._first_finder.find(texts, self._kinds, documents)
        for text, facts, document in zip(texts, found, documents, strict=True):
            numbering = None
            if self._style == "numbered":
                numbering = Numbering() if document is None else shared[document]
                numbering.skip_those_in(text)
            results.append(
                Rewrite.from_edits(text, hiding_edits(text, facts, self._style, numbering))
            )
        return results

    def cover_kept_terms(self, text: str) -> list[Edit]:
        if not self._terms.kept.headings:
            return []
        return cover(text, self._terms.find_kept(Analysis(text)))

    def remains(self, texts: Sequence[str]) -> list[list[Fact]]:
        return self._last_finder.find(texts)

    def mask_again(self, masked: str, text: str, remains: Sequence[Fact]) -> list[Edit]:
        """Hide what came to light when methods made `text` out of `masked`."""
        facts = [fact for fact in remains if fact.kind in self._kinds or fact.detail == TERM]
        if self._style == "general" and facts:
            # The vaguer words are facts too, and have been made vague once.
            known = masked.casefold()
            facts = [fact for fact in facts if fact.text.casefold() not in known]
        return hiding_edits(text, facts, self._style, None)


def hiding_edits(
    text: str, facts: Sequence[Fact], style: str, numbering: Numbering | None
) -> list[Edit]:
    if style == "general" and facts:
        return generalise(Analysis(text), facts)
    edits = []
    for fact in facts:
        mask = numbering.mask(fact.kind, fact.text) if numbering else f"[{fact.kind}]"
        edits.append(Edit(fact.start, fact.end, fact.text, mask, f"masked {fact.kind}"))
    return edits
