"""Make a Doc ready for rewording: which of its tokens must stay as written."""

from unprofile.text.apostrophes import with_apostrophe
from unprofile.text.clauses import starts_sentence
from unprofile.text.doc import Doc
from unprofile.text.english import is_common_word, usual_class, words
from unprofile.text.tokenised import rejoin
from unprofile.text.tokens import Kind, Token, stretch

QUOTATION, NAME, CODE, MARKUP = "quotation", "name", "code", "markup"
_CLOSER_OF = {'"': '"”', "“": '”"', "‘": "’'", "'": "'’"}
_MAX_QUOTED = {'"': 400, "“": 400, "‘": 40, "'": 40}
# After a number these are units or eras, whatever else they may mean.
_UNITS = words("um u n w r y b bc mm hm ah ha em da cos")


def protect(doc: Doc) -> Doc:
    rejoin(doc)
    for token in doc:
        if token.fixed:
            continue
        if _is_cut_by_a_fact(token):
            token.fixed = CODE
        elif _is_bare_contraction(token):
            if _is_capitalised(token) and not starts_sentence(token):
                # "And Theyre" would pass its stray capital on to "They are".
                doc.retype(token, token.low, "capitals")
        elif token.kind is Kind.WORD:
            token.fixed = _why_word_stays(token)
        elif token.kind is Kind.MARK:
            if token.text in _CLOSER_OF:
                _fix_quotation(token)
            elif token.text == ">":
                _fix_markup(token)
        elif token.kind is Kind.VERBATIM or (token.text == "XD" and _is_capitalised(token.prev)):
            token.fixed = CODE
    return doc


def _is_cut_by_a_fact(token: Token) -> bool:
    """Whether a fact's edge splits a word here, as in "25F".

    No rule may read the halves as words.
    """
    pairs = ((token.prev, token), (token, token.next))
    return token.kind is not Kind.MARK and any(
        left.kind is right.kind is token.kind is not Kind.BREAK
        and left.fact is not right.fact
        and not right.space
        for left, right in pairs
    )


def _is_bare_contraction(token: Token) -> bool:
    """Whether it is a contraction with no apostrophe, like "Dont". In "Jony Ive" it is a name."""
    if not with_apostrophe(token.low) or token.fact:
        return False
    return not _is_capitalised(token.prev) or is_common_word(token.prev.low)


def _why_word_stays(token: Token) -> str:
    text = token.text
    if token.low in _UNITS and token.prev.kind is Kind.NUMBER:
        return CODE
    if token.prev.text == token.next.text == "|" or _is_user_name(token):
        return CODE
    if text.islower():
        return ""
    if not text.isalpha() and any(map(str.isdigit, text)):
        return CODE
    if text.isupper():
        # The rule on capitals decides later whether this is shouting or an acronym.
        return ""
    if not text[1:].islower():
        is_jumbled = len(text) > 2 and is_common_word(token.low) and not text[:-1].isupper()
        return "" if is_jumbled or text.startswith("I'") else NAME
    if token.low.partition("'")[0] == "i":
        return ""
    if token.low in ("he", "she", "his", "her", "him") and not _is_capitalised(token.next):
        return ""
    if not starts_sentence(token):
        # An emoji often stands where a full stop would.
        return "" if token.prev.kind is Kind.EMOJI and is_common_word(token.low) else NAME
    opens_name = _is_capitalised(token.next)
    return NAME if opens_name and usual_class(token.low) in ("NOUN", "ADJ", "NAME") else ""


def _is_user_name(token: Token) -> bool:
    """Whether it is a user name before a message, as in "skater83: hello"."""
    return token.text[-1].isdigit() and token.next.text == ":"


def _is_capitalised(token: Token) -> bool:
    return token.text[:1].isupper() and token.text[1:].islower() and token.low[:2] != "i'"


def _fix_quotation(opener: Token) -> None:
    """Protect a quotation from rewording. A mark that is never closed protects nothing."""
    before, is_single = opener.prev, opener.text in "‘'"
    follows_word = not opener.space and before.kind in (Kind.WORD, Kind.NUMBER)
    if follows_word or (is_single and opener.next.space):
        return
    token = opener.next
    for _ in range(_MAX_QUOTED[opener.text]):
        if token.kind is Kind.BREAK and (is_single or token.next.kind is Kind.BREAK):
            return
        closes = token.text in _CLOSER_OF[opener.text] and token.kind is Kind.MARK
        if closes and not (is_single and token.space):
            # A whole text in quotation marks is the author's own, wrapped by an export.
            if before.text or token.next.text:
                _fix(opener, token, QUOTATION)
            return
        token = token.next


def _fix_markup(mark: Token) -> None:
    """Protect a spoiler (>!...!<), or a line that quotes an earlier post, from rewording."""
    is_spoiler = mark.next.text[:1] == "!" and not mark.next.space
    if not is_spoiler and mark.prev.kind is not Kind.BREAK:
        return
    last = mark
    while last.next.kind is not Kind.BREAK:
        last = last.next
        if is_spoiler and last.text == "<" and last.prev.text[-1:] == "!":
            break
    _fix(mark, last, MARKUP if is_spoiler else QUOTATION)


def _fix(first: Token, last: Token, why: str) -> None:
    for token in stretch(first, last):
        token.fixed = why
