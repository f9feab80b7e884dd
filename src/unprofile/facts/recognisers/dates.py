"""Dates that could be looked up: "3 June 2023", "12/05/1990", "born in 1985", "due in May"."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.context import Context
from unprofile.facts.lists import words
from unprofile.facts.recognisers.ages import NUMBER
from unprofile.result import Fact

_MONTHS = words(
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
_MONTH = rf"(?:{'|'.join(sorted(_MONTHS))})\b"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b"
_YEAR = r"(?:1[89]|20)\d\d\b"
_TIME = r"(?:(?:t|,? (?:at )?)\d\d?:\d\d(?::\d\d)?(?: ?[ap]m\b|z\b)?)?"
_DAYS = [
    rf"(?:{_DAY}(?: and | to | ?- ?))?{_DAY}(?: of |[ -]){_MONTH}(?:,?[ -]{_YEAR}|-\d\d\b)?",
    rf"{_MONTH}\.? (?:the )?{_DAY}(?![:.]\d)(?:,? {_YEAR})?",
    r"(?:19|20)\d\d(?P<mark>[/.-])[01]?\d(?P=mark)[0-3]?\d(?!\d)",
    r"[0-3]?\d(?P<slash>[/-])[0-3]?\d(?P=slash)(?:19|20)?\d\d(?![\d/])",
    rf"[0-3]?\d\.[0-3]?\d\.{_YEAR}",
]
_DATE = re.compile(
    rf"(?<![\w.,:/$£€#-])(?:(?P<day>{'|'.join(_DAYS)}){_TIME}"
    rf"|(?P<month>{_MONTH},? (?:of )?(?:{_YEAR}|'\d\d\b)|[01]?\d/{_YEAR})"
    rf"|(?P<year>{_YEAR}(?: ?[-/] ?(?:{_YEAR}|\d\d\b))?(?![.,:/-]\d| ?%)))"
)
_BEFORE_A_YEAR = (
    "START|[(,]|in|since|from|until|till|of|between|and|to|by|during|before|after|around|early"
    "|late|mid|born|year|summer|winter|spring|autumn|fall|circa|the|for"
)
_UNITS = (
    "calories|kcal|cals|words|steps|miles|km|m|metres|meters|feet|ft|people|pounds|dollars|euros"
    "|quid|bucks|points|pieces?|hours|times|years|mg|g|ml|rpm|elo|a (?:day|week|month)"
)
_LIFE_EVENTS = (
    "born|birthday|due|expecting|wedding|married|divorced|engaged|laid off|redundant|fired|sacked"
    "|hired|quit|resigned|retired?|retiring|moved|moving|diagnosed|died|passed away|funeral"
    r"|graduated?|graduating|surgery|operation|leave|arrested|joined|promoted|turn(?:ing)?|be \d\d"
    r"|start\w*(?: \w+){0,3} (?:school|uni|university|college|job)"
)
_PUNISHMENTS = words("sentence sentenced jailed imprisonment prison jail")
_LENGTH = rf"{NUMBER}(?: and a half)? (?:year|month|day)s?\b"
_PERIOD = rf"{_LENGTH}(?:(?:, | and ){_LENGTH}){{0,2}}"
_PRISON_TERM = re.compile(
    rf"\b(?P<served>{_PERIOD})(?:'s?)? (?:of |in )?(?:\w+ )?(?:imprisonment|prison|jail|detention)"
    r"|\b(?:sentenced?|jailed|imprisonment|tariff) (?:\w+ ){0,4}?(?:to|of|for|at) "
    rf"(?P<given>{_PERIOD})"
)


def find_dates(analysis: Analysis) -> Iterator[Fact]:
    for match in _DATE.finditer(analysis.folded) if analysis.numbers else ():
        context = Context(analysis, *analysis.word_range(*match.span()))
        if not match["year"]:
            if not _is_verb(context, match):
                yield analysis.fact_at(*match.span(), "date", "day" if match["day"] else "month")
        elif context.follows(_BEFORE_A_YEAR) and not context.precedes(_UNITS):
            yield analysis.fact_at(*match.span(), "date", "year")
    for match in _PRISON_TERM.finditer(analysis.folded) if analysis.places_of(_PUNISHMENTS) else ():
        yield analysis.fact_at(*match.span(str(match.lastgroup)), "date", "period")
    for index in analysis.places_of(_MONTHS):
        month = Context(analysis, index)
        if month.follows("in|since|last|next|this|until|early|late|mid|due"):
            if month.has_earlier(_LIFE_EVENTS) and not month.precedes("be|not"):
                yield month.fact("date", "month")


def _is_verb(context: Context, date: re.Match[str]) -> bool:
    """As in "2 may be enough" and "we march 10 miles"."""
    typed = context.analysis.text[date.start() : date.end()]
    if not re.search(r"\b(?:may|march|mar)\b", typed) or re.search(
        r"\d{4}|\d(?:st|nd|rd|th)", typed
    ):
        return False
    return context.previous not in ("on", "since", "born")
