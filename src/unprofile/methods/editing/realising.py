"""The one place that makes a chosen edit, with the verbs, articles, capitals and marks it needs."""

from unprofile.methods.editing import agreement
from unprofile.methods.editing.capitals import capitalise
from unprofile.methods.editing.marks import mend_gap, tidy
from unprofile.methods.editing.proposal import Proposal
from unprofile.text.clauses import starts_sentence
from unprofile.text.doc import Doc
from unprofile.text.english import article_for
from unprofile.text.tokens import Kind, Token


def realise(doc: Doc, proposal: Proposal) -> None:
    if proposal.first.removed or proposal.last.removed:
        # An earlier edit has deleted this mark together with its words.
        return
    tokens, reason = proposal.tokens, proposal.reason
    opens = starts_sentence(tokens[0])
    for token in tokens if proposal.hides else ():
        if token.must_go:
            token.fact, token.must_go = None, False
    if wording := proposal.wordings[0]:
        verbs = agreement.verbs_to_change(tokens[0], wording)
        # Words that replace a name get a capital only if they open a sentence.
        if proposal.hides and opens and not tokens[0].text[0].islower():
            wording = wording[0].upper() + wording[1:]
        _reword(doc, tokens, wording.replace(",", " ,").split(), reason, not proposal.hides)
        for verb, form in verbs:
            _reword(doc, [verb], [form], reason)
    else:
        before, after = tokens[0].prev, tokens[-1].next
        for token in tokens:
            doc.remove(token, reason)
        mend_gap(doc, before, after, reason)
        after = next(token for token in (after, after.next) if not token.removed)
        is_first = opens if proposal.hides else before.kind is Kind.BREAK
        if is_first and not tokens[0].text[0].islower() and _may_be_capitalised(after, tokens[0]):
            doc.retype(after, after.text[0].upper() + after.text[1:], reason)


def finish(doc: Doc) -> None:
    tidy(doc)
    capitalise(doc)
    mend_articles(doc)


def mend_articles(doc: Doc) -> None:
    for token in doc:
        if token.low in ("a", "an") and not token.fixed and _has_new_neighbour(token):
            article = article_for(token.next.text)
            doc.retype(token, token.text[0] + article[1:], "article")


def _may_be_capitalised(word: Token, removed: Token) -> bool:
    is_word = word.kind is Kind.WORD and word.text.islower()
    return is_word and (removed.text[0].isupper() or removed.kind is Kind.NUMBER)


def _reword(
    doc: Doc, tokens: list[Token], pieces: list[str], reason: str, keeps_capital: bool = True
) -> None:
    opening = tokens[0]
    is_capital = opening.text[0].isupper() and opening.low.partition("'")[0] != "i"
    is_shouted = opening.text.isupper() and (len(opening.text) > 1 or pieces == [opening.low])
    if keeps_capital and is_capital and not is_shouted:
        pieces[0] = pieces[0][0].upper() + pieces[0][1:]
    while len(tokens) > 1 and len(pieces) > 1 and tokens[-1].text == pieces[-1]:
        del tokens[-1], pieces[-1]
    for token, piece in zip(tokens, pieces, strict=False):
        _retype(doc, token, piece, reason)
    anchor = tokens[-1]
    for piece in pieces[len(tokens) :]:
        anchor = doc.insert_after(anchor, piece, reason)
    for token in tokens[len(pieces) :]:
        doc.remove(token, reason)


def _retype(doc: Doc, token: Token, text: str, reason: str) -> None:
    was, after = token.kind, token.next
    if text == token.text:
        return
    doc.retype(token, text, reason)
    if text[0].isalpha():
        token.kind = Kind.WORD
        if was is not Kind.WORD and token.prev.kind is Kind.WORD:
            doc.respace(token, " ", reason)
    elif text[0] in ".,?-":
        token.kind = Kind.MARK
        doc.respace(token, " " * (text == "-"), reason)
    else:
        return
    if after.kind in (Kind.WORD, Kind.NUMBER) and not after.space and after.low[0] not in "'-":
        doc.respace(after, " ", reason)


def _has_new_neighbour(article: Token) -> bool:
    word = article.next
    if word.kind is not Kind.WORD:
        return False
    moved = word.start != article.start + len(article.raw or "") + len(word.space)
    return moved or word.low != (word.raw or "").lower()
