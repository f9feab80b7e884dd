"""Say each fact in true but vaguer words. What no rule here words gets a label."""

import re
from collections.abc import Iterator

from unprofile.facts.senses import PARTNER, SENSES, VaguerWords, field_of, is_partner
from unprofile.hiding.forms import as_noun, as_verb, in_its_place
from unprofile.hiding.phrases import (
    describes_a_noun,
    hide,
    is_argument,
    is_be,
    is_determiner,
    is_get,
    kind_of,
    needs_label,
    opening_of,
    sense_at,
    verb_before,
)
from unprofile.hiding.times import vaguer_age, vaguer_date
from unprofile.methods.editing.proposal import Proposal
from unprofile.text import english
from unprofile.text.clauses import is_negated, skip_adverbs, starts_clause, starts_sentence
from unprofile.text.english import inflect, verb_tags, words
from unprofile.text.people import KIN, may_be_people, noun_of
from unprofile.text.tokens import Token

# Vaguer words would make these false: "the only nurse" is not the only healthcare worker.
_SINGLES_OUT = words("only sole first second third last youngest oldest eldest best worst")
_LINKS = words("and or & /")
_MAX_LISTED = 6
_SURE_PLACE = 0.6
_MARRIED = words("husband wife hubby wifey")


def vaguer(tokens: list[Token]) -> Iterator[Proposal]:
    facts = [token for token in tokens if token.must_go and not needs_label(token)]
    nouns = {noun_of(token) for token in facts if sense_at(token) == PARTNER}
    # With a wife and a girlfriend in one text, one word for both would hide who is who.
    has_two = bool(nouns & _MARRIED and nouns & words("boyfriend girlfriend bf gf"))
    named: dict[str, str] = {}
    for token in facts:
        kind, sense = kind_of(token), sense_at(token)
        if kind in ("age", "date"):
            proposal = vaguer_age(token) if kind == "age" else vaguer_date(token)
        elif sense is None:
            continue
        elif kind in ("place", "organisation"):
            proposal = _unnamed(token, sense.one, named)
        elif token.fact and is_partner(token.fact):
            proposal = _partner(token, sense, has_two)
        elif sense.one in KIN and kind == "family":
            proposal = _relative(token, sense, named)
        elif not _is_singled_out(token) or sense.one in KIN:
            proposal = _set_phrase(token, sense) or in_its_place(token, _end_of_list(token), sense)
        else:
            continue
        if proposal:
            yield proposal


def _is_singled_out(token: Token) -> bool:
    opening = opening_of(token)
    return opening.prev.low == "the" and opening.low in _SINGLES_OUT


def _end_of_list(first: Token) -> Token:
    """The last of the like facts that one word covers: "anxiety, OCD and IBS"."""
    last = listed = first
    for count in range(_MAX_LISTED):
        link = (
            listed.next.next
            if listed.next.low == "," and listed.next.next.low in _LINKS
            else listed.next
        )
        listed = link.next.next if link.next.low in ("a", "an", "my") else link.next
        if link.low not in _LINKS | {","} or sense_at(listed) != sense_at(first):
            break
        if link.low != "," or count:
            last = listed
    return last


def _set_phrase(token: Token, sense: VaguerWords) -> Proposal | None:
    """Reword the set phrases in which the words around a fact must change with it."""
    before, after, lead = token.prev, token.next, opening_of(token).prev
    if token.fact and token.fact.detail == "title" and lead.low in ("a", "an"):
        field, verb = field_of(token.fact), lead.prev
        if verb.low == "as" and verb.prev.low.startswith("work"):
            return hide(verb, token, f"in {field or 'a certain field'}")
        subject = verb.prev if verb.low in ("am", "'m") else verb
        is_whole = starts_clause(after.next) or after.low in ("in", "at")
        if field and lead is before and subject.low in ("i", "i'm", "im") and is_whole:
            return hide(subject, token, f"{subject.text[0]} work in {field}")
    elif sense == SENSES["job/school"] and not is_determiner(lead):
        if before.low in ("in", "at"):
            return hide(before, token, "in education")
        if before.low not in ("to", "from"):
            return hide(token, token, "education")
    elif sense == SENSES["job/work"] and (after.low in english.OBJECTS or may_be_people(after)):
        return as_verb(token, token, "work with _")
    elif (
        sense == SENSES["gender/person"]
        and before.low in ("a", "an")
        and is_be(verb_before(before))
    ):
        # A girl or a boy becomes a "young person", since "when I was a person" makes no sense.
        if noun_of(token) in ("girl", "boy") and before.prev.low == "was":
            return hide(token, token, "young person")
        if after.low not in words("who that with of"):
            return hide(before, token, SENSES["gender/sex"].adjective)
    elif sense == SENSES["legal/custody"]:
        if before.low in ("in", "on"):
            return hide(before, token, "in legal trouble")
        if before.low == "to" and before.prev.low in words("go goes went going gone"):
            tag = {"went": "VBD", "gone": "VBN"}.get(
                before.prev.low, min(verb_tags(before.prev.low))
            )
            return hide(before.prev, token, inflect("get into legal trouble", tag))
    elif sense == SENSES["money/debt"] and before.low == "in":
        return hide(token, token, "financial trouble")
    elif sense in (SENSES["family/together"], SENSES["family/apart"], SENSES["family/marry"]):
        return _status(token, sense)
    return None


def _status(token: Token, sense: VaguerWords) -> Proposal | None:
    """Reword a relationship's status, as in "got married" or "we have been married"."""
    verb, after, is_apart = token.prev, token.next, sense == SENSES["family/apart"]
    if token.low == "dating":
        has_object = after.low in english.OBJECTS | words("a an this my someone") or after.must_go
        return (
            hide(token, token, "seeing") if has_object else hide(token, token, "in a relationship")
        )
    if is_get(verb):
        tag = "VBN" if verb.low == "gotten" else min(verb_tags(verb.low) - {"VBN"}, default="VB")
        return hide(verb, token, inflect("part" if is_apart else "make a commitment", tag))
    if is_be(verb_before(token)) and after.low == "to" and not is_apart:
        return hide(token, after, "in a relationship with")
    return None


def _partner(token: Token, sense: VaguerWords, has_two: bool) -> Proposal | None:
    owner = opening_of(token).prev
    is_role = owner.prev.low in words("be become becoming") and owner.low in english.POSSESSIVES
    if noun_of(token) in _MARRIED and sense == PARTNER and (has_two or is_role):
        sense = VaguerWords("spouse")
    if token.low == "ex" and may_be_people(token.next):
        return hide(token, token, "former")
    if token.low.endswith("s") and describes_a_noun(token):
        # The apostrophe is missing, as in "my husbands car".
        return hide(token, token, f"{sense.one}'s")
    if token.low.startswith("the ") or (
        owner is token.prev and owner.low == "the" and _is_own(token)
    ):
        return hide(token if token.low.startswith("the ") else owner, token, f"my {sense.one}")
    if not is_determiner(owner) and owner is token.prev and not english.is_plural(noun_of(token)):
        return hide(token, token, f"my {sense.one}" if _is_own(token) else sense.one)
    me = owner.prev.prev
    if (me.low, owner.prev.low, owner.low) == ("me", "and", "my") and starts_sentence(me):
        if (
            owner is token.prev
            and token.next.text.islower()
            and not token.next.fact
            and verb_tags(skip_adverbs(token.next).low)
        ):
            return hide(me, token, f"my {sense.one} and I")
    return as_noun(token, token, sense)


def _is_own(partner: Token) -> bool:
    """Whether it is the author's own partner: "the wife and I", but not "the wife of a friend"."""
    before, after = partner.prev, partner.next
    if before.low == "the":
        is_paired = after.next.low in ("i", "me") or before.prev.prev.low in ("i", "me")
        return is_paired or partner.low.startswith(("hub", "wifey", "missus"))
    is_free = starts_clause(partner) or before.low in english.PREPOSITIONS
    return after.low != "of" and is_free and before.low != "as"


def _relative(token: Token, sense: VaguerWords, named: dict[str, str]) -> Proposal | None:
    """Word a relative vaguely, without making two different people read as one."""
    last = _end_of_list(token)
    if token.low[0].isdigit() or token.low in english.NUMBER_WORDS:
        return hide(token, token, "some" if describes_a_noun(token) else "children")
    if last is token and named.setdefault(sense.one, noun_of(token)) != noun_of(token):
        return None
    if not is_determiner(opening_of(token).prev) and not english.is_plural(noun_of(token)):
        return hide(token, last, f"my {sense.one}") if last is token else None
    return as_noun(token, last, sense)


def _unnamed(token: Token, noun: str, named: dict[str, str]) -> Proposal | None:
    """A place or a body becomes "a city", then "that city" or "another city"."""
    after = token.next
    goes_on = after.text[:1].isupper() and after.low.partition("'")[0] != "i" and not after.must_go
    if re.search(r"\d", token.low) or goes_on or _is_singled_out(token):
        return None
    last = token
    while last.next.low == "," and kind_of(last.next.next) == "place" == kind_of(token):
        last = last.next.next  # "Austin, Texas" is one place.
    first = token.prev if token.prev.low == "the" else token
    if english.usual_class(first.prev.low) == "ADJ" or is_determiner(first.prev):
        return (
            as_noun(token, token, VaguerWords(noun))
            if first is token and not first.prev.low.isdigit()
            else None
        )
    if not is_argument(token) or (token.fact and token.fact.score < _SURE_PLACE):
        return None
    latest, named[noun] = named.get(noun), token.low
    if latest:
        return hide(first, last, f"{'that' if latest == token.low else 'another'} {noun}")
    # A denial needs "a certain city", since someone who does not live in Leeds may still live in a
    # city.
    is_plain = first.prev.low in english.PREPOSITIONS and not is_negated(first, reach=5)
    phrase = noun if is_plain and noun != "place" else f"certain {noun}"
    return hide(first, last, f"{english.article_for(phrase)} {phrase}")
