"""Where a token stands in its sentence and clause."""

from collections.abc import Iterable, Iterator

from unprofile.text.english import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    MID_ADVERBS,
    NEGATIONS,
    PREPOSITIONS,
    usual_class,
    verb_tags,
    words,
)
from unprofile.text.tokens import OPENERS, Kind, Token

SENTENCE_ENDS = frozenset(".!?…")
DASHES = words("- -- – —")
_CLAUSE_MARKS = SENTENCE_ENDS | frozenset(',;:()[]"“”-–—*')
_ABBREVIATIONS = words(
    "mr mrs ms dr st vs etc approx ave blvd rd jr sr inc ltd co dept oz lb lbs ft mt prof fig "
    "jan feb aug sept oct nov dec appt apt al cf eg ie esp incl hr hrs min mins yr yrs gov govt "
    "capt lt sgt rev"
)
_BEFORE_NUMBERS = words("no est vol pp")
_ASIDES = words("not pretty much kind sort of long since yet both all once")
_NOMINATIVES = words("i he she we they")
_NEEDS_MORE = (
    (DETERMINERS - words("this that these those some any each another her no"))
    | (PREPOSITIONS - words("off up out down over around before after by through in on"))
    | (CONJUNCTIONS - words("that though then"))
    | _NOMINATIVES
    | words("very is are was were am be been")
)


def is_abbreviation(token: Token) -> bool:
    is_initial = len(token.text) == 1 and token.text.isupper() and token.text != "I"
    return is_initial or token.low in _ABBREVIATIONS


def ends_sentence(token: Token) -> bool:
    if token.kind is not Kind.MARK or token.text[0] not in SENTENCE_ENDS:
        return False
    is_numbering = token.prev.low in _BEFORE_NUMBERS and token.next.kind is Kind.NUMBER
    return not (token.text == "." and (is_numbering or is_abbreviation(token.prev)))


def starts_sentence(token: Token) -> bool:
    before = token.prev
    if before.text in OPENERS and not token.space:
        before = before.prev
    elif before.text in ('"', "”", ")") and not before.space:
        return ends_sentence(before.prev) and token.text[:1].isupper()
    return before.kind is Kind.BREAK or ends_sentence(before)


def is_boundary(token: Token) -> bool:
    """Whether a token is a mark or break at which a clause may begin or end."""
    kind = token.kind
    if kind is Kind.MARK:
        return token.text[0] in _CLAUSE_MARKS
    return kind is Kind.BREAK or kind is Kind.EMOJI


def closes_sentence(token: Token) -> bool:
    return token.kind is Kind.BREAK or ends_sentence(token)


def starts_clause(token: Token) -> bool:
    return is_boundary(token.prev) or token.prev.low in CONJUNCTIONS


def needs_more(token: Token) -> bool:
    """Whether a sentence that ended on this word would be left hanging: "the", "with", "and"."""
    return token.low in _NEEDS_MORE


def is_finite_verb(token: Token) -> bool:
    low = token.low
    if low in AUXILIARIES or low.endswith("n't"):
        return low not in ("be", "been", "being")
    return usual_class(low) == "VERB" and bool(verb_tags(low) - {"VBG", "VBN"})


def opens_statement(token: Token) -> bool:
    """Whether a pronoun and its verb, or a question, plainly start here."""
    low = token.low
    stem, _, clitic = low.partition("'")
    if stem in _NOMINATIVES or (clitic and stem in ("it", "that", "you", "there")):
        return True
    if low in words("what why how who where"):
        return token.next.low in AUXILIARIES
    return low in ("it", "this", "you", "there") and is_finite_verb(skip_adverbs(token.next))


def skip_adverbs(token: Token, backwards: bool = False) -> Token:
    """The first token, from this one on, that is not an adverb such as "always"."""
    for _ in range(3):
        if token.low not in MID_ADVERBS:
            break
        token = token.prev if backwards else token.next
    return token


def main_word(token: Token) -> Token:
    """The first token, from this one on, that is no adverb of any kind."""
    for _ in range(4):
        is_adverb = usual_class(token.low) == "ADV" or skip_adverbs(token) is not token
        if not (is_adverb or token.low in _ASIDES) or is_boundary(token.next):
            break
        token = token.next
    return token


def rest_of_clause(token: Token, backwards: bool = False, limit: int = 8) -> list[str]:
    """The words after (or before) a token, up to a boundary."""
    found: list[str] = []
    while len(found) < limit:
        token = token.prev if backwards else token.next
        if is_boundary(token):
            break
        found.append(token.low)
    return found


def rest_of_sentence(token: Token, backwards: bool = False, limit: int = 40) -> list[Token]:
    """The tokens after (or before) a token, the nearest first, up to the sentence's edge."""
    found: list[Token] = []
    while len(found) < limit:
        token = token.prev if backwards else token.next
        if closes_sentence(token):
            break
        found.append(token)
    return found


def sentence_around(token: Token) -> list[Token]:
    return [*reversed(rest_of_sentence(token, backwards=True)), token, *rest_of_sentence(token)]


def sentences(tokens: Iterable[Token]) -> Iterator[list[Token]]:
    """Each sentence's tokens, with its closing mark."""
    sentence: list[Token] = []
    for token in tokens:
        if token.kind is not Kind.BREAK:
            sentence.append(token)
        if sentence and closes_sentence(token):
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def is_negated(token: Token, reach: int = 4) -> bool:
    return any(
        word in NEGATIONS or word.endswith("n't")
        for word in rest_of_clause(token, backwards=True, limit=reach)
    )
