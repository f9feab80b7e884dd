"""Dates that could be looked up: "3 June 2023", "12/05/1990", "born in 1985", "due in May"."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.recognisers.ages import NUMBER_WORDS
from unprofile.result import Fact

_MONTHS = frozenset(
    [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
        "jan",
        "feb",
        "mar",
        "apr",
        "jun",
        "jul",
        "aug",
        "sep",
        "sept",
        "oct",
        "nov",
        "dec",
    ]
)
_MONTH = rf"(?:{'|'.join(sorted(_MONTHS, key=lambda month: (-len(month), month)))})\b"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b"
_YEAR = r"(?:1[89]|20)\d\d\b"
_TIME = r"(?:(?:t|,? (?:at )?)\d\d?:\d\d(?::\d\d)?(?: ?[ap]m\b|z\b)?)?"
_DATE = re.compile(
    rf"(?<![\w.,:/$£€#-])(?:(?P<day>(?:{_DAY}(?: and | to | ?- ?))?{_DAY}(?: of |[ -])"
    rf"{_MONTH}(?:,?[ -]{_YEAR}|-\d\d\b)?|{_MONTH}\.? (?:the )?{_DAY}(?![:.]\d)(?:,? {_YEAR})?"
    r"|(?:19|20)\d\d([/.-])[01]?\d\2[0-3]?\d(?!\d)"
    r"|[0-3]?\d(?:([/-])[0-3]?\d\3(?:19|20)?\d\d|\.[0-3]?\d\.(?:19|20)\d\d)(?![\d/]))"
    rf"{_TIME}|(?P<month>{_MONTH},? (?:of )?(?:{_YEAR}|'\d\d\b)|[01]?\d/{_YEAR})"
    rf"|(?P<year>{_YEAR}(?: ?[-/] ?(?:{_YEAR}|\d\d\b))?(?![.,:/-]\d| ?%)))"
)
_BEFORE_A_YEAR = re.compile(
    r"(?:\b(?:in|since|from|until|till|of|between|and|to|by|during|before|after|around|early|late"
    r"|mid|born|year|summer|winter|spring|autumn|fall|circa|the|for)|[\^(,]) $"
)
_UNIT = re.compile(
    r"(?:calories|kcal|cals|words|steps|miles|km|m|metres|meters|feet|ft|people|pounds|dollars|euros"
    r"|quid|bucks|points|pieces?|hours|times|years|mg|g|ml|rpm|elo|a (?:day|week|month)) "
)
_LIFE_EVENT = re.compile(
    r"\b(?:born|birthday|due|expecting|wedding|married|divorced|engaged|laid off|redundant|fired"
    r"|sacked|hired|quit|resigned|retired?|retiring|moved|moving|diagnosed|died|passed away|funeral"
    r"|graduated?|graduating|surgery|operation|leave|arrested|joined|promoted|turn(?:ing)?|be \d\d) "
)
_PUNISHMENTS = frozenset(["sentence", "sentenced", "jailed", "imprisonment", "prison", "jail"])
_LENGTH = rf"(?:\d{{1,3}}|(?:{'|'.join(NUMBER_WORDS)})(?:-[a-z]+)?)(?: and a half)? (?:year|month|day)s?\b"
_PERIOD = rf"{_LENGTH}(?:(?:, | and ){_LENGTH}){{0,2}}"
_PRISON_TERM = re.compile(
    rf"\b(?P<served>{_PERIOD})(?:'s?)? (?:of |in )?(?:\w+ )?(?:imprisonment|prison|jail|detention)"
    rf"|\b(?:sentenced?|jailed|imprisonment|tariff) (?:\w+ ){{0,4}}?(?:to|of|for|at) (?P<given>{_PERIOD})"
)
# Each is also a verb or a name.
_UNSURE_MONTHS = re.compile(r"\b(?:may|march|mar)\b")


def find_dates(analysis: Analysis) -> Iterator[Fact]:
    for match in _DATE.finditer(analysis.folded) if analysis.numbers else ():
        first, stop = analysis.word_range(*match.span())
        if match["year"]:
            if not _BEFORE_A_YEAR.search(analysis.before(first)) or _UNIT.match(
                analysis.after(stop)
            ):
                continue
        elif _is_verb(analysis, match):
            continue
        detail = "year" if match["year"] else "month" if match["month"] else "day"
        yield analysis.fact_at(*match.span(), "date", detail)
    if not _PUNISHMENTS.isdisjoint(analysis.words):
        for match in _PRISON_TERM.finditer(analysis.folded):
            yield analysis.fact_at(
                *match.span("served" if match["served"] else "given"), "date", "period"
            )
    for index in analysis.places_of(_MONTHS):
        before = analysis.before(index)
        is_a_time = re.search(r"\b(?:in|since|last|next|this|until|early|late|mid|due) $", before)
        if (
            is_a_time
            and _LIFE_EVENT.search(before)
            and analysis.word(index + 1) not in ("be", "not")
        ):
            yield analysis.fact(index, index + 1, "date", "month")


def _is_verb(analysis: Analysis, match: re.Match[str]) -> bool:
    """As in "2 may be enough" and "we march 10 miles"."""
    month = _UNSURE_MONTHS.search(analysis.folded, *match.span())
    if month is None or analysis.text[month.start()].isupper():
        return False
    if re.search(r"\d{4}|\d(?:st|nd|rd|th)", match[0]):
        return False
    return analysis.word(analysis.word_range(*match.span())[0] - 1) not in ("on", "since", "born")
