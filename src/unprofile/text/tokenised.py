"""Undo a tokeniser's work: "did n't", "it ' s", "-lrb-", "& amp ;"."""

from unprofile.text.doc import Doc
from unprofile.text.english import words
from unprofile.text.tokens import Kind, Token

REASON = "tokenised text"
_CLITICS = words("n't 's 'm 'd 'll 're 've")
_HALVES = {
    ("gon", "na"),
    ("wan", "na"),
    ("got", "ta"),
    ("gim", "me"),
    ("lem", "me"),
}
_SECOND_HALVES = {second for _, second in _HALVES}
_BRACKETS = {"lrb": "(", "rrb": ")", "lsb": "[", "rsb": "]", "lcb": "{", "rcb": "}"}


def rejoin(doc: Doc) -> None:
    for token in doc:
        low, before, after = token.low, token.prev, token.next
        if low in _CLITICS:
            if before.kind in (Kind.WORD, Kind.NUMBER) and after.low != "'":
                _join(doc, before, token)
        elif low == "'":
            _rejoin_apostrophe(doc, token)
        elif low in _SECOND_HALVES:
            if (before.low, low) in _HALVES:
                _join(doc, before, token)
        elif low in _BRACKETS:
            if before.text == after.text == "-":
                _restore_bracket(doc, token)
        elif low == "amp" and before.text == "&":
            doc.remove(token, REASON)
            if after.text == ";":
                doc.remove(after, REASON)
        elif low == "`" and after.text == "`":
            _join(doc, token, after)
            doc.retype(token, '"', REASON)
        elif low in (".", "!", "?"):
            while token.next.text[:1] in (("!", "?") if low != "." else (".",)):
                _join(doc, token, token.next)


def _rejoin_apostrophe(doc: Doc, mark: Token) -> None:
    before, after = mark.prev, mark.next
    if after.low == "'":
        _join(doc, mark, after)
        doc.retype(mark, '"', REASON)
    elif before.kind is Kind.WORD and after.space and after.next.low != "'":
        ending = "n't" if after.low == "t" and before.low.endswith("n") else f"'{after.low}"
        if ending in _CLITICS:
            _join(doc, before, mark)
            _join(doc, before, after)


def _restore_bracket(doc: Doc, name: Token) -> None:
    opening_dash, closing_dash = name.prev, name.next
    opening_dash.kind = Kind.MARK
    doc.retype(opening_dash, _BRACKETS[name.low], REASON)
    doc.remove(name, REASON)
    doc.remove(closing_dash, REASON)


def _join(doc: Doc, first: Token, second: Token) -> None:
    # A run is cut to three marks, which say as much as more do and keep the joining linear.
    text = first.text + second.text
    if first.kind is Kind.MARK and len(text) > 3:
        text = text[:2] + ("?" if "?" in text else text[-1])
    space = second.next.space
    doc.retype(first, text.replace("’", "'"), REASON)
    doc.remove(second, REASON)
    first.next.space = space
