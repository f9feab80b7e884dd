"""Deviyani's basic methods, which act on listed words: RANDOM, REMOVAL and SIM."""

import random
from collections.abc import Iterable, Iterator, Sequence

from unprofile.errors import InputError, Phrase
from unprofile.methods.base import Method, Row
from unprofile.options import Options
from unprofile.research.lexical.classes import (
    NOT_FOR_RELEASE,
    OR_WORD_LISTS,
    WordLists,
    choose_targets,
    find_class,
    open_profile,
    read_word_lists,
)
from unprofile.research.lexical.swaps import deletion_edits, swap_edits
from unprofile.research.lexical.word_statistics import WordStatistics
from unprofile.research.vectors.sources import DEFAULT_VECTORS, WordVectors, load_vectors
from unprofile.research.words import Word, find_words
from unprofile.result import Rewrite
from unprofile.text.edits import Edit

_REASON = "listed word"

#: An attribute's number, and the place of one of its classes.
Target = tuple[int, int]


class _ListMethod:
    def __init__(self, attributes: Sequence[WordLists]) -> None:
        self.details = {"note": NOT_FOR_RELEASE}
        self._classes = [list(lists) for lists in attributes]
        self._lists = {
            (number, place): words
            for number, lists in enumerate(attributes)
            for place, words in enumerate(lists.values())
        }
        self._members = {target: set(words) for target, words in self._lists.items()}
        self._listed = [set[str]().union(*lists.values()) for lists in attributes]

    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]:
        return [Rewrite.from_edits(row.text, self._edits(row)) for row in rows]

    def _edits(self, row: Row) -> list[Edit]:
        raise NotImplementedError

    def _words_to_swap(self, row: Row) -> Iterator[tuple[Word, Target]]:
        """Each word that is listed for another class than its target."""
        targets = [target for target in choose_targets(row, self._classes) if self._lists[target]]
        for word in find_words(row.text):
            for target in targets:
                if word.key in self._listed[target[0]] and word.key not in self._members[target]:
                    yield word, target
                    break


class Removal(_ListMethod):
    """Deletes the words of the row's own class or, without a label, those of every class."""

    def _edits(self, row: Row) -> list[Edit]:
        lists = self._listed
        if row.label is not None:
            lists = [self._members[find_class(row.label, self._classes)]]
        words = find_words(row.text)
        doomed = {word for word in words if any(word.key in listed for listed in lists)}
        return deletion_edits(row.text, words, doomed, _REASON)


class RandomSwap(_ListMethod):
    def _edits(self, row: Row) -> list[Edit]:
        draws = random.Random(row.seed)
        swaps = {word: draws.choice(self._lists[to]) for word, to in self._words_to_swap(row)}
        return swap_edits(row.text, swaps, _REASON)


class SimilarSwap(_ListMethod):
    def __init__(self, attributes: Sequence[WordLists], vectors: WordVectors, threshold: float):
        super().__init__(attributes)
        self._vectors, self._threshold = vectors, threshold
        self._nearest: dict[Target, dict[str, str | None]] = {target: {} for target in self._lists}

    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]:
        wanted = [list(self._words_to_swap(row)) for row in rows]
        for target, nearest in self._nearest.items():
            keys = {word.key for found in wanted for word, to in found if to == target}
            if new := sorted(keys - nearest.keys()):
                nearest.update(zip(new, self._search(new, self._lists[target]), strict=True))
        results = []
        for row, found in zip(rows, wanted, strict=True):
            swaps = {word: best for word, to in found if (best := self._nearest[to][word.key])}
            results.append(Rewrite.from_edits(row.text, swap_edits(row.text, swaps, _REASON)))
        return results

    def _search(self, words: Sequence[str], candidates: Sequence[str]) -> Iterable[str | None]:
        matrix = self._vectors.lookup(candidates)
        unknown = ~matrix.any(axis=1)
        for vector in self._vectors.lookup(words):
            cosines = matrix @ vector
            cosines[unknown] = float("-inf")
            best = int(cosines.argmax())
            yield candidates[best] if vector.any() and cosines[best] > self._threshold else None


def build_random(name: str, options: Options) -> Method:
    return RandomSwap(_lists(name, options))


def build_removal(name: str, options: Options) -> Method:
    return Removal(_lists(name, options, needed=1))


def build_similar(name: str, options: Options, threshold: float = float("-inf")) -> Method:
    source = str(options.vectors or DEFAULT_VECTORS)
    threshold = threshold if options.threshold is None else options.threshold
    method = SimilarSwap(_lists(name, options), load_vectors(source), threshold)
    method.details["vectors"] = source
    return method


def _lists(name: str, options: Options, needed: int = 2) -> list[WordLists]:
    if options.word_lists:
        return [read_word_lists(options.word_lists, needed)]
    folder = open_profile(name, options, OR_WORD_LISTS).folder
    attributes = [each.word_lists() for each in WordStatistics.load(folder).attributes.values()]
    if not any(words for lists in attributes for words in lists.values()):
        cause = f"In the profile {folder}, no class uses any word more than chance explains."
        raise InputError(cause, Phrase("Fit on more rows. {}", OR_WORD_LISTS))
    return attributes
