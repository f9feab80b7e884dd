"""Merge constructions that differ by dialect. This is for privacy: none of them is an error."""

from collections.abc import Iterator

from unprofile.methods.editing.doubts import Form
from unprofile.methods.editing.proposal import Proposal, propose
from unprofile.text.clauses import (
    closes_sentence,
    is_boundary,
    rest_of_clause,
    skip_adverbs,
    starts_clause,
)
from unprofile.text.english import (
    AUXILIARIES,
    MODALS,
    NUMBER_WORDS,
    inflections,
    is_noun,
    lemmas,
    usual_class,
    verb_tags,
    words,
)
from unprofile.text.tokens import Token

REASON = "grammar"
_BE = {"i": "am", "he": "is", "she": "is", "you": "are", "we": "are", "they": "are"}
_AGREEING = {
    **{(who, "was"): "were" for who in ("you", "we", "they")},
    **{(who, "is"): "are" for who in ("we", "they")},
    **{(who, "do"): "does" for who in ("he", "she", "it")},
}
_UNDER_NEGATION = {"nothing": "anything", "nobody": "anybody", "nowhere": "anywhere", "no": "any"}
_CONCORD_VERBS = words("got have know want need see get tell give seen done")
_PASTS_USED_AS_PARTICIPLES = words(
    "went took came gave knew wrote ran broke spoke chose threw drove ate wore stole drank rode"
)
_DURATIONS = words("years months weeks days hours")
_CLAUSE_WORDS = 8
# The model must be sure, since no verb is missing in "you guys" or "me and you going".
_LACKS_A_VERB = Form(floor=-1)


def merge(tokens: list[Token]) -> Iterator[Proposal]:
    for token in tokens:
        low, verb = token.low, token.next
        if (low in _BE or low == "it") and _is_subject(token):
            if agreeing := _AGREEING.get((low, verb.low)):
                yield propose(verb, agreeing, REASON)
            elif low in _BE and (word := _predicate_without_verb(token)):
                is_sure = word.low in ("going", "about") or (
                    low != "you" and word.low[-3:] == "ing"
                )
                doubts = () if is_sure else (_LACKS_A_VERB,)
                yield Proposal(token, token, (f"{token.text} {_BE[low]}",), REASON, doubts)
        elif low in _UNDER_NEGATION and token.prev.low in _CONCORD_VERBS:
            # "Do not know nothing" is a double negative, but "cannot say no" means what it says.
            doubled = skip_adverbs(token.prev.prev, backwards=True)
            if doubled.low == "not" and doubled.prev.low in words("do does did have has"):
                if low != "no" or usual_class(verb.low) == "NOUN":
                    yield propose(token, _UNDER_NEGATION[low], REASON)
        elif low == "since" and _opens_a_duration(token):
            yield propose(token, "for", REASON)
        elif low in _PASTS_USED_AS_PARTICIPLES and _follows_perfect(token):
            yield propose(token, inflections(lemmas(low)["VERB"][0], "VERB")["VBN"][0], REASON)


def _opens_a_duration(since: Token) -> bool:
    """Whether "since" should be "for", as in "I have lived here since 5 years".

    After "am living", "for" would tell of a plan.
    """
    count, unit = since.next, since.next.next
    is_counted = count.low.isdigit() or count.low in NUMBER_WORDS or count.low == "many"
    if not is_counted or unit.low not in _DURATIONS or not is_boundary(unit.next):
        return False
    word = since.prev
    for _ in range(_CLAUSE_WORDS):
        if is_boundary(word):
            break
        if word.low == "been":
            return True
        word = word.prev
    return False


def _follows_perfect(verb: Token) -> bool:
    """Whether a participle is due, as in "should have went" but not "all I have went there"."""
    before = verb.prev
    if before.low in ("not", "never"):
        return before.prev.low in ("have", "has", "had")
    return before.low == "have" and before.prev.low in MODALS and not is_noun(verb.low)


def _is_subject(token: Token) -> bool:
    before = token.prev
    if before.low in ("and", "or", "as", "that", "then") or token.next.fixed:
        return False
    return starts_clause(token) and (closes_sentence(before) or not is_boundary(before))


def _predicate_without_verb(subject: Token) -> Token | None:
    """Find a predicate that lacks its verb, as in "they going" and "she so tired"."""
    if AUXILIARIES.intersection(rest_of_clause(subject)[:3]):
        return None
    word = subject.next.next if subject.next.low in ("so", "too", "not") else subject.next
    word = skip_adverbs(word)
    if word.low in ("fucking", "freaking", "flipping"):
        return None
    if verb_tags(word.low) == {"VBG"} or (word.low, word.next.low) == ("about", "to"):
        return word
    ends = is_boundary(word.next) or word.next.low in words("as at and but for with to")
    return word if usual_class(word.low) == "ADJ" and not verb_tags(word.low) and ends else None
