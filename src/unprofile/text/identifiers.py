"""E-mail addresses, handles, phone numbers and links, however they are typed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from unprofile.text.numbers import DIGIT_WORD

IDENTIFIER_KINDS = ("email", "handle", "phone", "url")


class Span(NamedTuple):
    start: int
    end: int
    kind: str


#: What masking writes, such as "[place]" or "[name 2]".
MASK = (
    r"\[(?:email|handle|phone|url|name|id|place|organisation|date|age|gender|family|job|health"
    r"|identity|money|legal|secret|term)(?: \d{1,7})?\]"
)

# Combining accents are removed too, since a pattern does not count them as letters.
_ACCENTS = re.compile("[\u0300-\u036f]+")
_INVISIBLE = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_AS_ASCII = {
    **dict.fromkeys([0xA0, 0x202F, 0x205F, 0x3000, *range(0x2000, 0x200B)], " "),
    **dict.fromkeys([0x2212, *range(0x2010, 0x2016)], "-"),
    **dict.fromkeys([0x2019, 0x02BC], "'"),
    **{wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)},
}

# Every repeat is bounded or starts only at a boundary, so that matching stays linear.
_DOMAIN_END = r"(?:com|org|net|edu|gov|io|co\.uk|org\.uk|ac\.uk|info|dev|app|ly|de|fr)"
_URL = re.compile(
    r"\b(?i:(?:https?|ftp|file)://|www\.)"
    rf"(?:[^\s<>\"“”`()\[\]]|\([^\s()<>]{{0,200}}\)|{MASK})+(?<![.,;:!?'*])"
    rf"|(?<![\w@.+-])(?:[A-Za-z0-9-]{{1,63}}\.){{1,4}}{_DOMAIN_END}(?![\w@-]|\.\w+@)"
    rf"(?:/(?:[^\s<>\"“”`()\[\]]|{MASK})*(?<![.,;:!?']))?"
)

_LOCAL = r"(?<![\w+%])(?<!\w[.'-])\w(?:[\w.+%'-]|\\_){0,63}"
_AT = r"(?:\\?@|&\#0?64;|&\#x40;|&commat;|%40| ?[\[({<] ?(?:at|@) ?[\])}>] ?)"
_DOT = r"(?:\.|&\#0?46;| ?[\[({<] ?(?:dot|\.) ?[\])}>] ?)"
_LOOSE_DOT = rf"(?:{_DOT}| dot | \. ?)"
_PROVIDER = r"(?:gmail|googlemail|hotmail|yahoo|outlook|icloud|aol|protonmail|btinternet|gmx)"
_COMMON_END = (
    rf"(?:(?:co|ac|org|gov|nhs|com|edu){_LOOSE_DOT}(?:uk|au|nz|in|za)"
    r"|com|org|net|edu|gov|io|info|de|fr|ca|ie|uk)\b"
)
_LOOSE_DOMAIN = rf"(?:[\w-]{{1,63}}{_LOOSE_DOT}){{1,3}}?{_COMMON_END}"
# These words do not start an address: "find me at example.com" only names a site.
_NOT_A_MAILBOX = (
    r"(?!(?:me|us|it|them|him|her|you|is|are|am|was|out|up|on|more|here|now|online|available|look"
    r"|works?|working|worked|account|address|e?-?mail) )"
)
_EMAIL = re.compile(
    rf"{_LOCAL}{_AT}[\w-]{{1,63}}(?:{_DOT}[\w-]{{1,63}}){{1,6}}"
    rf"|{_NOT_A_MAILBOX}{_LOCAL}(?: dot \w{{1,30}}){{0,2}}(?:"
    rf" ?{_AT} ?{_LOOSE_DOMAIN}(?!/)"
    rf"| at (?:{_PROVIDER}(?:{_LOOSE_DOT}| ){_COMMON_END}"
    rf"|(?:[\w-]{{1,63}}(?: dot | ?[\[(]dot[\])] ?)){{1,3}}?{_COMMON_END})"
    rf"|{_AT}{_PROVIDER}\b(?:[, ] ?com\b)?)"
    rf"|(?<![\w.])[a-z]{{1,30}}[._][\w.]{{1,30}} at {_LOOSE_DOMAIN}(?!/)",
    re.IGNORECASE,
)
_MAY_BE_EMAIL = re.compile(r"@|&#|&commat|%40|[\[({<] ?at| at \S+(?: dot | ?[.(\[] ?\w| com)", re.I)

_HANDLE_PART = r"(?:\w|\\_){1,50}"
_HANDLE = re.compile(
    rf"(?<![\w@])@(?!\d{{1,4}}(?i:[ap]m|ish|k)?\b){_HANDLE_PART}(?:[.-]{_HANDLE_PART}){{0,4}}"
    r"(?:@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4})?"
    r"|(?:(?<![\w/])/?u/|(?<=reddit\.com/)u(?:ser)?/)(?:[\w-]|\\_){3,30}"
)
# WhatsApp sets a mention's name, spaces included, between two direction marks.
_MENTION = re.compile("@\u2068[^\u2069\n]{1,80}\u2069")
_NAMED_HANDLE = re.compile(
    r"\b(?:insta(?:gram)?|ig|snap(?:chat)?|discord|tiktok|twitter|telegram|venmo|skype|gamertag)"
    r"(?: (?:handle|name|id|username))?(?: is | ?: ?)"
    r"(?P<handle>[a-z]{1,30}(?:[_\d#]|\.(?!com\b)(?=\w))[\w.#]{0,30}(?<!\.))",
    re.IGNORECASE,
)
_CODE_BLOCK = re.compile(r"```.{0,20000}?```|^~~~.{0,20000}?^~~~", re.DOTALL | re.MULTILINE)

_EXTENSION = r"(?:,? ?(?i:x|ext\.?|extension) ?\d{1,6})?"
_PHONE_END = rf"{_EXTENSION}(?![\d%]|[.:-]\d|[,/]\d{{1,3}}(?![\d .-]{{5}}))"
_PHONE = re.compile(
    r"(?<![\d$€£#+])(?<!\d[.:-])(?:"
    r"(?P<international>\(?(?:\+ ?|(?<!\w)00)[1-9]\d{0,2}\)?"
    r"(?:[ .-]{0,3}(?:\(\d{1,4}\)|\d)){6,13})"
    # These are unmistakable even when glued to a word.
    r"|(?:1[ .-]?)?(?:\( ?\d{3} ?\)[ .-]{0,3}\d{3}[ .-]{0,3}"
    r"|\d{3}(?:[ ./-]| - )\d{3}(?:[ .-]| - ))\d{4}"
    r"|0[1-9]\d{1,3} \d{3,4} ?\d{3,4}"
    r"|(?:(?<![\w/-])|(?<=\b(?i:tel|mob))|(?<=[a-z]-)|(?<=\d{4}/))(?<!\b\d,)(?:"
    r"\d{3}[ ./-]\d{7}|\(?0\d{1,4}\)?(?:[ ./-]?\d){7,9}|1?[2-9]\d{2}[2-9]\d{6}"
    r"|(?P<local>[2-9]\d{2}-(?!\d{2}00)\d{4}))(?![A-Z_])"
    rf"){_PHONE_END}"
)
# After these words, a number in any country's format is taken for a phone number.
_ANNOUNCED_PHONE = re.compile(
    r"(?:\b(?:call|ring|text|dial|phone|telephone|tel|ph|mobile|mob|cell|landline|fax|whatsapp"
    r"|(?:my|his|her|our|contact|home|work) (?:new )?number|(?:reach|contact) (?:me|us))"
    r"(?:[ .:=#-]{1,3}(?:me|us|him|her|them|back|number|no|is|was|on|at)\b){0,3}[ .:=#-]{0,3}"
    r"|wa\.me/)"
    rf"(?P<number>\(?\d(?:[ .()-]{{0,2}}\d){{6,14}}{_PHONE_END})",
    re.IGNORECASE,
)
_SPOKEN_NUMBER = re.compile(rf"\b{DIGIT_WORD}(?:[ ,-]{{1,2}}{DIGIT_WORD}){{6,40}}\b", re.I)
_MAY_BE_SPOKEN = re.compile("zero|two|three|four|five|six|seven|eight|nine")
_MAX_PHONE_DIGITS = 13
_MAY_BE_PHONE = re.compile(r"\d[\d ()./-]{6}")
_DATE = re.compile(r"\d{1,2}([./-])\d{1,2}\1\d{4}\b|(?:19|20)\d\d([./-])(?:\d\d?\2\d\d?|\d{4})\b")


def find_identifiers(text: str) -> list[Span]:
    """Identifiers in order, also those inside markup. Only a link can hold another of them."""
    plain, offsets = _as_plain(text)
    links = [Span(*m.span(), "url") for m in _URL.finditer(plain)] if _may_link(plain) else []
    found = [*_emails(plain), *_handles(plain), *_phones(plain, text, links)]
    if offsets is not None:
        found, links = (
            [Span(offsets[s.start], _past_accents(text, offsets[s.end - 1]), s.kind) for s in spans]
            for spans in (found, links)
        )
        found += [Span(*match.span(), "handle") for match in _MENTION.finditer(text)]
    found = outermost(found)
    # The domain of a loosely typed address is not a link as well.
    covered = {index for span in found for index in range(span.start, span.end)} if links else ()
    return sorted([*found, *(link for link in links if link.start not in covered)])


def find_spoken_numbers(text: str) -> Iterator[Span]:
    """Find numbers that are read out digit by digit. One too long for a phone is an "id"."""
    for match in _SPOKEN_NUMBER.finditer(text) if _MAY_BE_SPOKEN.search(text.lower()) else ():
        digits = re.findall(r"\w+", match[0].lower())
        if "two three four five" not in " ".join(digits):
            yield Span(*match.span(), "phone" if len(digits) <= _MAX_PHONE_DIGITS else "id")


def outermost(spans: list[Span]) -> list[Span]:
    """Sort the spans and drop overlaps. The earliest start wins, and then the longest span."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or kept[-1].end <= span.start:
            kept.append(span)
    return kept


def _as_plain(text: str) -> tuple[str, list[int] | None]:
    """Return the text with ASCII spaces, dashes and digits.

    If invisible characters were removed, also return the original offset of each character that is
    left.
    """
    if text.isascii():
        return text, None
    plain = text.translate(_AS_ASCII)
    if not _INVISIBLE.search(plain):
        return plain, None
    offsets = [index for index, char in enumerate(plain) if not _INVISIBLE.match(char)]
    return _INVISIBLE.sub("", plain), offsets


def _past_accents(text: str, letter: int) -> int:
    accents = _ACCENTS.match(text, letter + 1)
    return accents.end() if accents else letter + 1


def _may_link(plain: str) -> bool:
    return "://" in plain or re.search(r"\.(?<=\w\.)\w", plain) is not None


def _emails(plain: str) -> Iterator[Span]:
    if _MAY_BE_EMAIL.search(plain):
        yield from (Span(*match.span(), "email") for match in _EMAIL.finditer(plain))


def _handles(plain: str) -> Iterator[Span]:
    if "@" in plain or "u/" in plain or "user/" in plain:
        # In a block of code, "@" opens a decorator or a package's scope.
        prose = _CODE_BLOCK.sub(lambda block: " " * len(block[0]), plain)
        yield from (Span(*match.span(), "handle") for match in _HANDLE.finditer(prose))
    if re.search(r"[_\d#.](?<=[A-Za-z].)(?:(?<!\.)|\w)", plain):
        yield from (Span(*m.span("handle"), "handle") for m in _NAMED_HANDLE.finditer(plain))


def _phones(plain: str, typed: str, links: list[Span]) -> Iterator[Span]:
    yield from (span for span in find_spoken_numbers(plain) if span.kind == "phone")
    if not _MAY_BE_PHONE.search(plain):
        return
    in_link = {index for link in links for index in range(link.start, link.end)}
    for match in _PHONE.finditer(plain):
        if match["international"]:
            is_phone = _can_be_dialled(match["international"])
        else:
            # An en dash marks a range of numbers, and digits inside a link mostly identify a page.
            is_range = match["local"] and typed[match.start() + 3] == "–"
            is_phone = not (is_range or _DATE.match(match[0]) or match.start() in in_link)
        if is_phone:
            yield Span(*match.span(), "phone")
    for match in _ANNOUNCED_PHONE.finditer(plain):
        if not _DATE.match(match["number"]):
            yield Span(*match.span("number"), "phone")


def _can_be_dialled(international: str) -> bool:
    digits = re.sub(r"\D", "", international).removeprefix("00")
    # A mistyped number of full length still tells most of the right one.
    if len(digits) >= 11:
        return True
    import phonenumbers

    try:
        number = phonenumbers.parse(f"+{digits}")
    except phonenumbers.NumberParseException:
        return False
    verdict = phonenumbers.is_possible_number_with_reason(number)
    return verdict == phonenumbers.ValidationResult.IS_POSSIBLE
