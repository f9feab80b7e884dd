"""The questions that rules put to the masked language model, and how each answer is read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from unprofile.methods.editing.proposal import Answer, Proposal, Question, Wordings, spelt
from unprofile.models.masked_lm import Gap
from unprofile.text.english import frequencies
from unprofile.text.tokens import Token

#: Tokens shown on each side of a gap. More would cost time, and seldom changes an answer.
WINDOW = 10
IMPOSSIBLE = -30.0


def neighbours(token: Token, backwards: bool = False, count: int = WINDOW) -> list[Token]:
    """The tokens before or after one, in the text's order."""
    found: list[Token] = []
    while len(found) < count and (token := token.prev if backwards else token.next).text:
        found.append(token)
    return found[::-1] if backwards else found


def gap_at(proposal: Proposal) -> Gap:
    left = spelt(neighbours(proposal.first, backwards=True)) + proposal.first.space
    return Gap(left.lstrip(), spelt(neighbours(proposal.last)))


def score_of(answer: Answer, word: str) -> float:
    return IMPOSSIBLE if (score := answer[word]) is None else score


@dataclass(frozen=True)
class Form:
    """At most one wording is right. They differ in one word or mark: "he is" or "he has"."""

    #: How much likelier than the next wording the best must be, as a natural logarithm.
    lead: float = 2.0
    #: The least log probability that it may have.
    floor: float = -5.0
    #: What to write when the model is unsure or absent, if anything is safe.
    otherwise: Wordings = ()

    def questions(self, proposal: Proposal) -> list[Question]:
        before, words, after = self._parts(proposal)
        left, right = gap_at(proposal)
        if words[0][0].isalnum():
            left = " ".join([left.rstrip(), *before, ""]).lstrip()
        elif right[:1].isalnum():
            right = f" {right}"
        return [(Gap(left, "".join(f" {word}" for word in after) + right), words)]

    def settle(self, proposal: Proposal, answers: Sequence[Answer]) -> Wordings:
        scores = [score_of(answers[0], word) for word in self._parts(proposal)[1]]
        best, second, *_ = sorted([*scores, IMPOSSIBLE], reverse=True)
        if best >= self.floor and best - second >= self.lead:
            return (proposal.wordings[scores.index(best)],)
        return self.otherwise

    def without_model(self, proposal: Proposal) -> Wordings:
        return self.otherwise

    @staticmethod
    def _parts(proposal: Proposal) -> tuple[list[str], list[str], list[str]]:
        """The shared words before the gap, each wording's word in it, and the shared ones after."""
        split = [wording.split() for wording in proposal.wordings]
        differs = [len(set(column)) > 1 for column in zip(*split, strict=True)]
        place = differs.index(True) if any(differs) else len(differs) - 1
        return split[0][:place], [words[place] for words in split], split[0][place + 1 :]


@dataclass(frozen=True)
class SameSense:
    """The wordings are synonyms of one sense of the author's word, which has others.

    A context that calls for the author's word in particular, as an idiom or another sense does,
    lifts that word far more above its everyday frequency than it lifts the synonym.
    """

    #: How much less the context may favour the synonym than the original, as a natural logarithm.
    margin: float = 3.0
    floor: float = -6.5

    def questions(self, proposal: Proposal) -> list[Question]:
        left, right = gap_at(proposal)
        if proposal.first.prev.low in ("a", "an"):
            # "A" or "an" would rule out words by their first sound, so "this" takes its place.
            left = left.rstrip()[: -len(proposal.first.prev.text)] + "this "
        words = [_cased(proposal, word) for word in (proposal.present, *proposal.wordings)]
        return [(Gap(left, right), words)]

    def settle(self, proposal: Proposal, answers: Sequence[Answer]) -> Wordings:
        def lift(word: str) -> float:
            usual = math.log(frequencies().get(word.lower(), 1e-6))
            return score_of(answers[0], _cased(proposal, word)) - usual

        def fits(word: str) -> bool:
            is_likely = score_of(answers[0], _cased(proposal, word)) >= self.floor
            return is_likely and lift(word) >= lift(proposal.present) - self.margin

        return tuple(filter(fits, proposal.wordings)) if fits(proposal.wordings[0]) else ()

    def without_model(self, proposal: Proposal) -> Wordings:
        return ()


@dataclass(frozen=True)
class Later:
    """The edit is safe only if a model is there to settle what follows from it."""

    #: What to write if there is no model.
    otherwise: Wordings

    def questions(self, proposal: Proposal) -> list[Question]:
        return []

    def settle(self, proposal: Proposal, answers: Sequence[Answer]) -> Wordings:
        return proposal.wordings

    def without_model(self, proposal: Proposal) -> Wordings:
        return self.otherwise


def _cased(proposal: Proposal, word: str) -> str:
    return word.capitalize() if proposal.first.text[0].isupper() else word.lower()
