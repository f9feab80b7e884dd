"""Pay, debts and sums on record. An everyday price is not a fact about anyone."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.context import Context
from unprofile.result import Fact

_SUM = r"\d(?:[\d,.]{0,18}\d)?(?:k\b| (?:thousand|million|billion)\b)?"
_CODES = "eur|gbp|usd|cad|aud|nzd|chf|sek|nok|dkk|pln|trl|try|inr|rub|huf|czk|dem|frf|itl|ats"
_CURRENCIES = (
    "pounds|quid|dollars|bucks|euros?|grand|rupees|liras?|lire|zlotys?|kron[oe]r|francs|roubles"
    "|schillings"
)
_MONEY = re.compile(
    rf"[$£€₹¥] ?{_SUM}|\b(?P<code>{_CODES}) {_SUM}|(?<![\w.,]){_SUM}"
    rf"(?:(?<=k)| (?:[a-z]{{4,10}} )?(?:{_CURRENCIES})\b| (?P<code_after>{_CODES})\b)"
)
_MEANS = (
    r"earn\w*|salary|wages?|income|pension|savings|inherit\w+|owe[sd]?|debts?|loans?|mortgage|rent"
    r"|awarded|compensation|damages|fined?|bonus|take home|(?:i|we) (?:\w+ )?make"
)
_RATES = (
    "(?:an?|per|/) (?:year|yr|annum|hour|hr)|salary|base|(?:left )?(?:in|of|on) (?:the |my |our )?"
    "(?:student |credit card )?(?:debts?|loans?|mortgage|savings|arrears|overdraft|pension)"
    "|(?:(?:an?|per|/) (?:month|mo|week) |pcm )?(?:(?:in|on|for) )?(?:rent|mortgage)"
)
# Nobody rounds a sum that they copy from a record.
_EXACT = re.compile(r"\d,(?!\d00)\d{3}|\d,\d{3},")


def find_money(analysis: Analysis) -> Iterator[Fact]:
    for match in _MONEY.finditer(analysis.folded) if analysis.numbers else ():
        if code := match.lastgroup:
            is_fact = analysis.text[match.start(code) : match.end(code)].isupper()
        else:
            context = Context(analysis, *analysis.word_range(*match.span()))
            is_means = context.has_earlier(_MEANS) or context.precedes(_RATES)
            is_fact = bool(is_means or _EXACT.search(match[0]))
        if is_fact:
            yield analysis.fact_at(*match.span(), "money")
