"""Who does what to whom. Entailment models pass "you got my message" for "I got your message"."""

from itertools import combinations

from unprofile.methods.checks.statement import Statement
from unprofile.text.english import FUNCTION_WORDS

_SPEAKERS = ("i", "we")
_OBJECT_FORMS = {"he": "him", "she": "her", "they": "them"}


def changes_roles(source: Statement, candidate: Statement) -> bool:
    return any(check(source, candidate) for check in (_changes_case, _moves_you, _swaps_words))


def _changes_case(source: Statement, candidate: Statement) -> bool:
    """Whether a pronoun turns from a subject into an object, or the other way round."""

    def gain(word: str) -> int:
        return (word in candidate.counts) - (word in source.counts)

    return any(map(gain, _SPEAKERS)) or any(
        gain(subject) * gain(other) < 0 for subject, other in _OBJECT_FORMS.items()
    )


def _moves_you(source: Statement, candidate: Statement) -> bool:
    """Whether "you" changes its role. It has only one form, so its place must show that."""
    if not source.counts["you"] == candidate.counts["you"] == 1:
        return False
    before, after = (side.words[side.words.index("you") :][:2] for side in (source, candidate))
    return before != after and (source.words[0] == "you") != (candidate.words[0] == "you")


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
