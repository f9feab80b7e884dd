"""Deviyani's advanced methods: Reddy and Knight's lexical substitution."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from unprofile.errors import InputError, Phrase, Setting
from unprofile.methods.base import Method, Row
from unprofile.options import Options
from unprofile.profiles.store import Profile
from unprofile.research.lexical.classes import (
    NOT_FOR_RELEASE,
    OR_WORD_LISTS,
    WordLists,
    choose_targets,
    find_class,
    open_profile,
    read_word_lists,
)
from unprofile.research.lexical.stop_words import is_stop_word
from unprofile.research.lexical.swaps import swap_edits
from unprofile.research.lexical.word_statistics import WordCounts, WordStatistics
from unprofile.research.vectors.sources import DEFAULT_VECTORS, WordVectors, load_vectors
from unprofile.research.vectors.training import DEPENDENCY_FILE, POSITIONAL_FILE, SKIP_GRAM_FILE
from unprofile.research.words import Word, find_words
from unprofile.result import Rewrite

THRESHOLD = 0.7
_REMEMBERED_WORDS = 4096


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
        """Build it from word lists, where a word simply leans toward the classes that list it."""
        members = [set(words) for words in lists.values()]
        words = sorted(set[str]().union(*members))
        listed = np.array([[word in each for each in members] for word in words], float)
        return cls(list(lists), words, listed - listed.mean(axis=1, keepdims=True))

    def of(self, words: Sequence[str]) -> np.ndarray:
        """Return a row for each word, with a column for each class. An unknown word has zeros."""
        padded = np.vstack([self._scores, np.zeros(len(self.classes))])
        return padded[[self._position.get(word, -1) for word in words]]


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
        self._threshold, self._task, self._sem_source = threshold, task, sem
        self._classes = [attribute.classes for attribute in attributes]
        self._words = sorted({word for attribute in attributes for word in attribute.words})
        self._position = {word: index for index, word in enumerate(self._words)}
        # Each of these has one row for each of the words.
        self._association = [attribute.of(self._words) for attribute in attributes]
        self._suits_task = Association.from_counts(task).of(self._words) > 0 if task else None
        self._sem, self._synsem = sem.lookup(self._words), synsem.lookup(self._words)
        self._has_vector = np.linalg.norm(self._synsem, axis=1) > 0
        self._neighbours = lru_cache(_REMEMBERED_WORDS)(self._find_neighbours)

    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]:
        words = [find_words(row.text) for row in rows]
        # The whole batch is looked up at once, since a model may have to embed each new word.
        keys = sorted({word.key for found in words for word in found})
        sem = dict(zip(keys, self._sem_source.lookup(keys), strict=True))
        return [self._rewrite_row(row, found, sem) for row, found in zip(rows, words, strict=True)]

    def _rewrite_row(self, row: Row, words: Sequence[Word], sem: dict[str, np.ndarray]) -> Rewrite:
        targets = [self._association[n][:, to] for n, to in choose_targets(row, self._classes)]
        allowed = self._allowed_by_task(row, words)
        swaps = {}
        for place, word in enumerate(words):
            if (index := self._position.get(word.key)) is None or is_stop_word(word.key):
                continue
            for association in (target for target in targets if target[index] < 0):
                near, synsem = self._neighbours(index)
                # The paper's Assoc(v) > Assoc(w) follows from the two signs.
                is_candidate = (association[near] > 0) & allowed[near]
                if is_candidate.any():
                    near, synsem = near[is_candidate], synsem[is_candidate]
                    beside = [words[i] for i in (place - 1, place + 1) if 0 <= i < len(words)]
                    fit = sum(self._sem[near] @ sem[other.key] for other in beside)
                    subst = (synsem + fit) / (len(beside) + 1)
                    swaps[word] = self._words[near[subst.argmax()]]
                    break
        return Rewrite.from_edits(row.text, swap_edits(row.text, swaps, "substituted"))

    def _allowed_by_task(self, row: Row, words: Sequence[Word]) -> np.ndarray:
        if self._task is None or self._suits_task is None:
            return np.ones(len(self._words), bool)
        label = row.task_label or self._task.predict(word.key for word in words)
        return self._suits_task[:, find_class(label, [self._task.classes])[1]]

    def _find_neighbours(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        """The words whose SynSem with this one is above the threshold, and that SynSem."""
        cosines = self._synsem @ self._synsem[index]
        comparable = self._has_vector & self._has_vector[index]
        near = np.flatnonzero(comparable & (cosines > self._threshold))
        return near, cosines[near]


def build(name: str, options: Options, task: bool = False, vectors: bool = False) -> Method:
    """`task` adds the task constraint, and `vectors` prefers the profile's skip-gram vectors."""
    uses_profile = options.profile or not options.word_lists
    profile = open_profile(name, options, OR_WORD_LISTS) if uses_profile else None
    statistics = WordStatistics.load(profile.folder) if profile else WordStatistics({})
    if task and statistics.task is None:
        fix = Phrase("Fit one with {}, or use the method without it.", Setting("task"))
        raise InputError(f"{name} needs a profile that knows the task.", fix)
    if options.word_lists:
        attributes = [Association.from_lists(read_word_lists(options.word_lists))]
    else:
        attributes = [Association.from_counts(counts) for counts in statistics.attributes.values()]

    trained_sem = _trained(profile, SKIP_GRAM_FILE) if vectors else None
    trained_synsem = _trained(profile, DEPENDENCY_FILE) or _trained(profile, POSITIONAL_FILE)
    sem = str(options.vectors or trained_sem or DEFAULT_VECTORS)
    synsem = str(options.synsem_vectors or options.vectors or trained_synsem or DEFAULT_VECTORS)
    load_once = cache(load_vectors)
    method = ReddyKnight(
        attributes,
        sem=load_once(sem),
        synsem=load_once(synsem),
        threshold=THRESHOLD if options.threshold is None else options.threshold,
        task=statistics.task if task else None,
    )
    method.details |= {"vectors": sem, "SynSem vectors": synsem}
    return method


def _trained(profile: Profile | None, name: str) -> str | None:
    return str(profile.folder / name) if profile and name in profile.files else None
