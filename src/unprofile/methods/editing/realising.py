"""The one place that makes a chosen edit, with the verbs, articles, capitals and marks it needs."""

import re

from unprofile.methods.editing import agreement
from unprofile.methods.editing.capitals import capitalise
from unprofile.methods.editing.marks import mend_gap, tidy
from unprofile.methods.editing.proposal import Proposal
from unprofile.text.english import article_for
from unprofile.text.tokens import Draft, Kind, Token

_PIECE = re.compile(r"[^\s,]+|,")


def realise(draft: Draft, proposal: Proposal) -> None:
    if proposal.first.removed or proposal.last.removed:
        # A mark that went with an earlier edit's words.
        return
    tokens, reason = proposal.tokens, proposal.reason
    if wording := proposal.wordings[0]:
        verbs = agreement.verbs_to_change(tokens[0], wording)
        _reword(draft, tokens, _PIECE.findall(wording), reason)
        for verb, form in verbs:
            _reword(draft, [verb], [form], reason)
    else:
        before, after = tokens[0].prev, tokens[-1].next
        for token in tokens:
            draft.remove(token, reason)
        mend_gap(draft, before, after, reason)
        if tokens[0].text[0].isupper() and after.text.islower() and before.kind is Kind.BREAK:
            draft.retype(after, after.text.capitalize(), reason)


def finish(draft: Draft) -> None:
    tidy(draft)
    capitalise(draft)
    for token in draft:
        if token.low in ("a", "an") and not token.fixed and _has_new_neighbour(token):
            article = article_for(token.next.text)
            draft.retype(token, token.text[0] + article[1:], "article")


def _reword(draft: Draft, tokens: list[Token], pieces: list[str], reason: str) -> None:
    opening = tokens[0]
    is_capital = opening.text[0].isupper() and opening.low.partition("'")[0] != "i"
    is_shouted = opening.text.isupper() and (len(opening.text) > 1 or pieces == [opening.low])
    if is_capital and not is_shouted:
        pieces[0] = pieces[0][0].upper() + pieces[0][1:]
    while len(tokens) > 1 and len(pieces) > 1 and tokens[-1].text == pieces[-1]:
        del tokens[-1], pieces[-1]
    for token, piece in zip(tokens, pieces, strict=False):
        _retype(draft, token, piece, reason)
    anchor = tokens[-1]
    for piece in pieces[len(tokens) :]:
        anchor = draft.insert_after(anchor, piece, reason)
    for token in tokens[len(pieces) :]:
        draft.remove(token, reason)


def _retype(draft: Draft, token: Token, text: str, reason: str) -> None:
    was, after = token.kind, token.next
    if text == token.text:
        return
    draft.retype(token, text, reason)
    if text[0].isalpha():
        token.kind = Kind.WORD
        if was is not Kind.WORD and token.prev.kind is Kind.WORD:
            draft.respace(token, " ", reason)
    elif text[0] in ".,?-":
        token.kind = Kind.MARK
        draft.respace(token, " " * (text == "-"), reason)
    else:
        return
    if after.kind in (Kind.WORD, Kind.NUMBER) and not after.space:
        draft.respace(after, " ", reason)


def _has_new_neighbour(article: Token) -> bool:
    word = article.next
    if word.kind is not Kind.WORD:
        return False
    moved = word.start != article.start + len(article.raw or "") + len(word.space)
    return moved or word.low != (word.raw or "").lower()
