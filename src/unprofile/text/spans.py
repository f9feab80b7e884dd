"""Stretches that are not prose: identifiers, URLs, code, masks and placeholders."""

import re

from unprofile.text.identifiers import IDENTIFIER_KINDS, MASK, Span, find_identifiers, outermost

__all__ = [
    "IDENTIFIER_KINDS",
    "Span",
    "find_identifiers",
    "find_markup",
    "find_spans",
    "has_prose",
    "prose_of",
]

# Every repeat is bounded or starts only at a boundary, so that matching stays linear.
_PATTERNS = {
    "code": r"(?s:```.{0,20000}?```)|(?s:^~~~.{0,20000}?^~~~)|``[^`\n]{1,500}``|`[^`\n]{1,500}`"
    r"|(?s:<code>.{0,5000}?</code>)",
    "placeholder": r"\{\{[^{}\n]{0,200}\}\}|\{%[^{}\n]{0,200}%\}|[$%]?\{[\w.:!<>\[\]-]{0,60}\}"
    r"|(?<!\d)%(?:\d{1,2}\$|\(\w{1,40}\))?[-+0#]?\d{0,3}(?:\.\d{1,2})?[sdifxr@](?![A-Za-z])"
    r"|%[A-Z_]{2,40}%|\$[A-Z_][A-Z0-9_]{2,40}\b"
    r"|</?[A-Za-z][\w:-]{0,40}(?:\ [\w-]{1,40}=[^<>\n]{0,500})?\ ?/?>|&#?\w{2,8};"
    rf"|{MASK}|\[(?:deleted|removed|redacted|[A-Z][A-Z0-9_]{{1,40}})\]",
    "path": r"(?<![\w/\\.~:-])(?:(?:~|\.{1,2})?(?:/[\w.-]{1,80}){2,20}(?<!\.)"
    r"|[A-Za-z]:(?:\\[\w.-]{1,80}){1,20}(?<!\.)|/?r/\w{2,30}"
    r"|[\w-]{1,80}\.(?:txt|csv|jsonl?|py|js|html?|pdf|docx?|xlsx?|png|jpe?g|gif|zip|exe|md|sh)\b)",
}
_MARKUP = re.compile("|".join(f"(?P<{kind}>{p})" for kind, p in _PATTERNS.items()), re.MULTILINE)
# Most texts hold none of these, and need no further search.
_HINT = re.compile(r"[`~{%$<&\[/\\]|\.(?<=\w\.)\w")
_LETTER = re.compile(r"[^\W\d_]")


def find_spans(text: str) -> list[Span]:
    """Sorted, disjoint spans that every method must pass through exactly."""
    return outermost([*find_identifiers(text), *find_markup(text)])


def find_markup(text: str) -> list[Span]:
    """Sorted, disjoint spans of code, paths, masks and other placeholders."""
    if not _HINT.search(text):
        return []
    return [Span(*match.span(), str(match.lastgroup)) for match in _MARKUP.finditer(text)]


def prose_of(text: str) -> str:
    """The text with its spans blanked out, offsets unchanged."""
    parts, position = [], 0
    for start, end, _ in find_spans(text):
        parts += [text[position:start], " " * (end - start)]
        position = end
    return "".join([*parts, text[position:]])


def has_prose(text: str) -> bool:
    return _LETTER.search(prose_of(text)) is not None
