"""Generalise what an author says of themself, where a truer, vaguer word exists."""

import re
from collections.abc import Iterator
from itertools import pairwise

from unprofile.methods.editing.proposal import Proposal, propose
from unprofile.text.clauses import is_boundary, rest_of_clause, rest_of_sentence
from unprofile.text.english import PREPOSITIONS, usual_class, verb_tags, words
from unprofile.text.people import is_person, owner_of, turns_on_gender
from unprofile.text.tokens import Kind, Token, stretch

REASON = "self-description"
# "Woman" and "man" are not here: "as a person, I disagree" says nothing that anyone meant.
_ROLES = {
    **dict.fromkeys(words("mother father mom dad mommy daddy mama"), "parent"),
    **dict.fromkeys(words("grandmother grandfather grandma grandpa granny"), "grandparent"),
    **dict.fromkeys(words("wife husband"), "spouse"),
    **dict.fromkeys(words("girlfriend boyfriend"), "partner"),
    **dict.fromkeys(words("housewife househusband"), "homemaker"),
    **dict.fromkeys(words("sister brother"), "sibling"),
    **dict.fromkeys(words("waitress waiter"), "server"),
    **dict.fromkeys(words("businesswoman businessman"), "businessperson"),
}
_AGE_TAG = re.compile(r"[1-9]\d[/,]?(?:[fm]|nb|(?:fe)?male)|(?:[fm]|(?:fe)?male)[/,]?\d\d")
_FIRST_PERSON = ("i", "me", "my")


def generalise(tokens: list[Token]) -> Iterator[Proposal]:
    for token in tokens:
        if token.low in _ROLES:
            if _describes_author(token) and not turns_on_gender(token):
                yield propose(token, _ROLES[token.low], REASON)
        elif token.low in ("(", "["):
            if closer := _end_of_age_tag(token):
                yield Proposal(token, closer, ("",), REASON)
        elif token.prev.low in _FIRST_PERSON and _AGE_TAG.fullmatch(token.low):
            yield propose(token, "", REASON)


def _describes_author(role: Token) -> bool:
    """As in "I am a single dad" and "as a mother of two, I ..."."""
    article = owner_of(role, reach=5)
    if article.low not in ("a", "an") or usual_class(role.next.low) == "NOUN":
        return False
    lead = article.prev
    if lead.low in ("just", "also", "now", "still", "only"):
        lead = lead.prev
    if lead.low == "am" or (lead.low, lead.prev.low) == ("was", "i"):
        return True
    earlier = rest_of_clause(lead, backwards=True, limit=5)
    if lead.low == "and" and ("am", "i") in pairwise(earlier):
        # "I am 27 and a mother", but not "I am meeting a friend and a sister".
        described = earlier[: earlier.index("am")]
        return not any(word in PREPOSITIONS or "VBG" in verb_tags(word) for word in described)
    if lead.low not in ("as", "being"):
        return False
    opens = is_boundary(lead.prev) or lead.prev.low in words("and but so speaking because that")
    people = (
        t.low for t in rest_of_sentence(role, limit=12) if t.low in words("i my me he she you they")
    )
    return next(people, "") in ((*_FIRST_PERSON, "") if opens else ("i",))


def _end_of_age_tag(opener: Token) -> Token | None:
    """As in "I (27F)" and "my partner [30 M]". After a thing, (27F) is a temperature or a seat."""
    closer, owner = opener.next, opener.prev
    for _ in range(4):
        closer = closer.next
        if closer.low in (")", "]"):
            inside = "".join(token.low for token in stretch(opener.next, closer.prev))
            is_own = owner.low in _FIRST_PERSON and re.fullmatch(r"\d\d|[fm]", inside)
            is_tagged = is_person(owner) or owner.kind is Kind.BREAK
            return closer if is_own or (is_tagged and _AGE_TAG.fullmatch(inside)) else None
    return None
