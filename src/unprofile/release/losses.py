"""What withholding cost: each class's rows and words, and the subjects that became rarer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from unprofile.withholding.ranking import Material
from unprofile.withholding.units import count_words

UNLABELLED = "(unlabelled)"
_SUBJECTS = 15
# Rarer words could single someone out.
_MIN_WRITERS = 5
_LEAST_SURPRISE = 3.0


@dataclass(frozen=True)
class Kept:
    rows: int
    rows_kept: int
    words: int
    words_kept: int


def kept_by_class(
    labels: Sequence[str | None], texts: Sequence[str], left: Sequence[str | None]
) -> dict[str, Kept]:
    totals: dict[str, np.ndarray] = {}
    for label, old, new in zip(labels, texts, left, strict=True):
        counts = np.array([1, new is not None, count_words(old), count_words(new or "")])
        totals[label or UNLABELLED] = totals.get(label or UNLABELLED, 0) + counts
    return {label: Kept(*totals[label].tolist()) for label in sorted(totals)}


def rarer_subjects(material: Material, kept: np.ndarray) -> dict[str, float]:
    """The words that were withheld most beyond chance, with the percent of their uses kept."""
    counter = CountVectorizer(
        token_pattern=r"(?<![\w'])(?<!\[ )[^\W\d_]{3,}(?![\w'])", stop_words="english", binary=True
    )
    try:
        used = counter.fit_transform(material.units.plain)
    except ValueError:  # No text has such a word.
        return {}
    groups = material.groups[material.units.rows]
    members = sparse.csr_matrix((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    uses, stayed, rate = np.ones(len(kept)) @ used, kept.astype(float) @ used, kept.mean()
    surprise = (rate * uses - stayed) / np.sqrt(np.maximum(uses * rate * (1 - rate), 1e-9))
    surprise[(members @ used).getnnz(axis=0) < _MIN_WRITERS] = 0
    words, order = counter.get_feature_names_out(), np.argsort(-surprise, kind="stable")
    shown = [i for i in order[:_SUBJECTS] if surprise[i] >= _LEAST_SURPRISE]
    return {str(words[i]): round(float(100 * stayed[i] / uses[i]), 1) for i in shown}
