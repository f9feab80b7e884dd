"""Which rows belong together, and which fold each falls in."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

FOLDS = 5
# Shorter texts, such as "Yeah.", are repeated by chance; longer ones are copies.
COPY_TOKENS = 6
_LARGEST_GROUP = 0.1


def group_rows(
    texts: Sequence[str], authors: Sequence[str | None] | None
) -> tuple[np.ndarray, bool]:
    """Number the groups of rows that share an author or a text, from 0 without gaps.

    The flag is False where shared texts would chain too many authors, so only authors count.
    """
    by_text = number(texts)
    if authors is None:
        return by_text, True
    # A row of no known author stays with its copies.
    by_author = number(
        [author or ("text", text) for author, text in zip(authors, texts, strict=True)]
    )
    offset = by_author.max() + 1
    size = offset + by_text.max() + 1
    links = sparse.coo_matrix((np.ones(len(texts)), (by_author, offset + by_text)), (size, size))
    joined = number(connected_components(links, directed=False)[1][by_author])
    largest_author = np.bincount(by_author).max()
    if np.bincount(joined).max() <= max(_LARGEST_GROUP * len(texts), largest_author):
        return joined, True
    return by_author, False


def is_long(plain: str) -> bool:
    return plain.count(" ") + 1 >= COPY_TOKENS


def number(values: Sequence | np.ndarray) -> np.ndarray:
    """Equal values get equal numbers, in order of first appearance."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=np.int64)


def class_counts(groups: np.ndarray, truth: np.ndarray) -> sparse.csr_matrix:
    """Count the rows of each group and class. Groups are the rows of the result."""
    return sparse.csr_matrix((np.ones(len(groups)), (groups, truth)))


def assign_folds(groups: np.ndarray, truth: np.ndarray, count: int = FOLDS) -> np.ndarray:
    """Deal whole groups, largest first, each to the fold that has least of its classes.

    scikit-learn's StratifiedGroupKFold does the same, but takes minutes on many groups.
    """
    counts = class_counts(groups, truth).toarray()
    shares = counts / counts.sum(axis=0)
    order = np.random.default_rng(0).permutation(len(counts))
    order = order[np.argsort(-shares.max(axis=1)[order], kind="stable")]
    filled = np.zeros((count, counts.shape[1]))
    folds = np.zeros(len(counts), dtype=np.int64)
    for group in order:
        folds[group] = np.argmin(filled @ shares[group])
        filled[folds[group]] += shares[group]
    return folds[groups]


def cross_validation(
    texts: Sequence[str], groups: np.ndarray, truth: np.ndarray
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The training and the test rows of each fold."""
    folds = assign_folds(groups, truth)
    numbers = number(texts)
    is_copy = np.array([is_long(text) for text in texts])
    splits = []
    for fold in range(FOLDS):
        tested = folds == fold
        seen_in_test = is_copy & np.isin(numbers, numbers[tested])
        if tested.any():
            splits.append((np.flatnonzero(~tested & ~seen_in_test), np.flatnonzero(tested)))
    return splits
