"""Deviyani's advanced methods: Reddy and Knight's lexical substitution."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from unprofile.errors import InputError
from unprofile.methods.base import Method, Rewrite, Row
from unprofile.methods.options import Options
from unprofile.methods.reddy_knight_stop_words import is_stop_word
from unprofile.methods.word_lists_edits import swap_edits
from unprofile.methods.word_lists_sources import (
    NOT_FOR_RELEASE,
    WordLists,
    choose_targets,
    find_class,
    open_profile,
    read_word_lists,
)
from unprofile.models.vectors import DEFAULT_VECTORS, WordVectors, load_vectors
from unprofile.profiles.store import Profile
from unprofile.profiles.trained_vectors import DEPENDENCY_FILE, POSITIONAL_FILE, SKIP_GRAM_FILE
from unprofile.profiles.word_statistics import WordCounts, WordStatistics
from unprofile.profiles.words import Word, find_words

THRESHOLD = 0.7


class Association:
    """Assoc(word, class) for one attribute."""

    def __init__(self, classes: Sequence[str], words: Sequence[str], scores: np.ndarray) -> None:
        self.classes, self.words, self._scores = classes, words, scores
        self._position = {word: index for index, word in enumerate(words)}

    @classmethod
    def from_counts(cls, counts: WordCounts) -> "Association":
        return cls(counts.classes, counts.words, counts.association())

    @classmethod
    def from_lists(cls, lists: WordLists) -> "Association":
        """Lists give only the sign: a word leans toward the classes that list it."""
        members = [set(words) for words in lists.values()]
        words = sorted(set[str]().union(*members))
        listed = np.array([[word in each for each in members] for word in words], float)
        return cls(list(lists), words, listed - listed.mean(axis=1, keepdims=True))

    def score(self, word: str, place: int) -> float:
        return self._scores[self._position[word], place] if word in self._position else 0.0


class ReddyKnight:
    def __init__(
        self,
        attributes: Sequence[Association],
        *,
        sem: WordVectors,
        synsem: WordVectors,
        threshold: float = THRESHOLD,
        task: WordCounts | None = None,
    ) -> None:
        self.details = {"note": NOT_FOR_RELEASE}
        self._attributes = attributes
        self._sem, self._threshold = sem, threshold
        self._task = task
        self._task_association = Association.from_counts(task) if task else None
        self._words = sorted({word for attribute in attributes for word in attribute.words})
        self._position = {word: index for index, word in enumerate(self._words)}
        self._synsem = synsem.lookup(self._words)
        self._known = np.linalg.norm(self._synsem, axis=1) > 0
        self._neighbours: dict[str, dict[str, float]] = {}

    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]:
        words = [find_words(row.text) for row in rows]
        choices = [self._choices(row, found) for row, found in zip(rows, words, strict=True)]
        # One look-up for the whole batch, since a model may have to embed each new word.
        needed: set[str] = set()
        for found, options in zip(words, choices, strict=True):
            for index, candidates in options.items():
                needed.update(candidates, _context(found, index))
        keys = sorted(needed)
        sem = dict(zip(keys, self._sem.lookup(keys), strict=True))
        results = []
        for row, found, options in zip(rows, words, choices, strict=True):
            swaps = {
                found[index]: _most_substitutable(candidates, _context(found, index), sem)
                for index, candidates in options.items()
            }
            results.append(Rewrite.from_edits(row.text, swap_edits(row.text, swaps, "substituted")))
        return results

    def _choices(self, row: Row, words: Sequence[Word]) -> dict[int, dict[str, float]]:
        """For each word to replace, its candidates with their SynSem."""
        targets = choose_targets(row, [attribute.classes for attribute in self._attributes])
        task_class = self._task_class(row, words)
        choices = {}
        for index, (_, _, key) in enumerate(words):
            for number, target in [] if is_stop_word(key) else targets:
                association = self._attributes[number]
                if association.score(key, target) >= 0:
                    continue
                # The paper's Assoc(v) > Assoc(w) follows from the two signs.
                candidates = {
                    other: cosine
                    for other, cosine in self._neighbours_of(key).items()
                    if association.score(other, target) > 0 and self._suits_task(other, task_class)
                }
                if candidates:
                    choices[index] = candidates
                    break
        return choices

    def _task_class(self, row: Row, words: Sequence[Word]) -> int:
        if self._task is None:
            return 0
        label = row.task_label or self._task.predict(word.key for word in words)
        return find_class(label, [self._task.classes])[1]

    def _suits_task(self, word: str, task_class: int) -> bool:
        return self._task_association is None or self._task_association.score(word, task_class) > 0

    def _neighbours_of(self, word: str) -> dict[str, float]:
        if word not in self._neighbours:
            index = self._position[word]
            cosines = self._synsem @ self._synsem[index]
            near = np.flatnonzero((cosines > self._threshold) & self._known & self._known[index])
            self._neighbours[word] = {self._words[i]: float(cosines[i]) for i in near}
        return self._neighbours[word]


def _context(words: Sequence[Word], index: int) -> list[str]:
    return [words[i].key for i in (index - 1, index + 1) if 0 <= i < len(words)]


def _most_substitutable(
    candidates: dict[str, float], context: Sequence[str], sem: dict[str, np.ndarray]
) -> str:
    def subst(word: str) -> float:
        fit = sum(float(sem[word] @ sem[neighbour]) for neighbour in context)
        return (candidates[word] + fit) / (len(context) + 1)

    return max(candidates, key=subst)


def build(name: str, options: Options) -> Method:
    constrained = name.endswith("-task")
    profile = open_profile(name, options) if options.profile or not options.word_lists else None
    statistics = WordStatistics.load(profile.folder) if profile else WordStatistics({})
    if constrained and statistics.task is None:
        raise InputError(
            f"{name} needs a profile that knows the task. Make one with `unprofile fit --task "
            f"COLUMN`, or use {name.removesuffix('-task')}."
        )
    if options.word_lists:
        attributes = [Association.from_lists(read_word_lists(options.word_lists))]
    else:
        attributes = [Association.from_counts(counts) for counts in statistics.attributes.values()]

    trained_sem = _trained(profile, SKIP_GRAM_FILE) if name.startswith("word2vec") else None
    trained_synsem = _trained(profile, DEPENDENCY_FILE) or _trained(profile, POSITIONAL_FILE)
    sem = str(options.vectors or trained_sem or DEFAULT_VECTORS)
    synsem = str(options.synsem_vectors or options.vectors or trained_synsem or DEFAULT_VECTORS)
    load_once = cache(load_vectors)
    method = ReddyKnight(
        attributes,
        sem=load_once(sem),
        synsem=load_once(synsem),
        threshold=THRESHOLD if options.threshold is None else options.threshold,
        task=statistics.task if constrained else None,
    )
    method.details |= {"vectors": sem, "SynSem vectors": synsem}
    return method


def _trained(profile: Profile | None, name: str) -> str | None:
    return str(profile.folder / name) if profile and name in profile.files else None
