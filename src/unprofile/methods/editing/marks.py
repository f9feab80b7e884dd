"""Mend the marks and spaces that the author, a tokeniser or an edit left."""

from unprofile.text.clauses import (
    DASHES,
    SENTENCE_ENDS,
    closes_sentence,
    ends_sentence,
    needs_more,
)
from unprofile.text.doc import Doc
from unprofile.text.english import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    MID_ADVERBS,
    words,
)
from unprofile.text.questions import ends_question
from unprofile.text.tokens import OPENERS, Kind, Token, stretch

REASON = "punctuation"
_CLOSERS = frozenset(",.?!;:)]%")
_PAUSES = frozenset(",;:")
_BULLETS = words("- * • + > # | – —")
_STRAIGHT = {"“": '"', "”": '"', "‘": "'", "’": "'"}
_PAIRS = {"(": ")", "[": "]", "*": "*", "**": "**"}
# No comma belongs after these words, so both commas around a deleted filler are removed.
_RUNS_ON = CONJUNCTIONS | AUXILIARIES | DETERMINERS | MID_ADVERBS - {"too", "now"}
_RUNS_ON = _RUNS_ON - {"that", "this", "though"} | words("i he she we they of to in with for at")
_LEAD_INS = words("and but so")


def mend_gap(doc: Doc, before: Token, after: Token, reason: str) -> None:
    """Remove the marks that only served the words deleted between two tokens."""
    spare: list[Token] = []
    is_pause = after.text == "," or after.text in DASHES
    opens = closes_sentence(before) or before.text in OPENERS
    if _PAIRS.get(before.text) == after.text:
        spare = [before, after]
    elif opens or (before.low in _LEAD_INS and closes_sentence(before.prev)):
        is_empty = ends_sentence(after) and (opens or after.next.kind is Kind.WORD)
        spare = [after] if is_pause or is_empty else []
    elif before.text == "," or before.text in DASHES:
        if closes_sentence(after) or after.text == ")":
            spare = [before]
        elif is_pause:
            spare = [before, after] if before.prev.low in _RUNS_ON else [after]
    elif after.text == "," and before.low in _RUNS_ON:
        spare = [after]
    for mark in spare:
        doc.remove(mark, reason)


def tidy(doc: Doc) -> None:
    first = last = None
    in_quotes = False
    for token in doc:
        if token.kind is Kind.MARK:
            if not token.fixed and _is_redundant(doc, token):
                doc.remove(token, REASON)
                continue
            doc.retype(token, _STRAIGHT.get(token.text, token.text), REASON)
            in_quotes ^= token.text == '"'
            _space_mark(doc, token, in_quotes)
        if token.space.strip("\t") not in ("", " ") and token.prev.kind is not Kind.BREAK:
            doc.respace(token, " ")
        if token.kind is not Kind.BREAK:
            last = token
            if token.prev.kind is Kind.BREAK:
                first = token
    if first and last and not last.removed and not last.fixed.startswith(("quot", "mark")):
        _close(doc, first, last)


def _space_mark(doc: Doc, mark: Token, in_quotes: bool) -> None:
    text, before, after = mark.text, mark.prev, mark.next
    if text == "," and after.kind is before.kind is Kind.WORD:
        doc.respace(after, after.space or " ")
    if text == '"':
        if mark.space and after.space and before.kind is not Kind.NUMBER:
            doc.respace(after if in_quotes else mark, "")
        elif mark.space and not in_quotes and after.kind is Kind.BREAK:
            doc.respace(mark, "")
        elif not in_quotes and after.kind is Kind.WORD and after.start > mark.start + 1:
            # The words between the mark and the next word were deleted, so a space is needed.
            doc.respace(after, after.space or " ")
    elif text in _CLOSERS:
        hangs = after.space or after.kind in (Kind.BREAK, Kind.MARK)
        if hangs and before.kind is not Kind.BREAK and after.text != "=":
            doc.respace(mark, "")
    elif text in ("(", "[") or (text == "$" and after.kind is Kind.NUMBER):
        # A bracket that touches the mark before it may end an emoticon, as in ":0(".
        if mark.space or text == "$" or before.kind in (Kind.BREAK, Kind.WORD):
            doc.respace(after, "")


def _is_redundant(doc: Doc, mark: Token) -> bool:
    before = mark.prev
    if mark.text not in _PAUSES and mark.text not in (".", "?"):
        return False
    if before.kind is Kind.BREAK:
        return bool(mark.next.space) and mark.text != ":"
    if before.kind is Kind.WORD:
        return mark.text == "." and before.text.endswith(".")
    if before.kind is not Kind.MARK or before.fixed or ":" in (mark.text, before.text):
        return False
    if (before.text, mark.text) == ("?", ",") and mark.next.text.islower():
        return False  # The question lies inside a longer sentence.
    if before.text in _PAUSES or (
        mark.text == "?" and before.text == "." and ends_sentence(before)
    ):
        doc.remove(before, REASON)
        return False
    return ends_sentence(before) or before.text == mark.text


def _close(doc: Doc, first: Token, last: Token) -> None:
    """End the text's last line with a full stop, unless it is a list item or is cut short."""
    is_item = first.text in _BULLETS or (first.kind is Kind.NUMBER and first.next.text in ".)")
    stands_alone = first.prev.text == "" or first.prev.prev.kind is Kind.BREAK
    is_item |= sum(token.text == "|" for token in stretch(first, last)) > 1
    if is_item or not (stands_alone or first.prev.prev.text in SENTENCE_ENDS):
        return
    is_open = last.kind in (Kind.WORD, Kind.NUMBER) and not last.text.endswith(".")
    if is_open and (ends_question(last) or not needs_more(last) or last.low in AUXILIARIES):
        last = doc.insert_after(last, "?" if ends_question(last) else ".", REASON)
    if last.next.text == "":
        doc.respace(last.next, "")
