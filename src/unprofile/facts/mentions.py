"""The other mentions of a fact in its text, which would give away what a mask hid."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import Lexicon, is_function_word, is_ordinary, word_set
from unprofile.facts.recognisers.names import TITLES, names_a_condition
from unprofile.facts.terms import TERM
from unprofile.options import MODEL_KINDS
from unprofile.result import Fact

_KINDS = (*MODEL_KINDS, "id", "job", "health", "family", "identity")
# These words mean too much else to be taken for the fact again.
_LOOSE_DETAILS = (TERM, "field", "workplace", "count", "vehicle", "teaching", "allergen")
_LOOSE_WORDS = frozenset(
    ["boy", "boys", "girl", "girls", "black", "white", "straight", "single", "oldest", "blind"]
)
_MAX_PHRASE_WORDS = 12


class Mentions:
    """The words of some facts, to be looked for again."""

    def __init__(self) -> None:
        self._sources: dict[str, Fact] = {}
        # An ordinary word that was found with a capital is that fact only where it has one.
        self._capitalised: dict[str, str] = {}

    def add(self, analysis: Analysis, facts: Iterable[Fact]) -> None:
        for fact in facts:
            if fact.kind in _KINDS and fact.detail not in _LOOSE_DETAILS:
                for first, stop in _repeatable(analysis, fact):
                    phrase, typed = " ".join(analysis.words[first:stop]), analysis.typed(first)
                    self._sources.setdefault(phrase, fact)
                    is_proper = fact.kind in MODEL_KINDS or typed.isupper()
                    if is_proper and is_ordinary(phrase) and not typed.islower():
                        self._capitalised[phrase] = typed

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon({"": self._sources})

    def find(self, analysis: Analysis) -> Iterator[Fact]:
        """Every mention, those that were added included. Add no more after this."""
        for first, stop, phrase, _ in self._lexicon.find(analysis) if self._sources else ():
            source, typed = self._sources[phrase], analysis.typed(first)
            if typed not in (self._capitalised.get(phrase, typed), phrase.upper()):
                continue
            # "Will you come?" is not about Will.
            if is_function_word(phrase) and (analysis.opens_sentence(first) or typed.islower()):
                continue
            if not (source.kind == "name" and names_a_condition(analysis, stop)):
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
