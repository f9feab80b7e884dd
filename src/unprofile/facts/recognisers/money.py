"""Pay, debts and sums on record. An everyday price is not a fact about anyone."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.result import Fact

_SUM = r"\d(?:[\d,.]{0,18}\d)?(?:k\b| (?:thousand|million|billion)\b)?"
_CODE = r"(?:eur|gbp|usd|cad|aud|nzd|chf|sek|nok|dkk|pln|trl|try|inr|rub|huf|czk|dem|frf|itl|ats)"
_MONEY = re.compile(
    rf"[$£€₹¥] ?{_SUM}|\b(?P<code>{_CODE}) {_SUM}|(?<![\w.,]){_SUM}(?:(?<=k)| (?:[a-z]{{4,10}} )?"
    r"(?:pounds|quid|dollars|bucks|euros?|grand|rupees|liras?|lire|zlotys?|kron[oe]r|francs|roubles"
    rf"|schillings|marks)\b| (?P<code_after>{_CODE})\b)"
)
_MEANS = re.compile(
    r"\b(?:earn\w*|salary|wages?|income|pension|savings|inherit\w+|owe[sd]?|debts?|loans?|mortgage"
    r"|rent|awarded|compensation|damages|fined?|bonus|take home|(?:i|we) (?:\w+ )?make) "
)
_A_RATE = re.compile(r"(?:a|an|per|/) (?:year|yr|annum|hour|hr) |(?:salary|in debt|of debt) ")


def find_money(analysis: Analysis) -> Iterator[Fact]:
    for match in _MONEY.finditer(analysis.folded) if analysis.numbers else ():
        first, stop = analysis.word_range(*match.span())
        code = "code" if match["code"] else "code_after"
        if match[code]:
            is_fact = analysis.text[match.start(code) : match.end(code)].isupper()
        else:
            # Nobody rounds a sum that they copy from a record.
            is_exact = re.search(r"\d,(?!\d00)\d{3}|\d,\d{3},", match[0])
            is_means = _MEANS.search(analysis.before(first)) or _A_RATE.match(analysis.after(stop))
            is_fact = bool(is_exact or is_means)
        if is_fact:
            yield analysis.fact_at(*match.span(), "money")
