"""Write every contraction out."""

from unprofile.text.english import (
    DETERMINERS,
    OBJECTS,
    QUESTION_WORDS,
    SUBJECTS,
    is_boundary,
    rest_of_clause,
    skip_adverbs,
    verb_tags,
    words,
)
from unprofile.text.tokens import Draft, Kind, Token

REASON = "contraction"
_ENDINGS = {"m": "am", "re": "are", "ve": "have", "ll": "will"}
_IRREGULAR_STEMS = {"wo": "will", "ca": "can", "sha": "shall"}
_NEGATED = words("do does did is are was were have has had could would should must need might")
# After any other word, 's may be a possessive.
_S_IS_A_VERB = QUESTION_WORDS | words("he she it that there here everything nothing")
_SINGULAR = words("he she it that this there nobody nothing everybody everyone what who")
# After 's these participles are perfect ("has been"); others may be passive ("is made").
_PERFECT = words("been got gotten had become happened come seen taken given gone told said done")


def expand(draft: Draft) -> None:
    for token in draft:
        low = token.low
        if low in ("gonna", "wanna", "gotta"):
            draft.replace(token, _run_together(token), REASON)
        elif "'" in low and token.kind is Kind.WORD:
            if low.endswith("n't"):
                _expand_negation(draft, token)
            elif verb := _hidden_verb(token):
                stem = token.text[: low.rindex("'")]
                draft.retype(token, stem, REASON)
                draft.insert_after(token, verb, REASON)
            elif "’" in token.text:
                draft.retype(token, token.text.replace("’", "'"), "punctuation")


def _run_together(token: Token) -> str:
    subject = skip_adverbs(token.prev, backwards=True).low
    if token.low == "gonna":
        return "going to"
    if token.low == "wanna":
        want = "wants" if subject in ("he", "she") else "want"
        return want if token.next.low in DETERMINERS else f"{want} to"
    if subject in ("have", "has"):
        return "got to"
    return "has to" if subject in _SINGULAR else "have to"


def _hidden_verb(token: Token) -> str | None:
    stem, _, ending = token.low.rpartition("'")
    if not stem or "'" in stem:
        return None
    if ending in _ENDINGS:
        return _ENDINGS[ending] if ending != "m" or stem == "i" else None
    following = skip_adverbs(token.next.next if token.next.low == "not" else token.next)
    tags = verb_tags(following.low)
    if ending == "d" and stem in SUBJECTS | {"that", "there", "who"}:
        is_perfect = following.low in ("better", "got") or ("VBN" in tags and "VB" not in tags)
        return "had" if is_perfect else "would"
    if ending == "s" and stem in _S_IS_A_VERB:
        if stem in QUESTION_WORDS and following.low in SUBJECTS | {"that"}:
            after = verb_tags(following.next.low)
            if "VB" in after and following.next.low != "like":
                return "does"
        takes_object = following.next.low in DETERMINERS | OBJECTS | {"to"}
        is_perfect = following.low in ("been", "got", "gotten", "had") or (
            takes_object
            and "VBN" in tags
            and following.low not in ("called", "considered", "supposed", "used", "named", "meant")
            and (following.low in _PERFECT or stem in ("he", "she") or "VB" not in tags)
            and (following.next.low != "to" or following.low in _PERFECT | {"decided", "tried"})
        )
        return "has" if is_perfect else "is"
    return None


def _expand_negation(draft: Draft, token: Token) -> None:
    stem = token.low[:-3]
    inverted = _is_inverted(token)
    if stem == "ai":
        verb = _verb_for_aint(token, token.next if inverted else token.prev)
    elif stem in _IRREGULAR_STEMS or stem in _NEGATED:
        verb = _IRREGULAR_STEMS.get(stem, stem)
    else:
        return
    if inverted:
        # "Don't you agree?" becomes "Do you not agree?"
        draft.replace(token, "am" if (verb, token.next.low) == ("are", "i") else verb, REASON)
        draft.insert_after(token.next, "not", REASON)
    elif verb and token.prev.low not in QUESTION_WORDS - {"who", "which", "what"}:
        draft.replace(token, "cannot" if verb == "can" else f"{verb} not", REASON)


def _is_inverted(token: Token) -> bool:
    if token.next.low not in SUBJECTS | {"that", "this", "there"} or token.prev.low in SUBJECTS:
        return False
    return is_boundary(token.prev) or token.prev.low in QUESTION_WORDS | {"and", "but", "so"}


def _verb_for_aint(token: Token, subject: Token) -> str:
    """The auxiliary that "ain't" stands for, or nothing where its subject is unclear."""
    person = skip_adverbs(subject, backwards=True).low
    if subject.kind is not Kind.WORD:
        return ""
    singular = person in _SINGULAR or not (person in SUBJECTS or person.endswith("s"))
    verb = skip_adverbs(token.next).low
    tags = verb_tags(verb)
    if verb in ("got", "been", "seen", "had", "heard", "done", "gotten"):
        return "has" if singular else "have"
    if verb in ("know", "say", "do", "get", "see", "have", "want", "go", "tell", "think", "mean"):
        return "did"
    if "VBN" in tags and "VB" not in tags and DETERMINERS & set(rest_of_clause(token, limit=3)):
        return "has" if singular else "have"
    return "am" if person == "i" else "is" if singular else "are"
