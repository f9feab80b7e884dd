"""The checks that need no model, the cheapest first."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from functools import lru_cache

from unprofile.methods.checks import facts
from unprofile.methods.checks.statement import Statement
from unprofile.models.translation.vocabulary import UNKNOWN
from unprofile.text import english
from unprofile.text.language import is_clearly_foreign

LOOP = "loop"
UNKNOWN_TOKEN = "unknown token"
_UNKNOWN_MARKS = (UNKNOWN, "<unk>", "⁇", "\ufffd")
_SYMBOL = re.compile(r"[$€£¥%°*_|#=+\[\]]")
# Words of the pivot languages that English word lists hold too.
_PIVOT_WORDS = english.words(
    "el la las los le les un una une de del des du y et es est en con por que muy der das und ist"
)
_SHORTEST, _LONGEST, _SLACK = 0.6, 1.6, 2


def surface_fault(source: str, candidate: str, skip: Collection[str] = ()) -> str | None:
    """The first cheap check that `candidate` fails as a rewording of `source`, if any."""
    before, after = Statement(source), Statement(candidate)
    checks = ((reason, fails) for reason, fails in _CHECKS.items() if reason not in skip)
    return next((reason for reason, fails in checks if fails(before, after)), None)


@lru_cache(maxsize=4096)
def edit_faults(source: str, candidate: str) -> frozenset[str]:
    """The checks that a rule's edit fails, given a few words around it.

    Those that only a translator can fail, such as loops, are left out.
    """
    before, after = Statement(source), Statement(candidate)
    return frozenset(reason for reason in _ON_EDITS if _CHECKS[reason](before, after))


def _has_unknown_token(source: Statement, candidate: Statement) -> bool:
    return any(candidate.text.count(mark) > source.text.count(mark) for mark in _UNKNOWN_MARKS)


def _loops(source: Statement, candidate: Statement) -> bool:
    """A phrase or a content word is repeated more than any was in the source."""
    return any(
        _most_repeats(candidate, size) > max(1, _most_repeats(source, size)) for size in (1, 3)
    )


def _most_repeats(wording: Statement, size: int) -> int:
    words = [word for word in wording.words if size > 1 or word not in english.FUNCTION_WORDS]
    phrases = Counter(zip(*(words[start:] for start in range(size)), strict=False))
    return max(phrases.values(), default=0)


def _changes_length(source: Statement, candidate: Statement) -> bool:
    before, after = len(source.words), len(candidate.words)
    return not (after and _SHORTEST * before <= after <= _LONGEST * before + _SLACK)


def _is_wrong_language(source: Statement, candidate: Statement) -> bool:
    """The whole is foreign, or a word of the pivot was left in."""
    return is_clearly_foreign(candidate.text) or any(
        word in _PIVOT_WORDS or not (english.is_common_word(word) or word in english.frequencies())
        for word in candidate.counts.keys() - source.counts.keys()
    )


def _clips_word(source: Statement, candidate: Statement) -> bool:
    """Weak translators bring "friendly" back as "friend", and "tasteless" as "taste"."""
    lost = source.counts.keys() - candidate.counts.keys()
    return any(
        word + ending in lost
        and not english.is_adjective(word)
        and english.usual_class(word) != "VERB"
        for word in candidate.counts.keys() - source.counts.keys()
        for ending in ("y", "ly", "ful", "less")
    )


def _changes_symbols(source: Statement, candidate: Statement) -> bool:
    return sorted(_SYMBOL.findall(source.text)) != sorted(_SYMBOL.findall(candidate.text))


def _changes_question(source: Statement, candidate: Statement) -> bool:
    return ("?" in source.text) != ("?" in candidate.text)


_CHECKS: dict[str, Callable[[Statement, Statement], bool]] = {
    UNKNOWN_TOKEN: _has_unknown_token,
    LOOP: _loops,
    "length": _changes_length,
    "wrong language": _is_wrong_language,
    "numbers": facts.changes_numbers,
    "symbols": _changes_symbols,
    "names": facts.changes_names,
    "negation": facts.changes_negation,
    "question": _changes_question,
    "gender or kin": facts.changes_gender,
    "person": facts.changes_person,
    "qualifier": facts.changes_qualifier,
    "command": facts.changes_command,
    "tense": facts.changes_tense,
    "word form": _clips_word,
    "subject matter": facts.loses_subject_matter,
}
_ON_EDITS = (
    "numbers",
    "negation",
    "question",
    "gender or kin",
    "person",
    "qualifier",
    "command",
    "tense",
)
