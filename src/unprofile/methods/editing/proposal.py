"""What a rule may ask for, and how it says that it is unsure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from unprofile.models.masked_lm import Gap
from unprofile.text.tokens import Token, stretch

Wordings = tuple[str, ...]
#: A gap, and the words to score in it.
Question = tuple[Gap, Sequence[str]]
#: Log probabilities; None for a word that the model spells in pieces.
Answer = dict[str, float | None]


class Doubt(Protocol):
    """A question for the language model. Each outcome lists the sound wordings, the best first."""

    def questions(self, proposal: "Proposal") -> list[Question]: ...

    def settle(self, proposal: "Proposal", answers: Sequence[Answer]) -> Wordings: ...

    def without_model(self, proposal: "Proposal") -> Wordings: ...


@dataclass(slots=True)
class Proposal:
    """The tokens from `first` to `last` may become one of `wordings`; "" deletes them."""

    first: Token
    last: Token
    wordings: Wordings
    reason: str
    doubts: tuple[Doubt, ...] = ()
    #: Proposals that share a group are all made, or none is.
    group: str = ""
    #: The checks on meaning that this edit may fail. Changing "we" to "I" waives "person".
    waives: tuple[str, ...] = ()
    #: It hides the facts among its tokens.
    hides: bool = False

    @property
    def tokens(self) -> list[Token]:
        return stretch(self.first, self.last)

    @property
    def present(self) -> str:
        return spelt(self.tokens).lstrip()


def propose(token: Token, wording: str, reason: str, *doubts: Doubt) -> Proposal:
    """One token may become one wording."""
    return Proposal(token, token, (wording,), reason, doubts)


def spelt(tokens: Sequence[Token]) -> str:
    return "".join(token.space + token.text for token in tokens)
