"""Hide facts before any method runs, and list those that are left after the last one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from unprofile.facts.analysis import Analysis
from unprofile.facts.finder import Finder
from unprofile.facts.general import generalise
from unprofile.facts.numbering import Numbering
from unprofile.facts.shield import cover
from unprofile.facts.terms import TERM, Terms
from unprofile.facts.turns import Turn
from unprofile.options import FACT_KINDS, Options
from unprofile.result import Fact, Rewrite
from unprofile.text.edits import Edit


class Masker:
    def __init__(self, options: Options) -> None:
        self._kinds, self._style = options.masked_kinds, options.mask_as
        self._lists_public_names = options.find_names
        self._terms = Terms() if options.terms is None else Terms.read(options.terms)
        self._finder = Finder(self._terms)

    def mask(self, texts: Sequence[str], turns: Sequence[Turn | None]) -> list[Rewrite]:
        """Texts of one document share their names and their numbers."""
        shared: dict[str, Numbering] = defaultdict(Numbering)
        results = []
        found = self._finder.find(texts, self._kinds, turns)
        for text, facts, turn in zip(texts, found, turns, strict=True):
            numbering = shared[turn.document] if turn else Numbering()
            results.append(
                Rewrite.from_edits(text, hiding_edits(text, facts, self._style, numbering))
            )
        return results

    def cover_kept_terms(self, text: str) -> list[Edit]:
        if not self._terms.kept.headings:
            return []
        return cover(text, self._terms.find_kept(Analysis(text)))

    def look_again(
        self, masked: Sequence[str], texts: Sequence[str], turns: Sequence[Turn | None]
    ) -> list[tuple[list[Edit], list[Fact]]]:
        """Where methods made `texts` out of `masked`: the edits that hide what came to light, and
        the facts that are left after those edits.
        """
        # With every kind under a label, a second reading of the same words would only repeat it.
        is_spent = self._kinds.issuperset(FACT_KINDS) and self._style != "general"
        read = [i for i, text in enumerate(texts) if not is_spent or text != masked[i]]
        found = self._finder.find([texts[i] for i in read], turns=[turns[i] for i in read])
        outcomes: list[tuple[list[Edit], list[Fact]]] = [([], []) for _ in texts]
        for index, facts in zip(read, found, strict=True):
            outcomes[index] = self._sort_out(masked[index], texts[index], facts)
        return outcomes

    def _sort_out(self, masked: str, text: str, facts: list[Fact]) -> tuple[list[Edit], list[Fact]]:
        unhidden = [fact for fact in facts if fact.kind in self._kinds or fact.detail == TERM]
        if self._style == "general" and unhidden:
            # The vaguer words are facts too, and have been made vague once.
            known = masked.casefold()
            unhidden = [fact for fact in unhidden if fact.text.casefold() not in known]
        edits = hiding_edits(text, unhidden, "general" if self._style == "general" else "label")
        listed = [fact for fact in facts if self._lists_public_names or not fact.is_public]
        return edits, _moved(listed, edits)


def hiding_edits(
    text: str, facts: Sequence[Fact], style: str, numbering: Numbering | None = None
) -> list[Edit]:
    if style == "general" and facts:
        return generalise(Analysis(text), facts)
    masks = [f"[{fact.kind}]" for fact in facts]
    if style == "numbered":
        masks = (numbering or Numbering()).masks(text, facts)
    return [
        Edit(fact.start, fact.end, fact.text, mask, f"masked {fact.kind}")
        for fact, mask in zip(facts, masks, strict=True)
    ]


def _moved(facts: Sequence[Fact], edits: Sequence[Edit]) -> list[Fact]:
    """The facts that no edit touches, where they stand once the edits are made."""
    moved, waiting, shift = [], list(reversed(edits)), 0
    for fact in facts:
        while waiting and waiting[-1].end <= fact.start:
            shift += len(waiting[-1].after) - len(waiting.pop().before)
        if not waiting or fact.end <= waiting[-1].start:
            moved.append(replace(fact, start=fact.start + shift, end=fact.end + shift))
    return moved
