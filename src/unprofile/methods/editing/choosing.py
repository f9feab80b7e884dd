"""The one place that accepts or refuses what rules propose. When in doubt, it refuses."""

from collections.abc import Callable, Sequence
from itertools import count, islice

from unprofile.methods.checks.statement import MID_SENTENCE
from unprofile.methods.checks.surface import edit_faults
from unprofile.methods.editing.doubts import neighbours
from unprofile.methods.editing.proposal import Proposal, spelt
from unprofile.models.masked_lm import MaskedLM
from unprofile.text.clauses import closes_sentence
from unprofile.text.doc import Doc

#: A function that chooses which of a text's sound proposals to make, and puts the chosen wording of
#: each first.
Pick = Callable[[Doc, list[Proposal]], list[Proposal]]


class Chooser:
    def __init__(self, model: MaskedLM | None, trusts_rules: bool = False) -> None:
        """With `trusts_rules`, first wordings win unasked, so that `fit` is quick."""
        self._model, self._trusts_rules = model, trusts_rules

    def choose(self, offers: Sequence[list[Proposal]], is_checked: bool) -> list[list[Proposal]]:
        """Each text's proposals that are sound, with their unsound wordings removed."""
        proposals = [proposal for offer in offers for proposal in offer]
        for proposal in proposals:
            touches_fixed = any(token.fixed for token in proposal.tokens)
            if touches_fixed or (is_checked and proposal.wordings and not _keeps_meaning(proposal)):
                proposal.wordings = ()
        for depth in count():
            doubted = [p for p in proposals if p.wordings and len(p.doubts) > depth]
            if self._trusts_rules or not doubted:
                break
            self._settle(doubted, depth)
        return [_compatible(offer) if offer else offer for offer in offers]

    def _settle(self, proposals: list[Proposal], depth: int) -> None:
        if self._model is None:
            for proposal in proposals:
                proposal.wordings = proposal.doubts[depth].without_model(proposal)
            return
        asked = [proposal.doubts[depth].questions(proposal) for proposal in proposals]
        questions = [question for each in asked for question in each]
        answers = iter(self._model.scores([q[0] for q in questions], [q[1] for q in questions]))
        for proposal, each in zip(proposals, asked, strict=True):
            own = list(islice(answers, len(each)))
            proposal.wordings = proposal.doubts[depth].settle(proposal, own)


def _keeps_meaning(proposal: Proposal) -> bool:
    """Whether the words around the edit pass the checks on meaning."""
    before = proposal.first.prev
    left = "" if closes_sentence(before) else f"{MID_SENTENCE} {before.text}"
    right = spelt(neighbours(proposal.last, count=3))
    source, candidate = (
        f"{left} {wording}{right}".strip() for wording in (proposal.present, proposal.wordings[0])
    )
    return edit_faults(source, candidate) <= set(proposal.waives)


def _compatible(proposals: list[Proposal]) -> list[Proposal]:
    """Keep the proposals that were not refused, overlap no earlier one, and have a whole group."""
    taken: set[int] = set()
    kept, broken = [], set()
    for proposal in proposals:
        places = set(map(id, proposal.tokens))
        if proposal.wordings and taken.isdisjoint(places):
            taken |= places
            kept.append(proposal)
        elif proposal.group:
            broken.add(proposal.group)
    return [proposal for proposal in kept if proposal.group not in broken]
