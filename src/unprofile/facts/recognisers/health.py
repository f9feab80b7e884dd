"""Conditions, medicines and treatments of the author or someone close."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import Entry, Lexicon, is_function_word, is_ordinary, lexicon
from unprofile.facts.ownership import Owner, is_personal, owner_of_description
from unprofile.result import Fact

_AS_A_TOPIC_BEFORE = re.compile(
    r"\b(?:(?:book|article|film|documentary|paper|read|reading|study|essay|talk|podcast) (?:about|on)"
    r"|against|research|studying|people with|patients with|children with|kids with|causes?"
    r"|prevents?|cures?|great|during|before|pre|post) $"
)
_AS_A_TOPIC_AFTER = re.compile(
    r"(?:research|charity|charities|awareness|ward|unit|nurse|patients|society|uk|era|lockdown"
    r"|pandemic|restrictions|rules|times|hit|vaccines?) "
)
_NO_SUBJECT = re.compile(
    r"\^ (?:\w+ly |just |also |still )?(?:(?:have|had|got|been|on|taking|take|diagnosed|living"
    r"|struggling|suffering|suffer|started|having|off|recovering|dealing) |$)|(?:\d|here) (?:,|with) "
)
_HAS = re.compile(r"\b(?:have|has|had|got|my|with|from) (?:an? )?$")
_NAMES_A_CONDITION = re.compile(r"\b(?:diagnosed with|diagnosis of|allergic to) (?:an? )?$")
_TAIL = frozenset(["disease", "syndrome", "disorder"])
_HEAD = re.compile(r"breast|lung|skin|bowel|prostate|ovarian|cervical|brain|chronic|rheumatoid")
_MEDICAL_ENDING = re.compile(r"[a-z]{3,}(?:itis|osis|[ae]mia|algia|opathy|ectomy|plasty)")
_FIGURES_OF_SPEECH = re.compile(r"(?:to|as a|about|that|by|at) ")


def health_words() -> Lexicon:
    return lexicon("derived/health", "health")


def find_health(analysis: Analysis) -> Iterator[Fact]:
    for entry in health_words().find(analysis):
        if entry.heading != "no condition" and _is_own(analysis, entry):
            first = entry.first - bool(_HEAD.fullmatch(analysis.word(entry.first - 1)))
            stop = entry.stop + (analysis.word(entry.stop) in _TAIL)
            detail = "condition" if entry.heading == "ambiguous" else entry.heading
            yield analysis.fact(first, stop, "health", detail)
    for index in analysis.places_of(frozenset(["diagnosed", "diagnosis", "allergic", *_TAIL])):
        yield from _unlisted(analysis, index)
    for index, word in enumerate(analysis.words):
        if len(word) > 8 and _MEDICAL_ENDING.fullmatch(word) and not is_ordinary(word):
            if is_personal(analysis, index):
                yield analysis.fact(index, index + 1, "health", "unlisted")


def _is_own(analysis: Analysis, entry: Entry) -> bool:
    first, stop, phrase, heading = entry
    is_diagnosis = analysis.word(first - 2) == "diagnosed"
    if phrase in ("me", "add", "pots") and not (analysis.typed(first).isupper() or is_diagnosis):
        return False
    before, after = analysis.before(first), analysis.after(stop + (analysis.word(stop) in _TAIL))
    if heading == "adjective":
        owner = owner_of_description(analysis, first, stop)
        if phrase in ("blind", "deaf", "depressed") and _FIGURES_OF_SPEECH.match(after):
            return False
        is_relative = re.search(r"\b(?:my|our) $", before) and analysis.word(stop) in lexicon(
            "people"
        )
        is_plain_word = phrase in ("blind", "alcoholic", "disabled", "depressed")
        return bool(is_relative) or (
            owner is not None and not (owner is Owner.UNSTATED and is_plain_word)
        )
    if heading == "ambiguous":
        is_last = is_function_word(analysis.word(stop) or ".") or re.match(
            r"last |\w+ (?:years|months) ", after
        )
        is_had = _HAS.search(before) and (
            is_personal(analysis, first) or _NO_SUBJECT.search(before)
        )
        return bool(is_last and is_had) and not after.startswith("of ")
    if _AS_A_TOPIC_BEFORE.search(before) or _AS_A_TOPIC_AFTER.match(after):
        return False
    if phrase == "covid":
        return bool(re.search(r"\b(?:had|have|has|got|caught) $", before))
    if before == "^ " and re.match(r"(?:is|are|was|can|affects|causes) ", after):
        return bool(re.search(r"\b(?:me|my) ", after))
    is_about_author = re.search(r"\b(?:i|me|my) |^here ", after)
    return is_personal(analysis, first) or bool(_NO_SUBJECT.search(before) or is_about_author)


def _unlisted(analysis: Analysis, index: int) -> Iterator[Fact]:
    """Conditions known by the words around them: "diagnosed with X", "X syndrome"."""
    if analysis.words[index] in _TAIL:
        first = index - 1 - (analysis.word(index - 1) == "'s")
        if not is_function_word(analysis.word(first) or ".") and is_personal(analysis, first):
            if analysis.word(first) not in ("imposter", "impostor", "stockholm"):
                yield analysis.fact(first, index + 1, "health", "condition")
        return
    first = index + 2 + (analysis.word(index + 2) in ("a", "an"))
    if not analysis.word(first) or not _NAMES_A_CONDITION.search(before := analysis.before(first)):
        return
    stop = first
    while stop - first < 3 and not is_function_word(analysis.word(stop) or "."):
        if analysis.words[stop] in ("last", "aged", "back", "early", "two", "three", "years"):
            break
        stop += 1
    is_listed = any(word in health_words() for word in analysis.words[first:stop])
    if (
        stop > first
        and not is_listed
        and (is_personal(analysis, first) or _NO_SUBJECT.search(before))
    ):
        yield analysis.fact(
            first, stop, "health", "allergen" if "allergic" in before else "condition"
        )
