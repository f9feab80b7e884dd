"""One way of punctuating: no exclamations, runs, emoji or stray spaces."""

from unprofile.text.english import (
    AUXILIARIES,
    CONJUNCTIONS,
    SENTENCE_ENDS,
    SUBJECTS,
    is_boundary,
    proper_names,
    starts_sentence,
    words,
)
from unprofile.text.tokens import Draft, Kind, Token

REASON = "punctuation"
_STRAIGHT = {"“": '"', "”": '"', "‘": "'", "’": "'"}
_HEARTS = ("❤", "♥", "♡", "<3", "💕", "💖", "💗")
_STARS = ("★", "☆", "⭐")
_CLOSERS = frozenset(",.?;:)]%")
_PAUSES = frozenset(",;:")
_BULLETS = words("- * • + > # | – —")


def merge_marks(draft: Draft) -> None:
    for token in draft:
        if token.kind is Kind.EMOJI:
            _drop_emoji(draft, token)
        elif token.kind is Kind.MARK:
            _merge_mark(draft, token)


def _merge_mark(draft: Draft, token: Token) -> None:
    text, before, after = token.text, token.prev, token.next
    glued = not after.space and after.kind in (Kind.WORD, Kind.NUMBER, Kind.VERBATIM)
    if text[0] in "!?‼⁉":
        if after.text == ")" and "?" not in text and before.kind is Kind.WORD:
            draft.remove(token, REASON)
        elif after.text != "=" and not (glued and token.space) and before.text != "(":
            goes_on = after.text in ('"', "”") and not after.space and after.next.text.islower()
            calm = "," if goes_on else "."
            draft.retype(token, "?" if "?" in text or text == "⁉" else calm, REASON)
            if glued and after.kind is Kind.WORD:
                draft.respace(after, " ")
    elif text == "…" or text.startswith(".."):
        if before.kind is Kind.NUMBER and glued:
            return
        pauses = after.kind is Kind.WORD and after.text.islower() and after.low not in SUBJECTS
        draft.retype(token, "," if pauses else ".", REASON)
        if glued:
            draft.respace(after, " ")
        if before.kind is Kind.BREAK and after.kind is not Kind.BREAK:
            draft.remove(token, REASON)
    elif text[0] == ",":
        draft.retype(token, ",", REASON)
    elif text in _STRAIGHT:
        draft.retype(token, _STRAIGHT[text], REASON)
    elif text == "&" and token.space and after.space and not _joins_names(token):
        token.kind = Kind.WORD
        draft.retype(token, "and", REASON)
    elif text[0] == "*" and _wraps_word(token):
        draft.remove(after.next, REASON)
        draft.remove(token, REASON)
    elif text[0] in "~^" and before.kind is not Kind.BREAK and _trails(token):
        draft.remove(token, REASON)
    elif text in ("--", "—", "–") and before.kind is after.kind is Kind.WORD:
        if text != "–" or token.space:
            if glued and token.space and text == "--":
                return  # A command's option.
            draft.retype(token, "-", REASON)
            draft.respace(token, " ")
            draft.respace(after, " ")


def _trails(mark: Token) -> bool:
    ends_word = not mark.space and mark.prev.kind is Kind.WORD and bool(mark.next.space)
    return ends_word or is_boundary(mark.next)


def _wraps_word(mark: Token) -> bool:
    """As in "*never*": stress, like capitals."""
    word, closer = mark.next, mark.next.next
    is_tight = not word.space and not closer.space and closer.text == mark.text == "*"
    stands_apart = bool(mark.space) and (bool(closer.next.space) or is_boundary(closer.next))
    return word.kind is Kind.WORD and is_tight and stands_apart and mark.prev.kind is Kind.WORD


def _joins_names(mark: Token) -> bool:
    sides = (mark.prev.text, mark.next.text)
    return all(side[:1].isupper() and side != "I" for side in sides) or len("".join(sides)) < 3


def _drop_emoji(draft: Draft, token: Token) -> None:
    before, after = token.prev, token.next
    if token.text.startswith(_HEARTS) and before.low in SUBJECTS and not is_boundary(after):
        token.kind = Kind.WORD
        draft.retype(token, "loves" if before.low in ("he", "she") else "love", "emoji")
        draft.respace(token, " ")
        draft.respace(after, " ")
    elif token.text.startswith(_STARS) and (before.kind is Kind.NUMBER or len(token.text) > 2):
        return  # A rating.
    elif before.kind is Kind.BREAK and after.kind is Kind.WORD and token.text[0] in "✅✔❌✖▪▶➡":
        return  # A list marker, which may say yes or no.
    elif before.kind is Kind.WORD and _starts_new_sentence(after):
        token.kind = Kind.MARK
        draft.retype(token, ".", "emoji")
        draft.respace(after, " ")
    else:
        draft.remove(token, "emoji")


def _starts_new_sentence(token: Token) -> bool:
    if token.low in SUBJECTS and token.next.low in AUXILIARIES:
        return token.prev.prev.low not in CONJUNCTIONS
    return token.text[:1].isupper() and token.low not in proper_names()


def tidy(draft: Draft) -> None:
    """Mend the marks and spaces that the author, a tokeniser or an earlier step left."""
    first = last = None
    in_quotes = False
    for token in draft:
        text, before = token.text, token.prev
        if token.kind is Kind.MARK:
            if text in _PAUSES or text in SENTENCE_ENDS:
                if _is_redundant(draft, token):
                    draft.remove(token, REASON)
                    continue
                if text == "," and token.next.kind is before.kind is Kind.WORD:
                    draft.respace(token.next, token.next.space or " ")
            elif text == ")" and before.text == "(" and before.start + 1 < token.start:
                draft.remove(before, REASON)
                draft.remove(token, REASON)
                continue
            elif text == '"':
                in_quotes = not in_quotes
                if token.space and token.next.space and before.kind is not Kind.NUMBER:
                    draft.respace(token.next if in_quotes else token, "")
            hangs = token.next.space or token.next.kind in (Kind.BREAK, Kind.MARK)
            if text in _CLOSERS and hangs and token.prev.kind is not Kind.BREAK:
                draft.respace(token, "")
            elif text in ("(", "[") or (text == "$" and token.next.kind is Kind.NUMBER):
                draft.respace(token.next, "")
        if token.space.strip("\t") not in ("", " ") and token.prev.kind is not Kind.BREAK:
            draft.respace(token, " ")
        if token.kind is not Kind.BREAK:
            last = token
            if token.prev.kind is Kind.BREAK:
                first = token
    if first and last and not last.removed:
        _close(draft, first, last)


def _is_redundant(draft: Draft, mark: Token) -> bool:
    before = mark.prev
    if before.kind is Kind.BREAK:
        return bool(mark.next.space) and mark.text != ":"
    if before.kind is Kind.WORD:
        return mark.text == "." and before.text.endswith(".")
    if before.kind is not Kind.MARK or mark.text == before.text == ":":
        return False
    if before.text in _PAUSES or (before.text, mark.text) == (".", "?"):
        draft.remove(before, REASON)
        return False
    return before.text in SENTENCE_ENDS and (mark.text != "," or starts_sentence(mark))


def _close(draft: Draft, first: Token, last: Token) -> None:
    """End the text's last line with a full stop, unless it is a list item or a heading."""
    is_item = first.text in _BULLETS or (first.kind is Kind.NUMBER and first.next.text in ".)")
    stands_alone = first.prev.text == "" or first.prev.prev.kind is Kind.BREAK
    if is_item or not (stands_alone or first.prev.prev.text in SENTENCE_ENDS):
        return
    if last.text == ",":
        draft.retype(last, ".", REASON)
    elif last.kind in (Kind.WORD, Kind.NUMBER) and not last.text.endswith("."):
        last = draft.insert_after(last, "?" if _is_question(first) else ".", REASON)
    if last.next.text == "":
        draft.respace(last.next, "")


def _is_question(token: Token) -> bool:
    """Whether the line is one sentence that opens like a question."""
    asks = words("is are was were does did can could will would should")
    opens = token.low in asks and token.next.low in SUBJECTS - {"it"}
    opens |= token.low in words("what who where when why how") and token.next.low in asks | {"do"}
    while opens and token.kind is not Kind.BREAK:
        opens, token = token.text not in SENTENCE_ENDS, token.next
    return opens
