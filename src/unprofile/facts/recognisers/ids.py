"""Numbers and codes that point to one person: staff, case, card, account, passport, IP."""

import ipaddress
import re
from collections.abc import Iterator

from stdnum import iban, luhn

from unprofile.facts.analysis import Analysis
from unprofile.result import Fact

_CODE = re.compile(
    r"(?<![\w$£€₹.,:/-])(?=[a-z_./-]{0,20}\d)\w{1,40}(?:[./-]\w{1,20}){0,6}(?![\w%])"
)
_GROUPS = re.compile(r"(?<![\w.,])\d{2,6}(?:[ -]\d{2,7}){1,5}(?![\w%]|[.,]\d)")
_IBAN = re.compile(r"\b[a-z]{2}\d\d(?: ?[a-z\d]{4}){2,7}(?: ?\d{1,3})?\b")
_ADDRESS = re.compile(
    r"(?<![\w.:])(?:(?:\d{1,3}\.){3}\d{1,3}|[\da-f]{0,4}(?::[\da-f]{0,4}){3,7})(?!\w|\.\d)"
)
_NATIONAL = re.compile(
    r"\b(?:[a-z]{2} \d\d \d\d \d\d [a-d]|\d{3}-\d\d-\d{4}|(?:[\da-f]{2}:){5}[\da-f]{2})\b"
)
_NUMBER_PLATE = re.compile(r"\b[A-Z]{2}\d\d ?[A-Z]{3}\b")
_RECORD = (
    r"(?:staff|employee|payroll|student|badge|member(?:ship)?|customer|client|patient|case|claim"
    r"|policy|account|acct|card|passport|licen[cs]e|order|booking|ticket|invoice|tracking|nhs|ni"
    r"|insurance|security|tax|serial|registration|application|plot|parcel|file|record|hospital"
    r"|error|sort|reference|ref|complaint|room|locker|prisoner|service|roll)"
)
_LINK = r"(?:(?:[:#=(\"“.]|is|was|e \. g \. ,?) ){0,3}$"
_ANNOUNCED = re.compile(
    rf"\b(?:{_RECORD}s? (?:number|num|nos?|id|code|\#)s?|id|ssn|mrn|nino|vin|pin|ref|reference"
    rf"|passport|plate|reg|(?:card|account) ending(?: in| with)?) {_LINK}"
)
_LIKELY = re.compile(rf"\b(?:{_RECORD}|number|nos? \.) {_LINK}")
_IN_A_LIST = re.compile(rf"\b{_RECORD}s? nos? \. (?:\d\w* (?:/ \d+ )?(?:,|and) )*$")
_NOT_A_CODE = re.compile(
    r"\d+(?:[.x/-]\d+)*-?[a-z]{1,12}(?:-[a-z]+){0,3}|(?:19|20)\d\d[-/](?:19|20)?\d\d|\d+\.\d+"
    r"|v?\d{1,3}(?:\.\d{1,3}){1,3}|\d{1,4}-\d{1,4}|\d+000|\d+x\d+|[a-z]+-?(?:19|20)\d\d"
)
_QUANTITY = re.compile(r"(?:[a-z]{3,}s|people|km|m|usd|eur|gbp|euro|yen|won) ")


def find_ids(analysis: Analysis) -> Iterator[Fact]:
    if not analysis.numbers:
        return
    folded = analysis.folded
    for match in _IBAN.finditer(folded):
        if iban.is_valid(match[0], check_country=False):
            yield analysis.fact_at(*match.span(), "id", "account")
    for match in _ADDRESS.finditer(folded):
        if _is_ip_address(match[0]) and not folded.endswith("version ", 0, match.start()):
            yield analysis.fact_at(*match.span(), "id", "IP address")
    for match in (*_NATIONAL.finditer(folded), *_NUMBER_PLATE.finditer(analysis.text)):
        yield analysis.fact_at(*match.span(), "id")
    for match in _GROUPS.finditer(folded):
        digits = re.sub(r"\D", "", match[0])
        if _ANNOUNCED.search(_before(analysis, match)):
            yield analysis.fact_at(*match.span(), "id", "announced")
        elif 13 <= len(digits) <= 19 and (
            luhn.is_valid(digits) or re.fullmatch(r"(?:\d{4}.?){4}", match[0])
        ):
            yield analysis.fact_at(*match.span(), "id", "card")
    for match in _CODE.finditer(folded):
        if _ANNOUNCED.search(before := _before(analysis, match)):
            if len(match[0]) > 2 and not _QUANTITY.match(_after(analysis, match)):
                yield analysis.fact_at(*match.span(), "id", "announced")
        elif _is_code(analysis, match, before) or _IN_A_LIST.search(before):
            yield analysis.fact_at(*match.span(), "id")


def _is_code(analysis: Analysis, match: re.Match[str], before: str) -> bool:
    code = match[0]
    digits = sum(map(str.isdigit, code))
    if digits < 3 or re.search(
        r"\b(?:isbn|article|law|protocol|rule|section|act) (?:no \. )?$", before
    ):
        return False
    if _LIKELY.search(before) and not _QUANTITY.match(_after(analysis, match)):
        return digits > 3 or not code.isdigit() or before.endswith(". ")
    if _NOT_A_CODE.fullmatch(code):
        return False
    if code.isdigit():
        return digits >= 6 and not _QUANTITY.match(_after(analysis, match))
    return digits >= 5 or re.fullmatch(r"(?!\d+/10+$)\d{3,}(?:/\d+)+", code) is not None


def _before(analysis: Analysis, match: re.Match[str]) -> str:
    first = analysis.word_range(*match.span())[0]
    return " ".join([*analysis.words[max(0, first - 16) : first], ""])


def _after(analysis: Analysis, match: re.Match[str]) -> str:
    word = analysis.word(analysis.word_range(*match.span())[1])
    return "" if word in ("was", "has", "does", "keeps", "shows", "says") else f"{word} "


def _is_ip_address(text: str) -> bool:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return False
    return not (address.is_loopback or address.is_unspecified)
