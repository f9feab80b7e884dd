"""Who does what to whom. Entailment models pass "you got my message" for "I got your message"."""

from itertools import combinations

from unprofile.methods.checks.statement import Statement
from unprofile.text.english import FUNCTION_WORDS

_SPEAKERS = ("i", "we")
_OBJECT_FORMS = {"he": "him", "she": "her", "they": "them"}


def changes_roles(source: Statement, candidate: Statement) -> bool:
    return _changes_case(source, candidate) or _swaps_words(source, candidate)


def _changes_case(source: Statement, candidate: Statement) -> bool:
    """The speaker starts or stops being a subject, or another's subject and object forms trade."""

    def gain(word: str) -> int:
        return (word in candidate.counts) - (word in source.counts)

    return any(map(gain, _SPEAKERS)) or any(
        gain(subject) * gain(other) < 0 for subject, other in _OBJECT_FORMS.items()
    )


def _swaps_words(source: Statement, candidate: Statement) -> bool:
    """Two content words, with others between them, take each other's place."""
    shared = {
        word
        for word in source.counts.keys() - FUNCTION_WORDS
        if source.counts[word] == candidate.counts[word] == 1
    }
    before, after = (
        [word for word in side.words if word in shared] for side in (source, candidate)
    )
    moved = [place for place, word in enumerate(before) if word != after[place]]
    return any(
        (before[i], before[j]) == (after[j], after[i])
        and source.words.index(before[j]) - source.words.index(before[i]) > 1
        for i, j in combinations(moved, 2)
    )
