"""The other mentions of a fact in its text, which would give away what a mask hid."""

from collections.abc import Iterable, Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import Lexicon, is_function_word, is_ordinary, word_set
from unprofile.facts.recognisers.names import TITLES
from unprofile.facts.terms import TERM
from unprofile.result import Fact

_PROPER_KINDS = ("name", "place", "organisation")
_KINDS = (*_PROPER_KINDS, "id", "job", "health", "family", "identity")
# These words mean too much else to be taken for the fact again.
_LOOSE_DETAILS = (TERM, "field", "workplace", "count", "vehicle", "teaching", "allergen")
_LOOSE_WORDS = frozenset(
    ["boy", "boys", "girl", "girls", "black", "white", "straight", "single", "oldest", "blind"]
)
_MAX_PHRASE_WORDS = 12


def find_other_mentions(analysis: Analysis, facts: Iterable[Fact]) -> Iterator[Fact]:
    """Every mention, those that were found already included."""
    sources: dict[str, Fact] = {}
    # An ordinary word that was found with a capital is that fact only where it has one.
    capitalised: dict[str, str] = {}
    for fact in facts:
        if fact.kind in _KINDS and fact.detail not in _LOOSE_DETAILS:
            for first, stop in _repeatable(analysis, fact):
                phrase = " ".join(analysis.words[first:stop])
                sources.setdefault(phrase, fact)
                typed = analysis.typed(first)
                is_proper = fact.kind in _PROPER_KINDS or typed.isupper()
                if is_proper and is_ordinary(phrase) and not typed.islower():
                    capitalised[phrase] = typed
    if not sources:
        return
    for first, stop, phrase, _ in Lexicon({"": sources}).find(analysis):
        source, typed = sources[phrase], analysis.typed(first)
        if phrase in capitalised and typed not in (capitalised[phrase], phrase.upper()):
            continue
        # "Will you come?" is not about Will.
        if is_function_word(phrase) and (analysis.opens_sentence(first) or typed.islower()):
            continue
        if source.kind == "name" and _names_a_condition(analysis, stop):
            continue
        yield analysis.fact(first, stop, source.kind, source.detail)


def _repeatable(analysis: Analysis, fact: Fact) -> Iterator[tuple[int, int]]:
    first, stop = analysis.word_range(fact.start, fact.end)
    words = analysis.words[first:stop]
    if fact.kind == "organisation" and len(words) == 1 and is_ordinary(words[0]):
        if words[0] not in word_set("organisations", "employer"):
            return
    if len(fact.text) > 1 and len(words) <= _MAX_PHRASE_WORDS and words[0] not in _LOOSE_WORDS:
        if fact.kind != "id" or len(fact.text) > 3:
            yield first, stop
    if fact.kind == "name":
        for index, word in enumerate(words, first):
            if len(word) > 2 and word[0].isalpha() and word not in TITLES:
                if not (is_ordinary(word) and analysis.typed(index).islower()):
                    yield index, index + 1
    elif fact.kind == "job" and fact.detail != "status" and len(words) > 1:
        yield stop - 1, stop


def _names_a_condition(analysis: Analysis, stop: int) -> bool:
    return not {"disease", "syndrome"}.isdisjoint(analysis.words[stop : stop + 2])
