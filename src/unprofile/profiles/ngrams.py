"""The n-gram classifier: logistic regression on TF-IDF word and character n-grams.

Texts are counted once by `count_ngrams`. A `CountClassifier` then learns its vocabulary and
weights from any subset of the rows, so cross-validation costs one tokenisation and not one a fold.
"""

import warnings
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from unprofile.text.normal_form import normalise

SIGNATURE = "word1-2+char2-5,tfidf,C=1"

# Longer runs of letters are hashes or junk, whose n-grams would only fill memory.
_MAX_TOKEN_CHARACTERS = 100


@dataclass(frozen=True)
class Counts:
    """N-gram counts, with a row for each text.

    The columns are `words` (1- and 2-grams), and then `characters`.
    """

    matrix: sparse.csr_matrix
    words: list[str]
    characters: list[str]


class _Numbering(dict[str, int]):
    def __missing__(self, key: str) -> int:
        self[key] = len(self)
        return self[key]


def count_ngrams(normalised: Sequence[str], known: Counts | None = None) -> Counts:
    """Count n-grams in texts from `normalise`. With `known`, the result has its columns."""
    tokens, pairs, characters = _Numbering(), _Numbering(), _Numbering()
    by_token = _tally((text.split() for text in normalised), tokens)
    by_pair = _tally((map(" ".join, pairwise(text.split())) for text in normalised), pairs)
    # Character n-grams stay inside a token, so each distinct token is cut up only once.
    by_character = by_token @ _tally(map(_character_ngrams, tokens), characters)
    by_word = sparse.hstack([by_token, by_pair], format="csr")
    words = [*tokens, *pairs]
    if known is None:
        matrix = sparse.hstack([by_word, by_character], format="csr")
        return Counts(matrix, words, list(characters))
    blocks = [
        by_word @ _renumbering(words, known.words),
        by_character @ _renumbering(list(characters), known.characters),
    ]
    return Counts(sparse.hstack(blocks, format="csr"), known.words, known.characters)


def _character_ngrams(token: str) -> list[str]:
    padded = f" {token[:_MAX_TOKEN_CHARACTERS]} "
    return [padded[i : i + n] for n in range(2, 6) for i in range(len(padded) - n + 1)]


def _tally(rows: Iterable[Iterable[str]], numbering: _Numbering) -> sparse.csr_matrix:
    columns, ends = array("i"), [0]
    for row in rows:
        columns.extend(map(numbering.__getitem__, row))
        ends.append(len(columns))
    ones = np.ones(len(columns), dtype=np.float32)
    matrix = sparse.csr_matrix((ones, np.array(columns), ends), (len(ends) - 1, len(numbering)))
    matrix.sum_duplicates()
    return matrix


def _renumbering(old: list[str], new: list[str]) -> sparse.csr_matrix:
    position = {term: i for i, term in enumerate(old)}
    moves = [(position[term], j) for j, term in enumerate(new) if term in position]
    rows, columns = np.array(moves, dtype=np.int64).reshape(-1, 2).T
    ones = np.ones(len(rows), dtype=np.float32)
    return sparse.csr_matrix((ones, (rows, columns)), (len(old), len(new)))


class CountClassifier:
    """The classifier on rows of `Counts.matrix`, whose first `word_columns` columns are words."""

    def __init__(self, word_columns: int) -> None:
        self._word_columns = word_columns

    def fit(self, counts: sparse.csr_matrix, labels: Sequence | np.ndarray) -> Self:
        rows_with_term = np.bincount(counts.indices, minlength=counts.shape[1])
        # A term seen in one row can teach nothing but that row.
        self.columns = np.flatnonzero(rows_with_term >= 2)
        self._idf = np.log((1 + counts.shape[0]) / (1 + rows_with_term[self.columns])) + 1
        self._model = LogisticRegression(C=1, class_weight="balanced", max_iter=300)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            self._model.fit(self.features(counts), labels)
        self.classes_ = self._model.classes_
        return self

    @property
    def weights(self) -> np.ndarray:
        """The weight of each of `columns` for each class.

        Of two classes, only the second has a row.
        """
        return self._model.coef_[:, : len(self.columns)]

    def features(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        if not len(self.columns):
            return sparse.csr_matrix((counts.shape[0], 1))
        kept = counts[:, self.columns]
        kept.data = ((1 + np.log(kept.data)) * self._idf[kept.indices]).astype(np.float32)
        split = np.searchsorted(self.columns, self._word_columns)
        blocks = [block for block in (kept[:, :split], kept[:, split:]) if block.shape[1]]
        return sparse.hstack([normalize(block, copy=False) for block in blocks], format="csr")

    def predict_proba(self, counts: sparse.csr_matrix) -> np.ndarray:
        if not counts.shape[0]:
            return np.zeros((0, len(self.classes_)))
        return self._model.predict_proba(self.features(counts))


class NgramClassifier:
    """The classifier on texts, which it normalises itself."""

    def fit(self, texts: Sequence[str], labels: Sequence | np.ndarray) -> Self:
        counts = count_ngrams([normalise(text) for text in texts])
        self._model = CountClassifier(len(counts.words)).fit(counts.matrix, labels)
        self._known = Counts(counts.matrix[:0], counts.words, counts.characters)
        self.classes_ = self._model.classes_
        return self

    def predict_proba(self, texts: Sequence[str]) -> np.ndarray:
        """Return a row for each text, with a column for each of `classes_`."""
        counts = count_ngrams([normalise(text) for text in texts], self._known)
        return self._model.predict_proba(counts.matrix)

    def predict(self, texts: Sequence[str]) -> np.ndarray:
        return self.classes_[self.predict_proba(texts).argmax(axis=1)]
