"""Undo a tokeniser's work: "did n't", "it ' s", "-lrb-", "& amp ;"."""

from unprofile.text.english import words
from unprofile.text.tokens import Draft, Kind, Token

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


def rejoin(draft: Draft) -> None:
    for token in draft:
        low, before, after = token.low, token.prev, token.next
        if low in _CLITICS:
            if before.kind in (Kind.WORD, Kind.NUMBER) and after.low != "'":
                _join(draft, before, token)
        elif low == "'":
            _rejoin_apostrophe(draft, token)
        elif low in _SECOND_HALVES:
            if (before.low, low) in _HALVES:
                _join(draft, before, token)
        elif low in _BRACKETS:
            if before.text == after.text == "-":
                _restore_bracket(draft, token)
        elif low == "amp" and before.text == "&":
            draft.remove(token, REASON)
            if after.text == ";":
                draft.remove(after, REASON)
        elif low == "`" and after.text == "`":
            _join(draft, token, after)
            draft.retype(token, '"', REASON)
        elif low in (".", "!", "?"):
            while token.next.text[:1] in (("!", "?") if low != "." else (".",)):
                _join(draft, token, token.next)


def _rejoin_apostrophe(draft: Draft, mark: Token) -> None:
    before, after = mark.prev, mark.next
    if after.low == "'":
        _join(draft, mark, after)
        draft.retype(mark, '"', REASON)
    elif before.kind is Kind.WORD and after.space and after.next.low != "'":
        ending = "n't" if after.low == "t" and before.low.endswith("n") else f"'{after.low}"
        if ending in _CLITICS:
            _join(draft, before, mark)
            _join(draft, before, after)


def _restore_bracket(draft: Draft, name: Token) -> None:
    opening_dash, closing_dash = name.prev, name.next
    opening_dash.kind = Kind.MARK
    draft.retype(opening_dash, _BRACKETS[name.low], REASON)
    draft.remove(name, REASON)
    draft.remove(closing_dash, REASON)


def _join(draft: Draft, first: Token, second: Token) -> None:
    # Three marks say all that any longer run does, and keep the joining linear.
    text = first.text + second.text
    if first.kind is Kind.MARK and len(text) > 3:
        text = text[:2] + ("?" if "?" in text else text[-1])
    space = second.next.space
    draft.retype(first, text.replace("’", "'"), REASON)
    draft.remove(second, REASON)
    first.next.space = space
