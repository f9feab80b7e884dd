"""Capitals where English needs them: at the start of a sentence, in "I" and in names."""

from unprofile.text.clauses import ends_sentence
from unprofile.text.doc import Doc
from unprofile.text.english import proper_names
from unprofile.text.tokens import Kind, Token

REASON = "capitals"


def capitalise(doc: Doc) -> None:
    at_start = True
    for token in doc:
        kind = token.kind
        if kind is Kind.WORD:
            if token.text.islower() and not token.fixed:
                doc.retype(token, _cased(token, at_start), REASON)
            at_start = False
        elif kind is Kind.BREAK:
            at_start = at_start or _starts_afresh(doc, token)
        elif kind is Kind.MARK:
            if ends_sentence(token):
                at_start = _is_full_stop(token)
        elif kind is not Kind.EMOJI or token.prev.kind is Kind.BREAK:
            at_start = False


def _cased(token: Token, at_start: bool) -> str:
    stem, mark, ending = token.text.partition("'")
    if stem == "i":
        is_label = token.next.text == ")" or (token.next.text == "." and token.next.next.low == "e")
        return token.text if is_label else f"I{mark}{ending}"
    cased = proper_names().get(stem, stem) + mark + ending
    return cased[0].upper() + cased[1:] if at_start and cased.islower() else cased


def _is_full_stop(mark: Token) -> bool:
    after = mark.next
    if mark.text == "…" or mark.text.startswith("..") or mark.text[0] == "!":
        # The author's sentence may go on: "Yahoo! is down".
        return False
    if after.text in ('"', "”", ")", "'", "’") and not after.space:
        # A sentence may go on after a quotation too: "Why?" they asked.
        return (after.next.raw or "")[:1].isupper()
    return bool(after.space) or after.kind is Kind.BREAK or (after.raw or "")[:1].isupper()


def _starts_afresh(doc: Doc, line_break: Token) -> bool:
    """A line that only continues a wrapped sentence, or a lower-case list, keeps its case."""
    line = doc.original[line_break.start : line_break.start + 12].lstrip("\r\n \t-*•>")
    return line_break.prev.kind is Kind.BREAK or line[:1].isupper()
