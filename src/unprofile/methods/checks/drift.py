"""Small shifts that a language model makes in long sentences, and that entailment lets through."""

import re
from difflib import SequenceMatcher
from itertools import pairwise

from unprofile.methods.checks.facts import one_side_has
from unprofile.methods.checks.statement import Statement, forms_of
from unprofile.text import english

_MOODS = [
    re.compile(pattern)
    for pattern in (
        r"\b(?:can|could|(?:un)?able|(?:im)?possible|may|might|maybe|perhaps|possibly|allowed)\b",
        r"\b(?:probably|(?:un)?likely)\b",
        r"\b(?:must|should|ought|(?:ha(?:ve|s|d)|got|supposed) to|(?:need|requir)\w*|necessary)\b",
        r"\b(?:even if|(?:al)?though|despite)\b",
    )
]
_LIMITS = [
    re.compile(pattern)
    for pattern in (
        r"\b(?:(?:any|no|every)(?:one|body|thing|where) but|except|other than|apart from)\b",
        r"\b(?:in part|partly|partially)\b",
        r"\b(?:sometimes|occasional(?:ly)?|at times|now and (?:then|again)|once in a ?while"
        r"|from time to time|on occasion)\b",
        r"\b(?:rarely|seldom|hardly ever|not often)\b",
    )
]
#: A stretch that is this many words shorter than it was has lost a phrase.
_PHRASE_WORDS = 3


def drift_fault(source: Statement, candidate: Statement) -> str | None:
    if one_side_has(_LIMITS, source, candidate):
        return "qualifier"
    checks = {
        "mood": _gains_mood,
        "plural": _changes_plural,
        "compound": _splits_compound,
        "omission": _omits,
    }
    return next((reason for reason, fails in checks.items() if fails(source, candidate)), None)


def _gains_mood(source: Statement, candidate: Statement) -> bool:
    """Whether a plain statement gains a "can" or a "must", or "likely" becomes "possible"."""
    possible, likely, *_ = _MOODS
    if likely.search(source.folded) and not likely.search(candidate.folded):
        return bool(possible.search(candidate.folded))
    return any(mood.search(candidate.folded) and not mood.search(source.folded) for mood in _MOODS)


def _changes_plural(source: Statement, candidate: Statement) -> bool:
    """Whether a noun changes its number. "Dogs" may still become "dog's"."""
    return any(
        singular in other.counts
        and singular not in side.counts
        and f"{singular}'s" not in other.text.lower()
        for side, other in ((source, candidate), (candidate, source))
        for word in side.counts.keys() - other.counts.keys()
        if _names_thing(word)
        for singular in english.lemmas(word).get("NOUN", ())
    )


def _omits(source: Statement, candidate: Statement) -> bool:
    """A phrase is left out, with no new word in its place."""
    diff = SequenceMatcher(None, source.words, candidate.words, autojunk=False)
    for _, start, end, new_start, new_end in diff.get_opcodes():
        old, new = source.words[start:end], candidate.words[new_start:new_end]
        lost = [w for w in old if _is_telling(w) and not forms_of(w) & candidate.forms]
        is_phrase = len(lost) > 1 or len(old) - len(new) >= _PHRASE_WORDS
        if lost and is_phrase and all(forms_of(word) & source.forms for word in new):
            return True
    return False


def _is_telling(word: str) -> bool:
    """Whether losing the word matters. Adverbs are mostly emphasis, so they may go."""
    return word not in english.FUNCTION_WORDS and english.usual_class(word) != "ADV"


def _splits_compound(source: Statement, candidate: Statement) -> bool:
    """Whether two nouns of a compound, such as "office party", no longer belong together."""
    return any(
        {first, second} <= candidate.counts.keys() and not _stay_together(first, second, candidate)
        for first, second in _compounds(source)
    )


def _compounds(wording: Statement) -> list[tuple[str, str]]:
    lows = (token.low.removesuffix("'s").split("-") for token in wording.tokens)
    pairs = ((first[-1], second[0]) for first, second in pairwise(lows))
    return [pair for pair in pairs if all(map(_names_thing, pair))]


def _names_thing(word: str) -> bool:
    return english.usual_class(word) == "NOUN"


def _stay_together(first: str, second: str, wording: Statement) -> bool:
    """Whether two nouns stay linked, as in "party at the office" but not "on the office boat"."""
    content = set(pairwise(word for word in wording.words if word not in english.FUNCTION_WORDS))
    is_turned = (second, first) in content and first not in dict(_compounds(wording))
    return is_turned or (first, second) in content
