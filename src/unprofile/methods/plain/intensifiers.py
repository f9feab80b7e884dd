"""Drop words that only turn up the volume, and keep them where they carry meaning."""

from collections.abc import Callable

from unprofile.text.english import (
    ARTICLES,
    AUXILIARIES,
    COPULAS,
    DETERMINERS,
    LINKING_VERBS,
    NEGATIONS,
    PREPOSITIONS,
    QUESTION_WORDS,
    SUBJECTS,
    is_adjective,
    is_adverb,
    is_boundary,
    is_negated,
    is_noun,
    rest_of_clause,
    starts_sentence,
    verb_tags,
    words,
)
from unprofile.text.tokens import Draft, Kind, Token

REASON = "intensifier"
_DEGREE = words(
    "very extremely incredibly amazingly insanely ridiculously unbelievably exceptionally terribly "
    "awfully remarkably wonderfully fantastically outrageously exceedingly immensely uber hella "
    "downright quite super mega"
)
#: These also stress verbs.
_EMPHATIC = words(
    "really definitely absolutely totally truly certainly literally seriously honestly actually "
    "utterly genuinely completely"
)
_EXPLETIVES = words("fucking freaking damn darn goddamn bloody flipping")
_EXTREMES = words(
    "amazing awesome awful horrible terrible wonderful perfect delicious fantastic incredible "
    "great beautiful gorgeous disgusting ridiculous outstanding excellent superb divine lovely "
    "rude wrong bad gross stunning fabulous phenomenal love loved adore hate hated"
)
# "seriously ill" and "completely full" state facts.
_FACTUAL = words(
    "ill injured hurt wounded sick damaged full empty free booked cooked done finished blind deaf"
)
_SCALELESS = words("first last same next own end top bottom beginning least best worst thing few")
_LABELS = words("bowl glue market hero heroes power powers model saver size")


def drop(draft: Draft) -> None:
    for token in draft:
        test = _TESTS.get(token.low)
        if not test or token.kind is not Kind.WORD or _is_in_name(token):
            continue
        after = token.next
        if after.text == "," and after.next.low == token.low:
            draft.remove(after, REASON)
            after = token.next
        if after.low == token.low and token.low != "so":
            draft.remove(token, REASON)
        elif test(token):
            if not is_negated(token, reach=3):
                draft.remove(token, REASON)
            elif token.low in ("super", "extremely", "terribly") and token.prev.low == "not":
                draft.replace(token, "very", REASON)


def _is_in_name(token: Token) -> bool:
    if token.prev.text == '"' == token.next.text:
        return True
    capital = token.text[0].isupper() and not starts_sentence(token)
    return capital or (token.next.text[:1].isupper() and token.next.low != "i")


def _grades(token: Token) -> bool:
    """Whether an adjective or adverb follows."""
    low = token.next.low
    if low in _TESTS and low not in ("such", "just", "real", "pretty"):
        return token.next.next.kind is Kind.WORD
    if low in _SCALELESS:
        return False
    return is_adjective(low) or (is_adverb(low) and (low.endswith("ly") or low in ("well", "soon")))


def _degree(token: Token) -> bool:
    after = token.next
    if after.low == "little" or after.low in _LABELS:
        return False
    if token.low in ("super", "mega", "uber") and token.prev.low in DETERMINERS:
        return _grades(token) and not is_boundary(after.next)
    if token.low in ("terribly", "wonderfully", "amazingly", "awfully") and verb_tags(after.low):
        return after.low in ("disappointed", "disappointing")  # Not "terribly cooked".
    is_only_degree = token.low in ("very", "extremely", "super", "incredibly")
    participle = is_only_degree and bool(verb_tags(after.low) & {"VBN", "VBG"})
    return _grades(token) or (participle and token.prev.low != "the")


def _emphatic(token: Token) -> bool:
    before, after = token.prev, token.next
    if after.low in _FACTUAL or (is_boundary(after) and token.low != "actually"):
        return False
    if is_boundary(after):
        return before.kind is Kind.WORD and after.text != "?"
    if after.low in NEGATIONS:
        return not is_boundary(after.next)
    if after.low in ("and", "or", "but", "speaking") or before.low in ("more", "most", "quite"):
        return False
    if token.low in ("seriously", "literally", "honestly", "completely"):
        # After a verb they say how: "take it seriously", "answer honestly".
        heads = SUBJECTS - {"it", "you"} | AUXILIARIES | ARTICLES
        opens = is_boundary(before) or before.low in ("and", "but") or before.low in heads
        return (opens or is_boundary(before.prev)) and (token.low != "completely" or _grades(token))
    return after.low not in PREPOSITIONS or after.low == "like" or before.low in AUXILIARIES


def _so(token: Token) -> bool:
    after = token.next
    if token.prev.text == "" and after.low in SUBJECTS | DETERMINERS - {"that"}:
        return True  # It opens the text, so nothing follows from anything.
    if after.low in ("far", "long", "little", "called", "close") or not _grades(token):
        return False
    ahead = rest_of_clause(after, limit=6)
    # "so cold that we left" and "so cold we left" need their "so".
    if "that" in ahead or "as" in ahead or SUBJECTS.intersection(ahead[:1]):
        return False
    if SUBJECTS.intersection(ahead[1:3]) - {"it", "you"} and ahead[0] not in ("and", "but"):
        return ahead[0] in QUESTION_WORDS | {"because"}
    if token.prev.low in LINKING_VERBS or is_boundary(after.next):
        return True
    return after.next.low in PREPOSITIONS | words("and but i we")


def _before_predicate(token: Token) -> bool:
    """As in "pretty good" and "real nice", but not "a pretty little house" or "real fresh fish"."""
    after = token.next
    if not _grades(token) or after.low in ("little", "live", "deep", "sure", "certain", "new"):
        return False
    if after.low in words("good bad decent cool nice great awesome tasty solid well big"):
        return token.low == "pretty" or after.low != "big"
    return token.prev.low in LINKING_VERBS and not is_noun(after.next.low)


def _expletive(token: Token) -> bool:
    if token.low in ("bloody", "flipping") or token.prev.low in ("give", "gives", "gave"):
        return token.next.low in _EXTREMES
    if token.prev.low in DETERMINERS:
        return is_noun(token.next.low) or is_adjective(token.next.low)
    return token.next.low in _EXTREMES or (_grades(token) and token.next.low not in ("right",))


def _such(token: Token) -> bool:
    article = token.next
    return (
        article.low in ("a", "an")
        and (is_adjective(article.next.low) or token.prev.low in LINKING_VERBS)
        and not words("that as i we they").intersection(rest_of_clause(article))
    )


def _merely(token: Token) -> bool:
    after = token.next
    if token.prev.low in COPULAS and is_adjective(after.low):
        return after.low not in ("right", "fine", "enough", "past")
    # "I just do not care" and "just too dry", but not "I just did it".
    hedges = after.low == "too" or "not" in (after.low, after.next.low) or after.low == "cannot"
    return hedges or after.low in _EXTREMES or after.low in _EMPHATIC


_TESTS: dict[str, Callable[[Token], bool]] = {
    **dict.fromkeys(_DEGREE, _degree),
    **dict.fromkeys(_EMPHATIC, _emphatic),
    **dict.fromkeys(_EXPLETIVES, _expletive),
    **dict.fromkeys(("pretty", "real"), _before_predicate),
    **dict.fromkeys(("just", "simply"), _merely),
    "so": _so,
    "such": _such,
    "way": lambda t: t.next.low in ("too", "better", "worse", "more") and t.prev.low in AUXILIARIES,
    "highly": lambda t: t.next.low.startswith(("recommend", "suggest", "disappoint")),
}
