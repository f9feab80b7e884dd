"""The other mentions of a fact in its text, which would give away what a mask hid."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import Lexicon, is_function_word
from unprofile.facts.terms import TERM
from unprofile.result import Fact
from unprofile.text.english import is_common_word, words

TITLES = words("mr mrs ms mx miss dr doctor prof professor sir rev")
_NAMED = ("name", "place", "organisation")
#: A word of these kinds has other senses, so it is looked for only if the tagger is sure of it.
_DESCRIBED, _SURE = ("id", "secret", "family", "job", "health", "identity"), 0.8
_MAX_PHRASE_WORDS = 12


class Mentions:
    """The words of some facts, to be looked for again."""

    def __init__(self) -> None:
        self._sources: dict[str, Fact] = {}
        #: How the first word of each phrase was typed where it was found.
        self._typed: dict[str, set[str]] = defaultdict(set)

    def add(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            is_sought = fact.kind in _NAMED or (fact.kind in _DESCRIBED and fact.score >= _SURE)
            if is_sought and fact.detail != TERM:
                own = Analysis(fact.text)
                for first, stop in _repeatable(own, fact.kind):
                    self._sources.setdefault(phrase := " ".join(own.words[first:stop]), fact)
                    self._typed[phrase].add(own.typed(first))

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon({"": self._sources})

    def find(self, analysis: Analysis) -> Iterator[Fact]:
        """Every mention, those that were added included. Add no more after this."""
        for first, stop, phrase, _ in self._lexicon.find(analysis) if self._sources else ():
            typed = analysis.typed(first)
            # "Will you come?" is not about Will, nor "I hope so" about Hope.
            if is_function_word(phrase) and (analysis.opens_sentence(first) or typed.islower()):
                continue
            if typed in self._typed[phrase] or not (typed.islower() and is_common_word(phrase)):
                start, end = analysis.starts[first], analysis.ends[stop - 1]
                text = analysis.text[start:end]
                yield replace(self._sources[phrase], start=start, end=end, text=text)


def _repeatable(fact: Analysis, kind: str) -> Iterator[tuple[int, int]]:
    if len(fact.text) > (3 if kind in ("id", "secret") else 1):
        if 0 < len(fact.words) <= _MAX_PHRASE_WORDS:
            yield 0, len(fact.words)
    if kind == "name":
        for index, word in enumerate(fact.words):
            if len(word) > 1 and word[0].isalpha() and word not in TITLES:
                if not (fact.typed(index).islower() and is_function_word(word)):
                    yield index, index + 1
