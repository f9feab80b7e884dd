"""Street addresses, postcodes and coordinates."""

import re
from collections.abc import Iterator

from unprofile.facts.words import Words
from unprofile.text.identifiers import Span
from unprofile.text.numbers import NUMBER_WORD

_PLAIN_STREETS = "street|road|rd|avenue|ave|lane|crescent|terrace|blvd|boulevard"
# These have many other meanings, so they count as streets only with a capital.
_OTHER_STREETS = "St|Ln|Dr|Drive|Close|Way|Court|Gardens|Grove|Square|Place|Mews|Parade|Highway|Row"
_NOT_A_STREET_NAME = (
    "(?:min|minute|hour|hr|mile|km|day|week|year|lane|way|star|point|inch|foot|different|other"
    "|more|long|busy|same|whole|one|two|off|dirt|the|an?|of|on|in|at|to|and|or|for|by|down|up)s?"
)
_UNIT = r"(?:(?i:apt|apartment|flat|unit|suite)\.? ?#?|#)\d{0,4}[A-Za-z]?(?<=\d|[A-Z])\b"
_STREET = re.compile(
    rf"(?<![\w$£€:.])(?:{_UNIT},? )?(?:\d{{1,5}}[A-Da-d]?|(?i:number {NUMBER_WORD})),?"
    rf"(?: (?!(?i:{_NOT_A_STREET_NAME}) )"
    rf"(?:[NSEW]\.|\d+(?:st|nd|rd|th)|[^\W\d][\w'’-]{{0,30}})){{1,3}}"
    rf" (?:(?i:{_PLAIN_STREETS})|{_OTHER_STREETS})\b(?:\.?,? {_UNIT})?"
)
_POSTCODE = re.compile(
    r"\b(?:[a-z]{1,2}\d[a-z\d]? ?\d(?!(?:st|nd|rd|th|am|pm|gb|tb|kg|hr)\b)[abd-hjlnp-uw-z]{2}"
    r"|[a-z]\d[a-z] \d[a-z]\d|p\.?o\.? box \d{1,6})\b"
    r"|\b(?:zip(?: ?code)?|post ?code|postal code|eircode)(?: is |:? )"
    r"(?P<code>[a-z]{0,2}\d[a-z\d]{0,5}(?:-\d{4}| \d[a-z]{2})?)\b"
    r"|(?<![\w.])-?\d\d?\.\d{4,15}, ?-?\d{1,3}\.\d{4,15}"
)
_STATE_AND_ZIP = re.compile(r"(?<=[a-z], )(?!ID)[A-Z]{2} \d{5}(?:-\d{4})?\b")


def find_addresses(words: Words) -> Iterator[Span]:
    if words.has_digits or "number " in words.folded:
        for match in (*_STREET.finditer(words.text), *_STATE_AND_ZIP.finditer(words.text)):
            yield Span(*match.span(), "place")
        for match in _POSTCODE.finditer(words.folded):
            yield Span(*match.span("code" if match["code"] else 0), "place")
