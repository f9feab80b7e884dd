"""Passwords, PINs, keys and tokens."""

import re
from collections.abc import Iterator

from unprofile.facts.words import Words
from unprofile.text.identifiers import MASK, Span

_HINT = re.compile("pass|pw|pin|secret|token|key|code|bearer|://")
_NAMED = (
    r"(?:pass(?:word|wd|code|phrase)|(?<![a-z])(?:pwd?|pin(?: code| number)?|(?<=_)pass)|secret"
    r"|token|(?:api|access|secret|private|licen[cs]e|product|recovery|wi-?fi)[ _-]?key"
    r"|(?:recovery|backup|verification|security|door|alarm|access) code)"
)
_VALUE = (
    rf"(?!{MASK})(?:(?P<quote>[\"'`])(?P<quoted>[^\n]{{1,200}}?)(?P=quote)"
    r"|(?P<bare>[^\s\"'`]{3,500}(?<![.,;:)?}\]])))"
)
_ANNOUNCED = re.compile(
    rf"{_NAMED}(?:(?P<set>[\"']? ?=|[\"']: ?|(?<=word):) ?"
    r"|:? (?:(?:is|was|to)(?: now| still)?:? )?|:)"
    rf"{_VALUE}"
)
# A password often has a digit or a sign inside it, and an ordinary word does not.
_UNLIKE_A_WORD = re.compile(r"\d.*\d|[^\W\d]\d|\d[^\W\d]{3}|\w[!#$%&*@^+_]+\w")
# These say where a program gets a secret from, and are not the secret itself.
_REFERENCE = re.compile(r"[$<{%*]\D*$|[\w.]+[(\[]|(?:none|null|true|false)$")
_IN_ITS_PLACE = re.compile(
    r"://[^\s/:@]{0,100}:(?P<password>[^\s/]{1,200})@"
    r"|\bbearer (?P<token>[\w.~+/=-]{16,4000}(?<!\.))"
    r"|(?P<block>-----begin [a-z ]{0,20}private key-----[\w\s+/=:,\\]{0,10000}"
    r"(?:-----end [a-z ]{0,20}private key-----)?)"
)
_LONG_RUN = re.compile(r"(?<![\w+-])[\w+-]{20,}(?:[./][\w+-]{8,}){0,20}={0,2}", re.ASCII)
_SWITCH = re.compile(r"[A-Za-z]\d|\d[A-Za-z]")


def find_secrets(words: Words) -> Iterator[Span]:
    """Find the secrets that the words or the marks around them announce."""
    if not _HINT.search(words.folded):
        return
    for match in _IN_ITS_PLACE.finditer(words.folded):
        yield Span(*match.span(str(match.lastgroup)), "secret")
    for match in _ANNOUNCED.finditer(words.folded):
        part = "quoted" if match["quoted"] else "bare"
        if match["set"] or _UNLIKE_A_WORD.search(match[part]):
            if not _REFERENCE.match(match[part]):
                yield Span(*match.span(part), "secret")


def find_keys(words: Words) -> Iterator[Span]:
    """Find long runs that keep switching between letters and digits, as random keys do."""
    for match in _LONG_RUN.finditer(words.text) if words.has_digits else ():
        if len(_SWITCH.findall(match[0])) >= 3:
            yield Span(*match.span(), "secret")
