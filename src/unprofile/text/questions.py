"""Whether a sentence that lacks its closing mark asks something."""

from unprofile.text.clauses import rest_of_clause, rest_of_sentence, skip_adverbs
from unprofile.text.english import (
    COPULAS,
    MODALS,
    PREPOSITIONS,
    QUESTION_WORDS,
    SUBJECTS,
    words,
)
from unprofile.text.tokens import Token

_ASKING_VERBS = words("am is are was were has does did can could will would should")
_ANYONE = words("anyone anybody")
_ASKED_FOR = words("advice ideas tips thoughts suggestions recommendations")
_MEASURES = words("long much many often far old time")
_OPEN_A_CLAUSE = SUBJECTS | QUESTION_WORDS | words("if whether that")


def ends_question(last: Token) -> bool:
    """Whether the sentence that ends here, or a part after a comma, opens like a question."""
    tokens = [last, *rest_of_sentence(last, backwards=True)]
    return any(_asks(token) for token in tokens if token is tokens[-1] or token.prev.text == ",")


def _asks(opener: Token) -> bool:
    second = skip_adverbs(opener.next)
    if opener.low in QUESTION_WORDS - {"which"}:
        if second.low in _MEASURES:
            return second.next.low in _ASKING_VERBS | {"do"} and second.next.next.low in SUBJECTS
        return second.low in _ASKING_VERBS - {"has"} | {"do"}
    if opener.low in _ANYONE:
        return _leaves_out_its_verb(opener)
    if opener.low == "any":
        return second.low in _ASKED_FOR and not _states(second)
    if opener.low.endswith("n't") or opener.low in ("do", "have"):
        return second.low in SUBJECTS - {"it"}
    return opener.low in _ASKING_VERBS and second.low in SUBJECTS | _ANYONE


def _leaves_out_its_verb(anyone: Token) -> bool:
    """Whether it opens a clipped question, as in "anyone know a dentist" but not "anyone can"."""
    rest = rest_of_clause(anyone)
    if len(rest) < 2 or rest[0] in PREPOSITIONS | _OPEN_A_CLAUSE or rest[0].endswith("ing"):
        return False
    return not _states(anyone)


def _states(subject: Token) -> bool:
    """Whether the subject has a verb that makes a statement of its clause."""
    for word in rest_of_clause(subject, limit=20):
        if word in _OPEN_A_CLAUSE:
            return False
        if word in MODALS | COPULAS - {"be", "been", "being"} | words("welcome appreciated needs"):
            return True
    return False
