"""Numbers and codes that point to one person: staff, case, card, account, passport, IP."""

import ipaddress
import re
from collections.abc import Iterator

from stdnum import iban, luhn

from unprofile.facts.analysis import Analysis
from unprofile.facts.context import Context, says
from unprofile.result import Fact

_CODE = re.compile(
    r"(?<![\w$£€₹.,:/-])(?=[a-z_./-]{0,20}\d)\w{1,40}(?:[./-]\w{1,20}){0,6}(?![\w%])"
)
_GROUPS = re.compile(r"(?<![\w.,])\d{2,6}(?:[ -]\d{2,7}){1,5}(?![\w%]|[.,]\d)")
_IBAN = re.compile(r"\b[a-z]{2}\d\d(?: ?[a-z\d]{4}){2,7}(?: ?\d{1,3})?\b")
_IP_ADDRESS = re.compile(
    r"(?<![\w.:])(?<!version )(?:(?:\d{1,3}\.){3}\d{1,3}|[\da-f]{0,4}(?::[\da-f]{0,4}){3,7})"
    r"(?!\w|\.\d)"
)
# National Insurance, Social Security and hardware addresses.
_OF_FIXED_SHAPE = re.compile(
    r"\b(?:[a-z]{2} \d\d \d\d \d\d [a-d]|\d{3}-\d\d-\d{4}|(?:[\da-f]{2}:){5}[\da-f]{2})\b"
)
_NUMBER_PLATE = re.compile(r"\b[A-Z]{2}\d\d ?[A-Z]{3}\b")
_RECORD = (
    "(?:staff|employee|payroll|student|badge|member(?:ship)?|customer|client|patient|case|claim"
    "|policy|account|acct|card|passport|licen[cs]e|order|booking|ticket|invoice|tracking|nhs|ni"
    "|insurance|security|tax|serial|registration|application|plot|parcel|file|record|hospital"
    "|error|sort|reference|ref|complaint|room|locker|prisoner|service|roll)"
)
_LINK = r"(?: (?:[:#=(\"“.]|is|was|e \. g \.(?: ,)?)){0,3}"
_ANNOUNCED = (
    f"(?:{_RECORD}s? (?:number|num|no|id|code|#)s?|id|ssn|mrn|nino|vin|pin|ref|reference|passport"
    f"|plate|reg|(?:card|account) ending(?: in| with)?){_LINK}"
    rf"|{_RECORD}s? nos? \.(?: \d\w*(?: / \d+)? (?:,|and))+"
)
_LIKELY = rf"(?:{_RECORD}|number|nos? \.){_LINK}"
_PUBLIC = r"(?:isbn|article|law|protocol|rule|section|act)(?: no \.)?"
# Measures, spans of years, decimals, versions, ranges, round numbers and sizes.
_NOT_A_CODE = re.compile(
    r"\d+(?:[.x/-]\d+)*-?[a-z]{1,12}(?:-[a-z]+){0,3}|(?:19|20)\d\d[-/](?:19|20)?\d\d|\d+\.\d+"
    r"|v?\d{1,3}(?:\.\d{1,3}){1,3}|\d{1,4}-\d{1,4}|\d+000|\d+x\d+|[a-z]+-?(?:19|20)\d\d"
)
_COUNTED = "(?!was|has|does|keeps|shows|says)[a-z]{3,}s|people|km|m|usd|eur|gbp|euro|yen|won"


def find_ids(analysis: Analysis) -> Iterator[Fact]:
    if not analysis.numbers:
        return
    folded = analysis.folded
    matches = [*_OF_FIXED_SHAPE.finditer(folded), *_NUMBER_PLATE.finditer(analysis.text)]
    matches += [m for m in _IBAN.finditer(folded) if iban.is_valid(m[0], check_country=False)]
    matches += [m for m in _IP_ADDRESS.finditer(folded) if _is_ip_address(m[0])]
    matches += [m for m in _GROUPS.finditer(folded) if _is_grouped_number(analysis, m)]
    matches += [m for m in _CODE.finditer(folded) if _is_code(analysis, m)]
    yield from (analysis.fact_at(*match.span(), "id") for match in matches)


def _is_grouped_number(analysis: Analysis, match: re.Match[str]) -> bool:
    digits = re.sub(r"\D", "", match[0])
    # A card number with a slip in it still has the shape of one.
    if 13 <= len(digits) <= 19 and (
        luhn.is_valid(digits) or re.fullmatch(r"(?:\d{4}.?){4}", match[0])
    ):
        return True
    return says(_before(analysis, match), _ANNOUNCED) is not None


def _is_code(analysis: Analysis, match: re.Match[str]) -> bool:
    code, before = match[0], _before(analysis, match)
    is_counted = Context(analysis, *analysis.word_range(*match.span())).precedes(_COUNTED)
    if says(before, _ANNOUNCED):
        return not is_counted and (len(code) > 2 or bool(says(before, r"[.,]|and")))
    digits = sum(map(str.isdigit, code))
    if digits < 3 or says(before, _PUBLIC):
        return False
    if says(before, _LIKELY) and not is_counted:
        return digits > 3 or not code.isdigit() or before.endswith(". ")
    if _NOT_A_CODE.fullmatch(code):
        return False
    if code.isdigit():
        return digits >= 6 and not is_counted
    return digits >= 5 or bool(re.fullmatch(r"(?!\d+/10+$)\d{3,}(?:/\d+)+", code))


def _before(analysis: Analysis, match: re.Match[str]) -> str:
    """The earlier words, whatever their full stops: most of those here end an abbreviation."""
    first, _ = analysis.word_range(*match.span())
    return " ".join([*analysis.words[max(0, first - 16) : first], ""])


def _is_ip_address(text: str) -> bool:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return False
    return not (address.is_loopback or address.is_unspecified)
