"""Learn a guide from labelled text, cross-fitted so that no row is steered by its own label."""

import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from unprofile.methods.neutral import merge_unchecked
from unprofile.notices import logger
from unprofile.profiles.corpus import Corpus
from unprofile.profiles.guide import Guide, length_of, terms_of
from unprofile.profiles.guide_folds import FOLDS, FoldTable, text_key
from unprofile.profiles.vocabulary import shareable
from unprofile.text.spans import prose_of

MAX_TERMS = 100_000
#: A larger corpus is sampled: more text would hardly change the guide.
MAX_CHARACTERS = 20_000_000


def learn(corpus: Corpus, folder: Path, seed: int) -> None:
    rng = np.random.default_rng(seed)
    rows = _sample(corpus.texts, rng)
    texts = [corpus.texts[row] for row in rows]
    authors = None if corpus.authors is None else [corpus.authors[row] for row in rows]
    logger.info(f"Learning where {len(texts):,} texts leak, before and after merging.")
    views = [[_terms(text) for text in texts], [_terms(merge_unchecked(text)) for text in texts]]
    task_rows = _sample(corpus.task_texts, rng)
    task_view = [_terms(corpus.task_texts[row]) for row in task_rows]
    task_authors = corpus.task_authors and [corpus.task_authors[row] for row in task_rows]

    allowed = shareable(task_view, task_authors or None)
    allowed = allowed.union(*(shareable(view, authors) for view in views))
    counts = Counter(t for view in (*views, task_view) for row in view for t in row if t in allowed)
    terms = sorted(term for term, _ in counts.most_common(MAX_TERMS))
    matrices = [_matrix(view, terms) for view in views]

    keys = [text_key(text) for text in texts]
    fold_of_key = _assign_folds(keys, authors, rng)
    folds = np.array([fold_of_key[key] for key in keys])
    blocks, spreads = [], []
    for labels in corpus.attributes.values():
        chosen = [labels[row] for row in rows]
        fitted = [_cross_fit(matrix, chosen, folds) for matrix in matrices]
        blocks.append(np.stack([weights for weights, _ in fitted], axis=1))
        spreads.append(fitted[0][1])

    task_weights = np.zeros((len(terms) + 1, 0), dtype=np.float32)
    if task_rows:
        classes, task = np.unique([corpus.task_labels[r] for r in task_rows], return_inverse=True)
        task_weights = _fit(_matrix(task_view, terms), task, len(classes))
    Guide(
        terms,
        [block.shape[-1] for block in blocks],
        np.concatenate(blocks, axis=-1),
        np.concatenate(spreads, axis=-1),
        task_weights,
        FoldTable.build(fold_of_key, rng),
    ).save(folder)


def _terms(text: str) -> list[str]:
    # Addresses and handles are blanked, so that none can end up in a profile.
    return terms_of(prose_of(text))


def _sample(texts: Sequence[str], rng: np.random.Generator) -> list[int]:
    order = rng.permutation(len(texts))
    within = np.cumsum([len(texts[row]) for row in order]) <= MAX_CHARACTERS
    return sorted(order[within].tolist())


def _assign_folds(
    keys: Sequence[str], authors: Sequence[str | None] | None, rng: np.random.Generator
) -> dict[str, int]:
    """Give each text a fold. An author's rows share one, since they all have the same label."""
    groups = [author or key for key, author in zip(keys, authors or keys, strict=True)]
    distinct = list(dict.fromkeys(groups))
    fold_of_group = dict(
        zip(distinct, (rng.permutation(len(distinct)) % FOLDS).tolist(), strict=True)
    )
    return {key: fold_of_group[group] for key, group in zip(keys, groups, strict=True)}


def _matrix(rows: Sequence[list[str]], terms: Sequence[str]) -> sparse.csr_matrix:
    position = {term: index for index, term in enumerate(terms)}
    found = [[position[term] for term in row if term in position] for row in rows]
    sizes = [len(columns) for columns in found]
    values = np.repeat([1 / length_of(row) for row in rows], sizes)
    columns = np.array([column for columns in found for column in columns], dtype=np.int32)
    matrix = sparse.csr_matrix((values, columns, np.cumsum([0, *sizes])), (len(rows), len(terms)))
    matrix.sum_duplicates()
    return matrix


def _cross_fit(
    matrix: sparse.csr_matrix, labels: Sequence[str | None], folds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each fold's weights, learned without it, and the spread of the held-out scores."""
    classes = {label: index for index, label in enumerate(sorted(set(filter(None, labels))))}
    codes = np.array([classes.get(label or "", -1) for label in labels])
    weights, spreads = [], []
    for fold in range(FOLDS):
        train = (folds != fold) & (codes >= 0)
        weights.append(_fit(matrix[train], codes[train], len(classes)))
        unseen = matrix[folds == fold] if (folds == fold).any() else matrix
        spreads.append((unseen @ weights[-1][:-1]).std(axis=0))
    return np.stack(weights), np.stack(spreads).astype(np.float32)


def _fit(matrix: sparse.csr_matrix, codes: np.ndarray, classes: int) -> np.ndarray:
    """Fit weights of shape (term, score), with the bias last. A class without rows keeps zeros."""
    weights = np.zeros((matrix.shape[1] + 1, classes if classes > 2 else 1), dtype=np.float32)
    if len(present := np.unique(codes)) < 2 or not matrix.shape[1]:
        return weights
    # Scaled by rarity, as an attacker's TF-IDF would be; the scale is folded into the weights.
    rarity = np.log((1 + matrix.shape[0]) / (1 + matrix.getnnz(axis=0))) / 4 + 0.25
    model = LogisticRegression(C=1, class_weight="balanced", max_iter=200)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model.fit(matrix @ sparse.diags(rarity), codes)
    learned = np.vstack([(model.coef_ * rarity).T, model.intercept_])
    if classes <= 2:
        return learned.astype(np.float32)
    weights[:, present] = np.hstack([-learned, learned]) / 2 if len(present) == 2 else learned
    return weights
