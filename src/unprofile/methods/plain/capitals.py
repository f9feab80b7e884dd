"""One way of using capitals: sentence starts, "I", names and acronyms."""

from unprofile.methods.plain.spelling import is_chat_word
from unprofile.text.english import (
    FUNCTION_WORDS,
    ends_sentence,
    frequencies,
    is_common_word,
    proper_names,
    words,
)
from unprofile.text.tokens import Draft, Kind, Token

REASON = "capitals"
# Acronyms that are also ordinary words. Only shouting neighbours make them the word.
_ALSO_WORDS = words(
    "us it who am pm la ma pa id ad ace act sat aids add ram led ups gap ram pin cat pet arm ice "
    "or in me hi oh co mo ms ap ac dc hr er ed pc cd dj pr ai un eu net swat ash arts"
)
_NEVER_WORDS = words("id pm la ac dc hr er pc cd dj pr ai un eu ms ap aids")


def lower_shouting(draft: Draft) -> None:
    for token in draft:
        text = token.text
        if token.kind is not Kind.WORD or text.islower() or text[1:].islower() or len(text) < 2:
            if text == "A" and _shouts(token.next) and _shouts(token.prev):
                draft.retype(token, "a", REASON)
            continue
        if text.isupper():
            draft.retype(token, _quiet(token), REASON)
        elif text.isalpha() and not text[:-1].isupper() and _is_word(token.low):
            # "tHe" and "FriEnD", but not the plural of an acronym.
            draft.retype(token, token.low, REASON)


def _quiet(token: Token) -> str:
    low = token.low
    stem = low.partition("'")[0].partition("-")[0]
    among_shouts = _shouts(token.prev) or _shouts(token.next)
    if low in _NEVER_WORDS:
        return token.text
    if low in _ALSO_WORDS:
        is_acronym = token.prev.low == "the" and low == "us"
        is_acronym |= token.prev.kind is Kind.NUMBER and low == "am"
        return low if among_shouts and not is_acronym else token.text
    if name := proper_names().get(low):
        return name
    if _is_word(low) or (stem != low and (_is_word(stem) or low.endswith("n't"))):
        return low
    if among_shouts and len(low) > 4 and low.isalpha():
        return low if low in frequencies() else low.capitalize()
    return token.text


def _is_word(low: str) -> bool:
    if low in FUNCTION_WORDS or is_chat_word(low):
        return True
    # The tables list many rare short words that are far likelier to be acronyms.
    return is_common_word(low) and (len(low) > 4 or frequencies().get(low, 0) > 3e-6)


def _shouts(token: Token) -> bool:
    """Whether a neighbour was typed as an ordinary word in capitals."""
    raw = token.raw or ""
    return len(raw) > 1 and raw.isupper() and token.low not in _ALSO_WORDS and _is_word(token.low)


def capitalise(draft: Draft) -> None:
    names = proper_names()
    at_start = True
    for token in draft:
        kind, text = token.kind, token.text
        if kind is Kind.WORD:
            if text.islower():
                stem, mark, ending = text.partition("'")
                cased = "I" if text == "i" else names.get(stem, stem) + mark + ending
                if at_start and cased.islower():
                    cased = cased[0].upper() + cased[1:]
                draft.retype(token, cased, REASON)
            at_start = False
        elif kind is Kind.BREAK:
            at_start = at_start or _starts_afresh(draft, token)
        elif kind is Kind.MARK:
            if ends_sentence(token):
                # A quotation may end in the middle of a sentence: "Why?" they asked.
                after = token.next
                at_start = bool(after.space) or after.kind is Kind.BREAK or _was_capital(after)
                at_start = at_start or (after.text in '")' and _was_capital(after.next))
        else:
            at_start = False


def _was_capital(token: Token) -> bool:
    return (token.raw or "")[:1].isupper()


def _starts_afresh(draft: Draft, line_break: Token) -> bool:
    """A line that only continues a wrapped sentence, or a lower-case list, keeps its case."""
    line = draft.original[line_break.start : line_break.start + 12].lstrip("\r\n \t-*•>")
    return line_break.prev.kind is Kind.BREAK or line[:1].isupper()
