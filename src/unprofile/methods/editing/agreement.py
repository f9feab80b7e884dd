"""Verbs that agree, once "he" or "she" has become "they", or "we" has become "I"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from unprofile.methods.editing.doubts import neighbours, score_of
from unprofile.methods.editing.proposal import Answer, Proposal, Question, Wordings, propose, spelt
from unprofile.models.masked_lm import Gap
from unprofile.text.clauses import is_boundary, is_finite_verb, rest_of_sentence, skip_adverbs
from unprofile.text.english import (
    MID_ADVERBS,
    QUESTION_WORDS,
    lemmas,
    usual_class,
    verb_tags,
    words,
)
from unprofile.text.tokens import Token

_PLURAL = {"is": "are", "was": "were", "has": "have", "does": "do"}
_PLURAL |= {one + no: many + no for one, many in _PLURAL.items() for no in ("n't", "nt")}
_FIRST_PERSON = {"are": "am", "were": "was"}
_ASIDES = MID_ADVERBS | words(
    ", no longer of course kind sort pretty much either neither both in fact at least for one "
    "himself herself themselves more or less all but so very most never"
)
_JOINS = words("and but or nor yet then , - so")
_NEW_SUBJECTS = words("i you he she we they")
_NEW_CLAUSES = _NEW_SUBJECTS | QUESTION_WORDS | words("that because if since while")


def verbs_to_change(subject: Token, wording: str) -> list[tuple[Token, str]]:
    """The verbs that surely belong to a pronoun, with the forms that its new wording needs."""
    if wording == "they" and subject.low in ("he", "she"):
        verb = own_verb(subject)
        return [(verb, form)] if verb and (form := plural_of(verb)) else []
    if wording == "I" and subject.low == "we":
        verb = skip_adverbs(subject.next)
        return [(verb, _FIRST_PERSON[verb.low])] if verb.low in _FIRST_PERSON else []
    return []


def plural_of(verb: Token) -> str | None:
    if verb.low in _PLURAL:
        return _PLURAL[verb.low]
    return lemmas(verb.low)["VERB"][0] if "VBZ" in verb_tags(verb.low) else None


def own_verb(subject: Token) -> Token | None:
    """Find the subject's own verb, as in "she no longer drives" and "is she"."""
    before = subject.prev.prev if subject.prev.low == "not" else subject.prev
    verb = subject.next
    for _ in range(6):
        if verb.low not in _ASIDES and usual_class(verb.low) != "ADV":
            break
        verb = verb.next
    is_finite = is_finite_verb(verb) or verb.low in _PLURAL
    is_finite = is_finite or bool(verb_tags(verb.low) & {"VBZ", "VBD"})
    if before.low in _PLURAL:
        asks = is_boundary(before.prev) or before.prev.low in QUESTION_WORDS | _JOINS
        if asks or not is_finite or before.low.startswith("does"):
            return before
    return verb if is_finite else None


def doubtful_verbs(subject: Token) -> list[Token]:
    return [verb for verb, is_sure in _joined_verbs(subject) if not is_sure]


def _joined_verbs(subject: Token) -> Iterator[tuple[Token, bool]]:
    """Later words that may be its verbs too, and whether each surely is.

    It is in doubt where it may be a noun ("likes tea and films"), or another subject has come in.
    """
    own = own_verb(subject)
    is_only_subject = own is not None
    for token in rest_of_sentence(subject):
        is_joined = token.prev.low in _JOINS or skip_adverbs(token.prev, True).low in _JOINS
        if token.low in _NEW_SUBJECTS and is_joined:
            return
        if token is own:
            continue
        if plural_of(token) and (is_joined or own is None):
            yield token, is_only_subject and is_finite_verb(token) and token.prev.low != "so"
            own = own or token
        elif (
            token.low in _NEW_CLAUSES
            or (plural_of(token) and is_finite_verb(token))
            or ("VBD" in verb_tags(token.low) and not is_joined and token.prev is not own)
        ):
            is_only_subject = False


def later_verbs(tokens: list[Token]) -> Iterator[Proposal]:
    """Make the later verbs of a sentence agree, once its subject has become "they"."""
    for token in tokens:
        if token.low == "they" and (token.raw or "").lower().startswith(("he", "she")):
            for verb, is_sure in _joined_verbs(token):
                doubts = () if is_sure else (_SameSubject(token),)
                yield propose(verb, str(plural_of(verb)), token.reason, *doubts)


@dataclass(frozen=True)
class _SameSubject:
    """Asks if a word is this subject's verb, whose likelier form follows the subject's number."""

    subject: Token

    def questions(self, proposal: Proposal) -> list[Question]:
        tokens = neighbours(proposal.first, backwards=True, count=45)
        tokens = tokens[max(0, tokens.index(self.subject) - 4) :]
        plural = spelt(tokens)
        singular = "".join(t.space + self._as_it_was(t) for t in tokens)
        right, forms = spelt(neighbours(proposal.first)), [proposal.first.low, *proposal.wordings]
        return [(Gap(f"{left.lstrip()} ", right), forms) for left in (plural, singular)]

    def settle(self, proposal: Proposal, answers: Sequence[Answer]) -> Wordings:
        verb, plural = proposal.first, proposal.wordings[0]
        if any(None in answer.values() for answer in answers):
            return proposal.wordings if usual_class(verb.low) == "VERB" else ()
        now, then = (score_of(answer, plural) - score_of(answer, verb.low) for answer in answers)
        return proposal.wordings if now > 0 and now - then > 1.5 else ()

    def without_model(self, proposal: Proposal) -> Wordings:
        return ()

    def _as_it_was(self, token: Token) -> str:
        if token is self.subject:
            return "He" if token.text[0].isupper() else "he"
        singular = {many: one for one, many in _PLURAL.items()}
        if token.prev is self.subject and token.low in singular:
            return singular[token.low]
        return token.raw if token.raw and token.reason == self.subject.reason else token.text
