"""Words that only state a fact, and can go without harm to the rest."""

from collections.abc import Iterator

from unprofile.facts.senses import SENSES, is_partner
from unprofile.hiding.phrases import (
    describes_a_noun,
    hide,
    is_degree,
    is_determiner,
    kind_of,
    needs_label,
    opening_of,
    sense_at,
)
from unprofile.methods.editing.proposal import Proposal
from unprofile.text.clauses import (
    closes_sentence,
    is_boundary,
    is_finite_verb,
    rest_of_sentence,
    skip_adverbs,
    starts_sentence,
)
from unprofile.text.english import verb_tags, words
from unprofile.text.people import KIN, PRONOUNS
from unprofile.text.tokens import Kind, Token

_BETWEEN = words(", and a an / & both in my")
_SUBJECTS = words("i i'm im i've ive i'd i'll my we we're we've our the")
# These words depend on an earlier clause, which must then stay: "I'm gay and my family don't know".
_LEANS_BACK = words("know knows knew too also either older younger which")
_REFERS_BACK = words("it it's that that's this so which but too also and not no")
_CLOSER_OF = {"(": ")", "[": "]"}
_WORKER = SENSES["job/title"]
_NEEDED = (SENSES["job/idle"], SENSES["health/harmful"])
# These pairs of kinds form one name with "of": "the University of Idaho", "May of 1970".
_NAMED_WITH_OF = (("organisation", "place"), ("date", "date"))
_PROMOTED = words("promoted promotion demoted")
_MAX_RUN = 12


def leave_out_clauses(tokens: list[Token]) -> Iterator[Proposal]:
    for token in tokens:
        if token.low in _CLOSER_OF and (closer := tag_closer(token)):
            yield hide(token, closer, "")
        elif token.must_go and (proposal := _clause(token)):
            yield proposal


def tag_closer(opener: Token) -> Token | None:
    """The end of brackets that hold nothing but facts, as in "I (25F)" and "we (both 36)"."""
    last = opener.next
    for _ in range(_MAX_RUN):
        if not ((last.must_go and last.kind is not Kind.VERBATIM) or last.low in _BETWEEN):
            break
        last = last.next
    return last if last.low == _CLOSER_OF[opener.low] and last.prev.must_go else None


def _is_bare_trait(token: Token) -> bool:
    sense = sense_at(token)
    is_trait = kind_of(token) in ("age", "name") or (sense is not None and sense.is_bare_trait)
    return is_trait and not needs_label(token)


def _clause(first: Token) -> Proposal | None:
    """Leave out a clause that only states a fact: "I'm 34 and", "As a woman," or "25F here,"."""
    if not (_is_bare_trait(first) or first.next.low == "here" or sense_at(first) == _WORKER):
        return None
    last = token = first
    for _ in range(_MAX_RUN):
        token = token.next
        if _is_bare_trait(token) or (token is last.next and sense_at(token) == _WORKER):
            last = token
        elif token.low not in _BETWEEN:
            break
    opening, is_statement = _opening(first)
    if last.next.low == "here" and not is_statement and is_boundary((opening or first).prev):
        opening, last, is_statement = opening or first, last.next, True
    if opening is None:
        return None
    after = last.next
    if closes_sentence(after) and is_statement:
        return _whole_or_last(opening, last)
    rest = after.next if after.low == "," else after
    rest = rest.next if rest.low == "and" else rest
    if not (is_boundary(opening.prev) or opening.prev.low in words("so but and well mean")):
        return None
    is_aside = opening.low in ("as", "speaking") or last.low == "here"
    if is_aside and after.low == "," and starts_sentence(opening):
        return hide(opening, after, "")
    if is_statement and not _LEANS_BACK.isdisjoint(t.low for t in rest_of_sentence(rest, limit=10)):
        return None
    if rest.low in _SUBJECTS and (rest is not after or not is_statement):
        return hide(opening, rest.prev, "")
    verb = skip_adverbs(rest)
    if rest.prev.low == "and" and opening.low[0] == "i" and verb_tags(verb.low) & {"VB", "VBD"}:
        is_shared = "VBN" in verb_tags(verb.low) or not is_finite_verb(verb)
        return None if is_shared else hide(opening, rest.prev, opening.text[0])
    return None


def _opening(fact: Token) -> tuple[Token | None, bool]:
    """Find where "I am a" or "speaking as a" starts before a fact, and whether it is "I am"."""
    word = fact.prev if fact.prev.low in ("a", "an") else fact
    word = word.prev.prev if word.prev.low in ("currently", "now", "also") else word.prev
    if word.low in ("i'm", "im"):
        return word, True
    if word.low in ("am", "'m") and word.prev.low == "i":
        return word.prev, True
    if (word.prev.prev.low, word.prev.low, word.low) == ("my", "name", "is"):
        return word.prev.prev, True
    if word.low in ("as", "being"):
        return (word.prev if word.prev.low == "speaking" else word), False
    return None, False


def _whole_or_last(opening: Token, last: Token) -> Proposal | None:
    stop, link = last.next, opening.prev
    if link.low == "and" and not starts_sentence(link):
        return hide(link.prev if link.prev.low == "," else link, last, "")
    following = stop.next
    if starts_sentence(opening) and stop.low in (".", "!") and following.kind is Kind.WORD:
        return None if following.low in _REFERS_BACK else hide(opening, stop, "")
    return None


def leave_out_words(tokens: list[Token]) -> Iterator[Proposal]:
    """Leave out a fact that a phrase can spare: "a gay man", "promoted to manager"."""
    for token in tokens:
        before, sense = token.prev, sense_at(token)
        is_promotion = before.low == "to" and before.prev.low in _PROMOTED
        if not token.must_go or (needs_label(token) and not is_promotion):
            continue
        is_part = before.low == "of" and (kind_of(before.prev), kind_of(token)) in _NAMED_WITH_OF
        is_act = sense and sense.verb and not is_determiner(before)
        if kind_of(token) in ("age", "gender") and _is_tag(token):
            yield hide(token, token, "")
        elif is_part or is_promotion:
            yield hide(before, token, "")
        elif _can_go(token) and not is_act:
            # Both adjectives go in "gay and lesbian friends", and so does a "very" before them.
            is_paired = token.next.low == "and" and sense and sense.adjective
            last = token.next.next if is_paired and _can_go(token.next.next) else token
            if last.must_go and describes_a_noun(last):
                yield hide(before if is_degree(before) else token, last, "")


def _is_tag(token: Token) -> bool:
    """Whether it is the sex in a tag such as "I'm 25F", or either part in "I 25F met"."""
    pair = (token.prev, token) if not token.space and token.prev.must_go else (token, token.next)
    if {*map(kind_of, pair)} != {"age", "gender"} or pair[1].space:
        return False
    return (
        kind_of(token) == "gender"
        or pair[0].prev.low in ("i", "me", "my")
        or bool(pair[0].prev.fact)
    )


def _can_go(token: Token) -> bool:
    """Whether the phrase is still true without it. "Only" and "ex" would make it false."""
    fact, sense = token.fact, sense_at(token)
    if fact is None or fact.kind == "name" or is_partner(fact) or (sense and sense.one in KIN):
        return False
    if token.low in PRONOUNS:
        return False
    is_singled_out = opening_of(token).low in ("first", "last") or token.prev.low == "only"
    is_worded = sense is not None or fact.kind in ("age", "date", "gender", "identity", "family")
    return is_worded and not is_singled_out and sense not in _NEEDED
