"""Drop interjections and fillers, with the commas that set them off."""

from unprofile.methods.plain.spelling import LAUGHTER, interjections
from unprofile.text.english import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    MID_ADVERBS,
    QUESTION_WORDS,
    SUBJECTS,
    is_boundary,
    starts_sentence,
    words,
)
from unprofile.text.tokens import Draft, Kind, Token

REASON = "filler"
#: Fillers only where marks set them off on both sides. Longer phrases come first.
_SET_OFF = (
    "oh my god|oh my gosh|oh my goodness|oh my|oh man|oh boy|oh dear|oh well|my god|my goodness|"
    "holy cow|holy crap|holy shit|holy moly|you know|i mean|to be honest|for real|no joke|ha ha|"
    "let me tell you|wow|whoa|oh|ah|ha|hey|well|like|man|boy|dude|bro|yo|damn|dang|gee|sigh|"
    "seriously|honestly|literally|basically|actually|frankly|really|anyway|okay|so|huh|"
    "plus|needless to say|by the way|seriously though|believe me|trust me"
)
_PHRASES: dict[str, list[list[str]]] = {}
for _phrase in _SET_OFF.split("|"):
    _PHRASES.setdefault(_phrase.split()[0], []).append(_phrase.split())
# At a sentence's start these need no comma.
_OPENERS = words("oh ah wow whoa yo dang honestly seriously basically")
# Alone, or at a sentence's end, these say something.
_NEED_MORE = words(
    "well like man boy okay so really you i huh seriously literally plus believe trust"
)
_STAMMERED = words("a an the i we they and but of to with my our")
_DOUBLED = words("love loved hate never great good bad yum delicious amazing horrible terrible")
_CLAUSE_STARTS = SUBJECTS | DETERMINERS | QUESTION_WORDS | CONJUNCTIONS | words("yes no there")


def drop(draft: Draft) -> None:
    found: list[list[Token]] = []
    kept_words, covered = 0, -1
    for token in draft:
        if token.kind is Kind.WORD and (token.raw is None or token.start > covered):
            if phrase := _filler_at(token, found[-1][-1] if found else None):
                found.append(phrase)
                covered = phrase[-1].start
            else:
                kept_words += 1
    if not kept_words and found:
        # A text made of nothing else keeps one, so that it does not vanish.
        first = found.pop(0)[0]
        if LAUGHTER.fullmatch(first.low):
            draft.replace(first, "ha", REASON)
    for phrase in found:
        _remove(draft, phrase)
    for token in draft:
        if token.low in _STAMMERED or token.low in _DOUBLED:
            _drop_repeats(draft, token)


def _drop_repeats(draft: Draft, word: Token) -> None:
    while True:
        comma = word.next if word.next.text == "," else None
        repeat = (comma or word).next
        if repeat.low != word.low or not (comma or word.low in _DOUBLED):
            return
        draft.remove(repeat, REASON)
        if comma:
            draft.remove(comma, REASON)


def _filler_at(token: Token, last_filler: Token | None) -> list[Token] | None:
    low = token.low
    is_quoted_alone = token.prev.text == '"' and '"' in (token.next.text, token.next.next.text)
    if is_quoted_alone or (token.text.isupper() and len(low) > 1):
        return None
    if low in interjections() or (low[0] in "hlrabm" and LAUGHTER.fullmatch(low)):
        is_noun = token.prev.low in ("a", "an", "the") and low not in ("um", "uh")
        return None if is_noun else [token]
    follows_filler = token.prev is last_filler
    if low not in _PHRASES or not (is_boundary(token.prev) or follows_filler):
        return None
    opens = starts_sentence(token) or follows_filler
    for wording in _PHRASES[low]:
        phrase = _match(token, wording)
        if not phrase:
            continue
        after = phrase[-1].next
        says_more = low in _NEED_MORE and (len(phrase) == 1 or opens)
        if after.text == "," and (opens or token.prev.text == ","):
            in_list = token.prev.text == "," and low in ("man", "boy", "well", "okay", "so")
            return None if in_list and after.next.low in ("and", "or") else phrase
        if is_boundary(after) and after.text not in ('"', "-", ":", "?") and not says_more:
            return phrase
        if opens and after.kind is Kind.WORD and _opens_clause(phrase, after):
            return phrase
    return None


def _opens_clause(phrase: list[Token], after: Token) -> bool:
    low = phrase[0].low
    if low in ("well", "man", "dude", "bro", "damn", "okay", "hey") and len(phrase) == 1:
        return after.low in SUBJECTS | words("this that the my")
    is_opener = low in _OPENERS or low == "holy"
    return is_opener and (after.low in _CLAUSE_STARTS | AUXILIARIES or low in ("oh", "wow"))


def _match(token: Token, wording: list[str]) -> list[Token] | None:
    phrase = []
    for word in wording:
        if token.low != word:
            return None
        phrase.append(token)
        token = token.next
    return phrase


def _remove(draft: Draft, phrase: list[Token]) -> None:
    before, after = phrase[0].prev, phrase[-1].next
    opens = starts_sentence(phrase[0])
    if before.text == after.text == "*":
        phrase = [before, *phrase, after]
    elif after.text == "," or (opens and after.text in (".", "?")):
        phrase = [*phrase, after]
        if before.text == "," and _needs_no_comma(before.prev, after.next):
            phrase.append(before)
    elif before.kind is Kind.WORD and after.low in SUBJECTS and LAUGHTER.fullmatch(phrase[0].low):
        if before.low not in CONJUNCTIONS:
            # Laughter often stands where a full stop would.
            phrase[0].kind = Kind.MARK
            draft.retype(phrase.pop(0), ".", REASON)
    for token in phrase:
        if not token.removed:
            draft.remove(token, REASON)


def _needs_no_comma(left: Token, right: Token) -> bool:
    """Whether a filler interrupted a phrase, and did not stand where a comma belongs anyway."""
    if left.low == right.low or left.low in ("yes", "no"):
        return False
    joins = left.low in CONJUNCTIONS | AUXILIARIES | DETERMINERS | words("i we they of to in with")
    return joins or (left.low in FUNCTION_WORDS | MID_ADVERBS and right.low not in _CLAUSE_STARTS)
