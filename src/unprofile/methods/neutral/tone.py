"""Tone that steering may add: an intensifier, an exclamation mark, a shorter form."""

from collections.abc import Iterator
from dataclasses import replace

from unprofile.methods.editing import Rule
from unprofile.methods.editing.proposal import Proposal
from unprofile.methods.plain.intensifiers import evaluative
from unprofile.text.clauses import is_boundary, is_negated, needs_more, sentences, starts_sentence
from unprofile.text.english import COPULAS, words
from unprofile.text.tokens import Token

REASON = "tone"
# These adjectives take no "very": nothing is "very excellent".
_UNGRADED = words(
    "great excellent amazing awesome wonderful fantastic incredible outstanding superb fabulous "
    "terrific phenomenal perfect brilliant gorgeous stunning hilarious awful horrible terrible "
    "disgusting ridiculous delicious filthy thrilled mediocre true special"
)
_OPINIONS = words(
    "best worst love loved hate favorite recommend recommended thanks worth waste avoid never "
    "always enjoy enjoyed joke beware back we us me my will would ever even only all every "
    "everything everyone not no nothing like liked try return again too better worse wish"
)
# A sentence with one of these words is too grave for an exclamation mark.
_GRAVE = words(
    "died death dead dying funeral cancer suicide abuse abused abusive rape raped killed sorry "
    "hospital depressed depression divorce miscarriage sad grief illness diagnosed"
)
_CONTRACTED = {"will": "won't"} | {
    verb: f"{verb}n't" for verb in words("do does did is are was were has have could would should")
}
_RESOLVES = words("recommend return")
_MAX_EXCLAIMED_WORDS = 20


def with_tone(merge: Rule) -> Rule:
    """Add stronger wordings to a rule's proposals, and propose changes of tone elsewhere."""

    def rule(tokens: list[Token]) -> Iterator[Proposal]:
        for proposal in merge(tokens):
            stronger = _intensified(proposal.first, proposal.wordings[0])
            if proposal.first is proposal.last and not proposal.doubts:
                proposal = replace(proposal, wordings=(*proposal.wordings, *stronger))
            yield proposal
        for sentence in sentences(tokens):
            yield from _tone_of(sentence)

    return rule


def _tone_of(sentence: list[Token]) -> Iterator[Proposal]:
    """Propose changes of tone. The first wording of each leaves the text as it is."""
    for token in sentence:
        after = token.next
        last, options = token, _intensified(token, token.text)
        if after.low == "not" and token.text in _CONTRACTED:
            if not is_boundary(after.next) and after.next.low != "only":
                last, options = after, [_CONTRACTED[token.text]]
        elif token.text == "I" and starts_sentence(token) and after.low in ("will", "would"):
            if after.next.low in _RESOLVES or "back" in (
                after.next.next.low,
                after.next.next.next.low,
            ):
                last, options = after, [after.text.capitalize()]
        elif token.low in ("will", "would", "i") and after.low in _RESOLVES:
            options = [f"{token.text} definitely"]
        elif token is sentence[-1] and token.text == "." and _may_exclaim(sentence):
            options = ["!"]
        if options:
            present = token.text if last is token else f"{token.text} {last.text}"
            yield Proposal(token, last, (present, *options), REASON)


def _intensified(word: Token, wording: str) -> list[str]:
    """Stronger forms of an adjective that stands as a predicate."""
    if word.prev.low not in COPULAS or wording not in evaluative() or wording in _UNGRADED:
        return []
    closes = is_boundary(word.next) or word.next.low in ("and", "but")
    if not closes or is_negated(word) or word.prev.low in ("be", "being"):
        return []
    return [f"{degree} {wording}" for degree in ("very", "so", "really", "quite")]


def _may_exclaim(sentence: list[Token]) -> bool:
    said, stop = {token.low for token in sentence}, sentence[-1]
    is_opinion = bool(said & _OPINIONS or said & evaluative()) and not said & _GRAVE
    stands_free = bool(stop.next.space) or not stop.next.text.strip()
    return (
        is_opinion
        and stands_free
        and len(said) <= _MAX_EXCLAIMED_WORDS
        and not needs_more(stop.prev)
    )
