"""Stretches that are not prose: identifiers, URLs, code and placeholders."""

import re
from typing import NamedTuple

IDENTIFIER_KINDS = ("email", "handle", "phone", "url")


class Span(NamedTuple):
    start: int
    end: int
    kind: str


_DOMAIN_END = r"(?:com|org|net|edu|gov|io|co\.uk|org\.uk|ac\.uk|info|dev|app|ly|de|fr)"
# Every repeat is bounded or starts only at a boundary, so that matching stays linear.
_PATTERNS = {
    "code": r"(?s:```.{0,20000}?```)|(?s:^~~~.{0,20000}?^~~~)|``[^`\n]{1,500}``|`[^`\n]{1,500}`"
    r"|(?s:<code>.{0,5000}?</code>)",
    "url": r"\b(?i:(?:https?|ftp|file)://|www\.)(?:[^\s<>\"“”()\[\]]|\([^\s()<>]{0,200}\))+"
    r"(?<![.,;:!?'’*])"
    rf"|(?<![\w@.+-])(?:[A-Za-z0-9-]{{1,63}}\.){{1,4}}{_DOMAIN_END}(?![\w@-]|\.\w+@)"
    r"(?:/[^\s<>\"“”()\[\]]*(?<![.,;:!?'’]))?",
    "email": r"(?<![\w.+%-])\w[\w.+%'-]{0,63}(?:@|\ ?[\[(]at[\])]\ ?)"
    r"[\w-]{1,63}(?:(?:\.|\ ?[\[(]dot[\])]\ ?)[\w-]{1,63}){1,6}",
    "handle": r"(?<![\w@])@(?!\d{1,4}(?i:[ap]m|ish|k)?\b)\w{1,50}(?:[.-]\w{1,50}){0,4}"
    r"(?:@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4})?|(?<![\w/])/?u/[\w-]{3,30}",
    "placeholder": r"\{\{[^{}\n]{0,200}\}\}|\{%[^{}\n]{0,200}%\}|[$%]?\{[\w.:!<>\[\]-]{0,60}\}"
    r"|(?<!\d)%(?:\d{1,2}\$|\(\w{1,40}\))?[-+0#]?\d{0,3}(?:\.\d{1,2})?[sdifxr@](?![A-Za-z])"
    r"|%[A-Z_]{2,40}%|\$[A-Z_][A-Z0-9_]{2,40}\b"
    r"|</?[A-Za-z][\w:-]{0,40}(?:\ [\w-]{1,40}=[^<>\n]{0,500})?\ ?/?>|&#?\w{2,8};"
    r"|\[(?:email|handle|phone|url|name|deleted|removed|redacted|[A-Z][A-Z0-9_]{1,40})\]",
    "phone": r"(?<![\w$€£#/+-])(?<!\d[.,:])(?:"
    r"\+\ ?\d{1,3}(?:[\ .-]?(?:\(\d{1,4}\)|\d)){6,13}"
    r"|(?:1[\ .-]?)?(?:\(\ ?\d{3}\ ?\)[\ .-]{0,3}|\d{3}(?:[\ ./-]|\ -\ ))"
    r"\d{3}(?:[\ .-]|\ -\ )?\d{4}"
    r"|\(?0\d{1,4}\)?(?:[\ ./-]?\d){7,9}"
    r"|[2-9]\d{2}[2-9]\d{6}"
    r"|[2-9]\d{2}-(?!\d{2}00)\d{4}"
    r")(?![\w%]|[.,:/-]\d)",
    "path": r"(?<![\w/\\.~:-])(?:(?:~|\.{1,2})?(?:/[\w.-]{1,80}){2,20}(?<!\.)"
    r"|[A-Za-z]:(?:\\[\w.-]{1,80}){1,20}(?<!\.)|/?r/\w{2,30}"
    r"|[\w-]{1,80}\.(?:txt|csv|jsonl?|py|js|html?|pdf|docx?|xlsx?|png|jpe?g|gif|zip|exe|md|sh)\b)",
}
_SPAN = re.compile("|".join(f"(?P<{kind}>{p})" for kind, p in _PATTERNS.items()), re.MULTILINE)
# Most texts hold none of these, and need no further search.
_HINT = re.compile(r"[`~@{%$<&\[/\\]|\d[\d\ ().-]{6}|\w\.\w|\(at\)")
_DATE = re.compile(r"\d{1,2}([./-])\d{1,2}\1\d{4}\b")
_LETTER = re.compile(r"[^\W\d_]")


def find_spans(text: str) -> list[Span]:
    """Sorted, disjoint spans that every method must pass through exactly."""
    if not _HINT.search(text):
        return []
    return [
        Span(match.start(), match.end(), str(match.lastgroup))
        for match in _SPAN.finditer(text)
        if not (match.lastgroup == "phone" and _DATE.match(match.group()))
    ]


def find_identifiers(text: str) -> list[Span]:
    return [span for span in find_spans(text) if span.kind in IDENTIFIER_KINDS]


def prose_of(text: str) -> str:
    """The text with its spans blanked out, offsets unchanged."""
    parts, position = [], 0
    for start, end, _ in find_spans(text):
        parts += [text[position:start], " " * (end - start)]
        position = end
    return "".join([*parts, text[position:]])


def has_prose(text: str) -> bool:
    return _LETTER.search(prose_of(text)) is not None
