"""Put shouted words in lower case, and leave acronyms as they are."""

from collections.abc import Iterator

from unprofile.methods.editing.doubts import Form
from unprofile.methods.editing.proposal import Proposal, propose
from unprofile.methods.plain.intensifiers import is_predicate
from unprofile.methods.plain.spelling import LAUGHTER, is_chat_word, is_stretched
from unprofile.text.clauses import is_boundary, sentence_around, starts_clause
from unprofile.text.english import (
    ARTICLES,
    DETERMINERS,
    FUNCTION_WORDS,
    MID_ADVERBS,
    NUMBER_WORDS,
    frequencies,
    is_common_word,
    proper_names,
    usual_class,
    words,
)
from unprofile.text.tokens import Kind, Token, stretch

REASON = "capitals"
# These acronyms are ordinary words too. They are lowered only among shouted words, or if the model
# agrees.
_ALSO_WORDS = words(
    "us it who am ma pa ad ace act sat add ram led ups gap pin cat pet arm ice or in me hi oh co "
    "mo ed net swat ash arts sad all so pots pad mad cold aim care gas map rice salt fast smart"
)
_NEVER_WORDS = words("id pm la ac dc hr er pc cd dj pr ai un eu ms ap aids")
# Chat that is as often typed in capitals, and stands for nothing else.
_CHAT_IN_CAPITALS = words(
    "omg smh tbh btw idk idc imo fyi ok ikr ppl pls plz tho cuz ur luv dat wat wut nvm thx"
)
# These can be initials, except after an adjective as in "I am tired AF".
_AFTER_A_PREDICATE = words("af asf rn")
_STRESSED = words("love hate good best huge ever nice cute fun hot big bad new need want must real")
_FITS = Form(floor=-6.5)
_FITS_WELL = Form(floor=-3.5)


def quieten(tokens: list[Token]) -> Iterator[Proposal]:
    for token in tokens:
        text = token.text
        if token.kind is not Kind.WORD or text.islower() or text[1:].islower():
            continue
        if len(text) == 1:
            precedes_shout = token.next.text.isupper() and _is_ordinary(token.next.low)
            if text == "A" and precedes_shout and (_shouts(token.prev) or token.prev.low == "i"):
                yield propose(token, "a", REASON)
        elif not text.isupper():
            # This is a slip such as "tHe" or "DON't". Names with mixed case are protected already.
            yield propose(token, token.low, REASON)
        elif token.low not in _NEVER_WORDS and not _is_joined(token) and not _is_in_title(token):
            proposal = _among_shouts(token) if _is_in_shouted_run(token) else _alone(token)
            if proposal:
                yield proposal


def _is_joined(token: Token) -> bool:
    """Whether a slash joins it to a neighbour, as in "COM/DCOM"."""
    before, after = token.prev, token.next
    return (before.text == "/" and not token.space) or (after.text == "/" and not after.space)


def _is_in_title(token: Token) -> bool:
    """Capitals that hold no small word or verb, amid lower case, are a title or a brand."""
    first = last = token
    for _ in range(6):
        first = first.prev if first.prev.text.isupper() else first
        last = last.next if last.next.text.isupper() else last
    if first is last or not any(t.text.islower() for t in sentence_around(token)):
        return False
    return not any(_is_small_word_or_verb(word.low) for word in stretch(first, last))


def _is_small_word_or_verb(low: str) -> bool:
    is_other_word = _is_ordinary(low) and usual_class(low) not in ("NOUN", "ADJ", "NAME")
    return is_other_word or is_chat_word(low) or low in _AFTER_A_PREDICATE


def _alone(token: Token) -> Proposal | None:
    low = token.low
    if token.next.fixed == "name" and low == "ok":
        return None
    if _is_chat(token):
        return propose(token, low, REASON) if low.isalpha() else None
    if low == "so" and token.prev.low not in DETERMINERS and usual_class(token.next.low) == "ADJ":
        return propose(token, low, REASON)
    if not _is_ordinary(low) or token.prev.kind is Kind.NUMBER:
        return None
    if low in _ALSO_WORDS:
        return propose(token, low, REASON, _FITS_WELL)
    if len(low) == 2 and low not in FUNCTION_WORDS | {"go"}:
        return None
    is_stress = low in FUNCTION_WORDS | MID_ADVERBS | NUMBER_WORDS or "'" in low
    is_stress |= low in _STRESSED or (len(low) > 4 and usual_class(low) in ("ADJ", "ADV", "VERB"))
    return propose(token, low, REASON) if is_stress else propose(token, low, REASON, _FITS)


def _is_chat(token: Token) -> bool:
    low, before = token.low, token.prev
    if token.fact or (before.low in ARTICLES and low != "ok" and not is_stretched(low)):
        return False
    if low in _AFTER_A_PREDICATE:
        return is_predicate(before.prev if before.low in _AFTER_A_PREDICATE else before)
    if low in ("im", "ive"):
        return starts_clause(token) and usual_class(token.next.low) != "NOUN"
    is_long = len(low) > (4 if is_stretched(low) else 3)
    return (
        low in _CHAT_IN_CAPITALS or bool(LAUGHTER.fullmatch(low)) or (is_long and is_chat_word(low))
    )


def _among_shouts(token: Token) -> Proposal | None:
    low, before = token.low, token.prev
    if low in _CHAT_IN_CAPITALS | _AFTER_A_PREDICATE | {"im"}:
        return None if before.low in ARTICLES and low != "ok" else propose(token, low, REASON)
    if low in _ALSO_WORDS:
        is_acronym = before.low in DETERMINERS - {"that", "this"} and low in FUNCTION_WORDS - {
            "all"
        }
        is_acronym |= before.kind is Kind.NUMBER and low == "am"
        return None if is_acronym else propose(token, low, REASON)
    if name := proper_names().get(low):
        return propose(token, name, REASON)
    if _is_name(low):
        return propose(token, low.capitalize(), REASON)
    if not (_is_ordinary(low) or is_chat_word(low) or len(low) > 5):
        return None
    if _is_name(before.low) and usual_class(low) == "NOUN":
        # The model chooses between a surname, as in "TOM BAKER", and a noun, as in "GAVE TOM
        # MONEY".
        either = Form(lead=1, floor=-16, otherwise=(low,))
        return Proposal(token, token, (low.capitalize(), low), REASON, (either,))
    return propose(token, low, REASON)


def _is_name(low: str) -> bool:
    if usual_class(low) == "NAME" or low in proper_names():
        return len(low) > 2 and not is_chat_word(low) and frequencies().get(low, 0) < 3e-4
    is_inflected = low.endswith(("ing", "ed", "ly", "ness", "tion", "er", "ers", "ish", "est"))
    is_known = is_inflected or _is_ordinary(low) or is_chat_word(low)
    return len(low) > 4 and low.isalpha() and not is_known


def _is_ordinary(low: str) -> bool:
    stem = low.partition("'")[0].partition("-")[0]
    if stem in FUNCTION_WORDS or stem in NUMBER_WORDS or low.endswith("n't"):
        return not any(map(str.isdigit, low))
    is_listed = is_common_word(stem) or usual_class(stem) not in ("", "NAME")
    # The tables list many rare short words that are far likelier to be acronyms.
    return is_listed and (len(stem) > 4 or frequencies().get(stem, 0) > 3e-6)


def _is_in_shouted_run(token: Token) -> bool:
    for step in ("prev", "next"):
        neighbour = getattr(token, step)
        for _ in range(3):
            if _shouts(neighbour):
                return True
            is_pause = neighbour.text == ","
            if not is_pause and (is_boundary(neighbour) or not neighbour.text.isupper()):
                break
            neighbour = getattr(neighbour, step)
    return False


def _shouts(token: Token) -> bool:
    """Whether a neighbour is an ordinary word in capitals."""
    is_unclear = token.low in _ALSO_WORDS or token.low in _NEVER_WORDS
    return (
        len(token.text) > 1 and token.text.isupper() and not is_unclear and _is_ordinary(token.low)
    )
