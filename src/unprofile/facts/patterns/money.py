"""Exact sums of money. The tagger decides whether a round sum is somebody's pay or a price."""

import re
from collections.abc import Iterator

from unprofile.facts.words import Words
from unprofile.text.identifiers import Span

_SUM = r"\d(?:[\d,.]{0,18}\d)?(?:k\b| (?:thousand|million|billion)\b)?"
_CODES = "eur|gbp|usd|cad|aud|nzd|chf|sek|nok|dkk|pln|trl|try|inr|rub|huf|czk|dem|frf|itl|ats"
_CURRENCIES = (
    "pounds|quid|dollars|bucks|euros?|grand|rupees|liras?|lire|zlotys?|kron[oe]r|francs|roubles"
    "|schillings"
)
_MONEY = re.compile(
    rf"[$£€₹¥] ?{_SUM}|\b(?P<code>{_CODES}) {_SUM}|(?<![\w.,]){_SUM}"
    rf"(?: (?:[a-z]{{4,10}} )?(?:{_CURRENCIES})\b| (?P<code_after>{_CODES})\b)"
)
# A sum that is not round was probably copied from someone's records.
_EXACT = re.compile(r"\d,(?!\d00)\d{3}|\d,\d{3},")


def find_money(words: Words) -> Iterator[Span]:
    for match in _MONEY.finditer(words.folded) if words.has_digits else ():
        code = match.lastgroup
        if words.text[slice(*match.span(code))].isupper() if code else _EXACT.search(match[0]):
            yield Span(*match.span(), "money")
