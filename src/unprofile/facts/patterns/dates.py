"""Dates with a day or a year beside their month: "3 June", "12/05/1990", "the third of May"."""

import re
from collections.abc import Iterator

from unprofile.facts.words import Words
from unprofile.text.identifiers import Span
from unprofile.text.numbers import NUMBER_WORD, ORDINAL_WORD

_MONTH = (
    "(?:january|february|march|april|may|june|july|august|september|october|november|december"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b"
)
_HAS_MONTH = re.compile(_MONTH)
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b"
_YEAR = (
    rf"(?:(?:1[89]|20)\d\d|(?:nineteen|twenty)[ -](?:oh )?{NUMBER_WORD}"
    rf"|two thousand(?: and)? {NUMBER_WORD})\b"
)
_TIME = r"(?:(?:t|,? (?:at )?)\d\d?:\d\d(?::\d\d)?(?: ?[ap]m\b|z\b)?)?"
_DAYS = [
    rf"(?:(?:{_DAY}(?: and | to | ?- ?))?{_DAY}(?: of |[ -])|{ORDINAL_WORD} of ){_MONTH}"
    rf"(?:,?[ -]{_YEAR}|-\d\d\b)?",
    rf"{_MONTH}\.? (?:the )?(?:{_DAY}(?![:.]\d)|{ORDINAL_WORD}\b)(?:,? {_YEAR})?",
    r"(?:19|20)\d\d(?P<mark>[/.-])[01]?\d(?P=mark)[0-3]?\d(?!\d)",
    r"[0-3]?\d(?P<slash>[/-])[0-3]?\d(?P=slash)(?:19|20)?\d\d(?![\d/])",
    rf"[0-3]?\d\.[0-3]?\d\.{_YEAR}",
]
_DATE = re.compile(
    rf"(?<![\w/$£€#-])(?<!\d[.,:])(?:(?:{'|'.join(_DAYS)}){_TIME}"
    rf"|{_MONTH},? (?:of )?(?:{_YEAR}|'\d\d\b)|[01]?\d/{_YEAR})"
)
# "May" and "march" can be verbs, as in "2 may be enough", so the tagger judges these.
_MAY_BE_A_VERB = re.compile(r"\d\d? (?:may|march|mar)|(?:may|march|mar) (?:\d\d?|\D+)")


def find_dates(words: Words) -> Iterator[Span]:
    if words.has_digits or _HAS_MONTH.search(words.folded):
        for match in _DATE.finditer(words.folded):
            if not _MAY_BE_A_VERB.fullmatch(words.text, *match.span()):
                yield Span(*match.span(), "date")
