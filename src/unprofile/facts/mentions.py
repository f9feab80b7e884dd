"""The other mentions of a fact in its text, which would give away what a mask hid."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from unprofile.facts.lists import Lexicon, is_function_word
from unprofile.facts.terms import TERM
from unprofile.facts.words import Words
from unprofile.text import english
from unprofile.text.english import is_common_word
from unprofile.text.fact import Fact

TITLES = english.words("mr mrs ms mx miss dr doctor prof professor sir rev")
_NAMED = ("name", "place", "organisation")
#: A word of these kinds has other senses, so it is looked for only if the tagger is sure of it.
_DESCRIBED, _SURE = ("id", "secret", "family", "job", "health", "identity"), 0.8
_MAX_PHRASE_WORDS = 12
_GREETINGS = english.words("hi hey hello thanks cheers sorry bye morning dear")
_CLAUSE_STARTS = english.words("i you he she it we they so this that all")


class Mentions:
    """The words of some facts, to be looked for again."""

    def __init__(self) -> None:
        self._sources: dict[str, Fact] = {}
        #: How the first word of each phrase was typed where it was found.
        self._typed: dict[str, set[str]] = defaultdict(set)

    def add(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            is_sought = fact.kind in _NAMED or (fact.kind in _DESCRIBED and fact.score >= _SURE)
            if is_sought and fact.detail != TERM and not fact.is_unsure:
                own = Words.of(fact.text)
                for first, stop in _repeatable(own, fact.kind):
                    phrase = " ".join(own.keys[first:stop])
                    if self._sources.setdefault(phrase, fact).is_public:
                        self._sources[phrase] = fact
                    self._typed[phrase].add(own.typed(first))

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon({"": self._sources})

    def find(self, words: Words) -> Iterator[Fact]:
        """Yield every mention, the original ones too. `add` must not be called after this."""
        for first, stop, phrase, _ in self._lexicon.find(words) if self._sources else ():
            typed = words.typed(first)
            is_word = is_function_word(phrase) or is_common_word(phrase)
            if is_word and self._sources[phrase].kind == "name" and _is_addressed(words, first):
                is_mention = True
            # "Will you come?" is not about Will, nor "I hope so" about Hope.
            elif is_function_word(phrase):
                is_mention = not (words.opens_sentence(first) or typed.islower())
            elif is_word and words.opens_sentence(first) and _after(words, first) in _CLAUSE_STARTS:
                is_mention = False
            else:
                is_mention = typed in self._typed[phrase] or not (typed.islower() and is_word)
            if is_mention:
                start, end = words.starts[first], words.ends[stop - 1]
                text = words.text[start:end]
                yield replace(self._sources[phrase], start=start, end=end, text=text)


def _is_addressed(words: Words, at: int) -> bool:
    """Whether the word is addressed or is the subject: "Will, go on", "hi will", "Will said so"."""
    before, after = words.keys[at - 1] if at else "", _after(words, at)
    if words.opens_sentence(at):
        return after in (",", "?", "'s", "and") or bool(english.verb_tags(after) & {"VBD", "VBZ"})
    return before in _GREETINGS and not after.isalpha()


def _after(words: Words, at: int) -> str:
    return words.keys[at + 1] if at + 1 < len(words.keys) else ""


def _repeatable(fact: Words, kind: str) -> Iterator[tuple[int, int]]:
    if len(fact.text) > (3 if kind in ("id", "secret") else 1):
        if 0 < len(fact.keys) <= _MAX_PHRASE_WORDS:
            yield 0, len(fact.keys)
    if kind == "name":
        for index, word in enumerate(fact.keys):
            if len(word) > 1 and word[0].isalpha() and word not in TITLES:
                if not (fact.typed(index).islower() and is_function_word(word)):
                    yield index, index + 1
