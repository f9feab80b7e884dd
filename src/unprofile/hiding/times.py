"""Vaguer words for ages and dates."""

import re

from unprofile.facts.senses import VaguerWords
from unprofile.hiding.forms import as_noun
from unprofile.hiding.phrases import hide, is_be, is_determiner, kind_of, opening_of, verb_before
from unprofile.methods.editing.proposal import Proposal
from unprofile.text.english import PREPOSITIONS, inflect, is_plural, words
from unprofile.text.numbers import DECADES, VALUES
from unprofile.text.tokens import Token

_SCHOOL = re.compile(
    r"grade\b|school|junior high|kindergarten|^(?:year|class) \w|(?:or|more|man|th|nd) year$"
)
_YOUNG_PERSON = re.compile(
    r"\b(?:teen(?:ager)?|toddler|minor|grader|infant|schooler|adolescent)s?$"
)
_DECADE = re.compile(rf"\d0['’]?s|teens|{'|'.join(DECADES.values())}")
_IS_OLD = re.compile(r"olds?$|y/?o$")
_TURNING = {"turn": "VB", "turns": "VBZ", "turned": "VBD", "turning": "VBG"}
_ROUGHLY = words("about around almost nearly only just like maybe barely over under")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_ADULT, _ELDERLY = 18, 70


def vaguer_age(token: Token) -> Proposal | None:
    first, last, years = token, _end_of_ages(token), _years_in(token.low)
    if _SCHOOL.search(token.low):
        first = token.prev if token.prev.low in words("the my his her their") else token
        is_year_of = last.next.low == "of" and kind_of(last.next.next)
        return hide(token, last, "time") if is_year_of else hide(first, last, "school")
    lead = opening_of(token).prev
    if _DECADE.search(token.low) and (token.low.startswith("in ") or lead.prev.low == "in"):
        first = token if token.low.startswith("in ") else lead.prev
        if lead.low == "the":
            return None
        if not is_be(verb_before(first)):
            return hide(first, last, "at a certain age")
    elif _YOUNG_PERSON.search(token.low) or (is_determiner(lead) and _IS_OLD.search(last.low)):
        is_own = lead.low in words("my our his her their") and years < _ADULT
        noun = "child" if is_own else "young person" if years < _ADULT else "adult"
        return as_noun(token, last, VaguerWords(noun))
    elif not (years or token.low[0].isdigit()):
        return None
    while first.prev.low in _ROUGHLY:
        first = first.prev
    before, verb = first.prev, verb_before(first)
    for word in (token, before):
        if tag := _TURNING.get(word.low.partition(" ")[0]):
            return hide(word, last, inflect("have a birthday", tag))
    if is_be(verb):
        return hide(first, last, "young" if first.low == "only" else _stage(verb, years))
    if before.low in ("age", "aged", "ages") or (before.low, before.prev.low) == ("of", "age"):
        first = before.prev if before.low == "of" else before
        first = first.prev if first.prev.low == "the" else first
        is_led = first.prev.low in PREPOSITIONS
        return hide(first, last, "a certain age" if is_led else "of a certain age")
    if is_determiner(before):
        return hide(token, last, "birthday") if re.search("(?:st|nd|rd|th)$", token.low) else None
    return hide(first, last, "a certain age")


def _end_of_ages(age: Token) -> Token:
    """Return the last token of an age or a range, such as "15 or 16" or "3 and 5 years old"."""
    while age.next.low in words("or and to - / &") and kind_of(age.next.next) == "age":
        age = age.next.next
    if age.next.low in words("year years yr yrs month months") and age.next.next.low == "old":
        return age.next.next
    return age.next if age.next.low in ("old", "yo", "y/o") else age


def _stage(verb: Token, years: int) -> str:
    if verb.low in ("was", "were") and verb.prev.prev.low in ("when", "since"):
        return "younger"
    if verb.low in ("be", "being", "been") or (verb.low in ("was", "were") and years >= _ADULT):
        return "a certain age"
    if years < _ADULT or years >= _ELDERLY:
        return "young" if years < _ADULT else "elderly"
    is_many = verb.low in ("are", "were") or verb.low.endswith("'re") or is_plural(verb.prev.low)
    return "adults" if is_many else "an adult"


def _years_in(age: str) -> int:
    parts = re.findall(r"\d{1,3}|[a-z]+", age)
    if any(re.fullmatch("months?|weeks?|mos?|days?", part) for part in parts):
        return 1
    values = VALUES | {word: years for years, word in DECADES.items()}
    digits = [int(part) for part in parts if part.isdecimal()]
    return digits[0] if digits else sum(values.get(part, 0) for part in parts)


def vaguer_date(token: Token) -> Proposal | None:
    first = opening_of(token)
    first = first.prev if first.prev.low in ("the", "this", "last", "next") else first
    before, years = first.prev, _YEAR.findall(token.low)
    if before.low in ("in", "on", "during") and years:
        return hide(before, token, f"in the {years[0][:3]}0s")
    if before.low in ("in", "on", "during"):
        return hide(before, token, "at some point")
    if before.low == "since":
        return hide(before, token, "for some time")
    if before.low in PREPOSITIONS | {"till", "til", "and"} or is_be(before):
        return hide(first, token, "a certain date")
    if first.low.startswith(("this", "last", "next")):
        return hide(first, token, "at some point")
    return None
