"""One way of punctuating: no exclamations, runs of marks or stress marks."""

from collections.abc import Iterator

from unprofile.methods.editing.doubts import Form
from unprofile.methods.editing.proposal import Proposal, propose
from unprofile.text.clauses import (
    closes_sentence,
    is_boundary,
    needs_more,
    opens_statement,
    rest_of_sentence,
)
from unprofile.text.english import (
    ARTICLES,
    AUXILIARIES,
    COPULAS,
    DETERMINERS,
    NUMBER_WORDS,
    QUESTION_WORDS,
    SUBJECTS,
    words,
)
from unprofile.text.tokens import Kind, Token

REASON = "punctuation"
_ELLIPSIS = "..."
_STOP_OR_COMMA = Form(lead=0.3, floor=-1.6, otherwise=(_ELLIPSIS,))
_NAMES_WITH_A_MARK = words("Yahoo Jeopardy Wham Joomla E")
_JOINS = words("and but or so because which")


def merge(tokens: list[Token]) -> Iterator[Proposal]:
    for token in tokens:
        if token.kind is not Kind.MARK:
            continue
        text = token.text
        if text == "…" or text.startswith(".."):
            if proposal := _ellipsis(token):
                yield proposal
        elif text[0] == "*" and _stresses_word(token):
            yield Proposal(token, token.next.next, (token.next.text,), REASON)
        elif (wording := _merged(token)) not in (None, text):
            yield propose(token, str(wording), REASON)


def _merged(mark: Token) -> str | None:
    text, before, after = mark.text, mark.prev, mark.next
    if text[0] in "!?‼⁉":
        return _exclamation(mark)
    if text[0] == ",":
        return ","
    if text == "&" and mark.space and after.space and not _joins_names(mark):
        return "and"
    if text in ("~", "^") and before.kind is Kind.WORD and is_boundary(after):
        return ""
    if text in ("--", "—", "–") and before.kind is after.kind is Kind.WORD:
        is_option = text == "--" and mark.space and not after.space
        is_range = text == "–" and not mark.space
        return None if is_option or is_range else "-"
    return None


def _exclamation(mark: Token) -> str | None:
    before, after = mark.prev, mark.next
    is_prefix = mark.space and not after.space and after.kind in (Kind.WORD, Kind.NUMBER)
    if after.text in ("=", "[") or is_prefix or before.text in ("(", "<") or not before.text:
        return None
    if mark.text == "!" and before.text in _NAMES_WITH_A_MARK and after.kind is Kind.WORD:
        return None
    if "?" in mark.text or mark.text == "⁉":
        return "?"
    if after.text in (")", ",") and before.kind is Kind.WORD:
        return None if before.fixed and after.text == "," else ""
    if after.kind is Kind.WORD and after.text.islower() and not opens_statement(after):
        opener = [mark, *rest_of_sentence(mark, backwards=True)][-1]
        if before.fixed:
            return None
        if before.low in NUMBER_WORDS | DETERMINERS - {"this", "that"} and opener is not before:
            return ""
    return "."


def _ellipsis(mark: Token) -> Proposal | None:
    before, after = mark.prev, mark.next
    if before.kind is Kind.NUMBER and after.kind is Kind.NUMBER:
        return None
    if after.text[:1] in ("!", "?"):
        return propose(mark, "", REASON)
    if closes_sentence(before):
        return propose(mark, "" if before.kind is Kind.MARK else _ELLIPSIS, REASON)
    opens_clause = before.low == "that" and before.prev.low in COPULAS
    hangs = needs_more(before) or before.low in QUESTION_WORDS or opens_clause
    # "Who knows what..." and "for a while..." may be whole as they stand.
    goes_on = needs_more(before) and before.prev.low not in ARTICLES
    # The dots also end a thought in "how calm you were...not how". Without them it would say the
    # opposite.
    goes_on &= before.low not in AUXILIARIES | SUBJECTS | {"be"} or after.low in DETERMINERS
    if goes_on and after.kind is Kind.WORD and (after.text.islower() or after.low == "i"):
        return propose(mark, "", REASON)
    if hangs or before.text in (",", '"', "”") or after.kind in (Kind.VERBATIM, Kind.NUMBER):
        return propose(mark, _ELLIPSIS, REASON)
    if after.kind is not Kind.WORD:
        return propose(mark, "." if after.kind in (Kind.BREAK, Kind.EMOJI) else _ELLIPSIS, REASON)
    if after.text in _JOINS:
        return propose(mark, ",", REASON)
    if after.text[0].isupper() and after.low.partition("'")[0] != "i" and len(after.text) > 1:
        return propose(mark, ".", REASON)
    return Proposal(mark, mark, (".", ","), REASON, (_STOP_OR_COMMA,))


def _stresses_word(mark: Token) -> bool:
    """Whether asterisks stress a word, as in "I would *never* go", unlike the action "*sighs*"."""
    word, closer = mark.next, mark.next.next
    is_tight = not word.space and not closer.space and closer.text == mark.text == "*"
    in_sentence = mark.prev.kind is closer.next.kind is word.kind is Kind.WORD
    is_stress = needs_more(mark.prev) or word.low in words("not never really very so all any")
    return is_tight and in_sentence and bool(mark.space and closer.next.space) and is_stress


def _joins_names(mark: Token) -> bool:
    sides = (mark.prev.text, mark.next.text)
    return all(side[:1].isupper() and side != "I" for side in sides) or len("".join(sides)) < 3
