"""Numbers and codes that point to one person: account, card, passport, IP address."""

import ipaddress
import re
from collections.abc import Iterator

from stdnum import iban, luhn
from stdnum.au import tfn
from stdnum.ca import sin
from stdnum.de import idnr
from stdnum.fr import nir
from stdnum.in_ import aadhaar

from unprofile.facts.words import Words
from unprofile.text.identifiers import Span, find_spoken_numbers

_IBAN_START = re.compile(r"\b[a-z]{2} ?\d\d(?=(?P<rest>(?:[ .-]?[a-z\d]){11,30}))")
_GROUPS = re.compile(r"(?<![\w.,])\d{1,19}(?:[ -]\d{2,7}){0,6}(?![\w%]|[.,]\d)")
# National numbers that are written with spaces. `find_codes` takes any that has none.
_SPACED = (aadhaar, idnr, nir, sin, tfn)
_IP_ADDRESS = re.compile(
    r"(?<![\w.:])(?<!version )(?:(?:\d{1,3}\.){3}\d{1,3}|[\da-f]{0,4}(?::[\da-f]{0,4}){3,7})"
    r"(?!\w|\.\d)"
)
# National Insurance, Social Security, hardware addresses, and the code on the back of a card.
_OF_FIXED_SHAPE = re.compile(
    r"\b(?:[a-z]{2} \d\d \d\d \d\d [a-d]|\d{3}-\d\d-\d{4}|(?:[\da-f]{2}:){5}[\da-f]{2}"
    r"|(?<=cv[vc] )\d{3,4}|(?<=cv[vc]: )\d{3,4})\b"
)
_NUMBER_PLATE = re.compile(r"\b[A-Z]{2}\d\d ?[A-Z]{3}\b")
_CODE = re.compile(
    r"(?<![\w$£€₹.,/-])(?<!\d:)(?=[a-z_./-]{0,20}\d)\w{1,40}(?:[./-]\w{1,20}){0,6}(?![\w%])(?:\(\w\))?"
)
# Measures, spans of years, decimals, versions, ranges, round numbers and sizes.
_NOT_A_CODE = re.compile(
    r"\d{1,6}(?:[.x/-]\d+)*-?[a-z]{1,12}(?:-[a-z]+){0,3}|(?:19|20)\d\d[-/](?:19|20)?\d\d|\d+\.\d+"
    r"|v?\d{1,3}(?:\.\d{1,3}){1,3}|\d{1,4}-\d{1,4}|[1-9]\d{0,3}000+|\d+x\d+|[a-z]+-?(?:19|20)\d\d"
    r"|\d{1,5}|\d+/10+"
)


def find_ids(words: Words) -> Iterator[Span]:
    """Find ids that have a check digit or a fixed shape, or are read out digit by digit."""
    folded = words.folded
    yield from (span for span in find_spoken_numbers(folded) if span.kind == "id")
    if not words.has_digits:
        return
    yield from _ibans(folded)
    matches = [*_OF_FIXED_SHAPE.finditer(folded), *_NUMBER_PLATE.finditer(words.text)]
    matches += [match for match in _IP_ADDRESS.finditer(folded) if _is_ip_address(match[0])]
    matches += [match for match in _GROUPS.finditer(folded) if _checks_out(match[0])]
    yield from (Span(*match.span(), "id") for match in matches)


def find_codes(words: Words) -> Iterator[Span]:
    """Any other code with too many digits to be a count or a model's name."""
    for match in _CODE.finditer(words.folded) if words.has_digits else ():
        if sum(map(str.isdigit, match[0])) >= 5 and not _NOT_A_CODE.fullmatch(match[0]):
            yield Span(*match.span(), "id")


def _ibans(folded: str) -> Iterator[Span]:
    """Find IBANs. They may be grouped in any way, so only the check digits show where one ends."""
    for match in _IBAN_START.finditer(folded):
        ends = [match.end() + group.end() for group in re.finditer(r"\w+", match["rest"])]
        for end in reversed(ends):
            if iban.is_valid(folded[match.start() : end], check_country=False):
                yield Span(match.start(), end, "id")
                break


def _checks_out(number: str) -> bool:
    digits = re.sub(r"\D", "", number)
    # A mistyped card number fails its check, but still has the shape of one.
    if re.fullmatch(r"(?:\d{4}.?){4}", number) or (12 < len(digits) < 20 and luhn.is_valid(digits)):
        return True
    return len(digits) > 8 and " " in number and any(kind.is_valid(digits) for kind in _SPACED)


def _is_ip_address(text: str) -> bool:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return False
    return not (address.is_loopback or address.is_unspecified)
