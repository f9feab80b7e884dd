"""Tone that steering may add: an intensifier, an exclamation mark, a shorter form."""

from collections.abc import Iterator, Sequence

from unprofile.methods.neutral.reframing import ALWAYS_PARTICULAR
from unprofile.methods.neutral.sites import Site, unquoted
from unprofile.text import english
from unprofile.text.edits import Edit
from unprofile.text.english import is_boundary, words
from unprofile.text.tokens import Draft, Kind, Token

REASON = "tone"
_GRADABLE = words(
    "good nice bad poor rude friendly helpful happy clean fresh slow cute disappointed bland dirty "
    "disappointing reasonable expensive small large tasty cool fun funny sad tired excited angry "
    "annoying boring interesting comfortable busy quick fast easy polite pleasant strange sweet "
    "professional attentive knowledgeable impressed impressive unprofessional dry cheap greasy"
)
_OPINIONS = _GRADABLE | words(
    "great excellent wonderful fantastic amazing outstanding delicious terrible horrible awful "
    "disgusting beautiful perfect best worst love loved hate favorite recommend recommended thanks "
    "ridiculous worth waste avoid never always enjoy enjoyed lovely overpriced joke beware back "
    "we us me my will would ever even only hour hours minutes all every everything everyone "
    "not no nothing like liked try return again too better worse wish okay average mediocre"
)
# Nobody exclaims about these.
_GRAVE = words(
    "died death dead dying funeral cancer suicide abuse abused abusive rape raped killed sorry "
    "hospital depressed depression divorce miscarriage"
)
_CONTRACTED = {"will": "won't"} | {
    verb: f"{verb}n't" for verb in words("do does did is are was were has have could would should")
}
_RESOLVES = words("recommend return")
_MAX_EXCLAIMED_WORDS = 20


def intensified(word: Token, wording: str) -> list[str]:
    """Stronger forms of an adjective that stands as a predicate."""
    if wording not in _GRADABLE or word.prev.low not in english.COPULAS - {"be", "being"}:
        return []
    closes = is_boundary(word.next) or word.next.low in ("and", "but")
    if not closes or english.is_negated(word):
        return []
    return [f"{degree} {wording}" for degree in ("very", "so", "really", "quite")]


def _can_be_clipped(token: Token) -> bool:
    """As in "(I) will not return" and "(The) service was slow"."""
    after = token.next
    if token.text == "The":
        return after.low in ALWAYS_PARTICULAR - {"place"} and after.next.low in english.COPULAS
    is_resolve = after.low in ("will", "would") and after.next.low in _RESOLVES | {"not", "be"}
    return token.text == "I" and english.starts_sentence(token) and is_resolve


def tone_choices(text: str, sites: Sequence[Site]) -> Iterator[list[Edit]]:
    """Alternatives for the places that no site covers; the first of each changes nothing."""
    taken = {index for site in sites for index in range(site.first.start, site.reach)}
    sentence: set[str] = set()
    for token in unquoted(Draft(text)):
        options, last = intensified(token, token.text), token
        if (
            token.next.low == "not"
            and token.text in _CONTRACTED
            and not is_boundary(token.next.next)
        ):
            options, last = [_CONTRACTED[token.text]], token.next
        elif _can_be_clipped(token):
            options, last = [token.next.text.capitalize()], token.next
        elif token.low in ("will", "would", "i") and token.next.low in _RESOLVES:
            options = [f"{token.text} definitely"]
        if english.ends_sentence(token) or token.kind is Kind.BREAK:
            is_opinion = sentence & _OPINIONS and not sentence & _GRAVE
            closes = token.text == "." and (token.next.space or token.next.kind is Kind.BREAK)
            closes = closes and token.prev.low not in english.CONJUNCTIONS
            if closes and is_opinion and len(sentence) <= _MAX_EXCLAIMED_WORDS:
                options = ["!"]
            sentence = set()
        else:
            sentence.add(token.low)
        if options and taken.isdisjoint((token.start, last.start)):
            start, end = token.start, last.start + len(last.text)
            present = text[start:end]
            yield [Edit(start, end, present, option, REASON) for option in (present, *options)]
