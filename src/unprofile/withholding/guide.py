"""The guide: how likely each class is for each unit, by models that never saw its label."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, sparse, special
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import scale

from unprofile.folds import assign_folds, number
from unprofile.models.defaults import DEFAULT_EMBEDDER, DEFAULT_MASKED_LM
from unprofile.models.scorers import load_embedder
from unprofile.notices import counted
from unprofile.profiles.ngrams import count_ngrams

#: The first hears a text's subject, and the second more of its style.
GUIDE_MODELS = (DEFAULT_EMBEDDER, DEFAULT_MASKED_LM)
# More folds let each model learn from more, which stops mattering on a large table.
_MANY_UNITS = 30_000
# Finer steps of progress would leave the model's batches half empty.
_TEXTS_A_STEP = 250

#: Features and labels to learn from, and features to score. Gives the log probabilities.
Model = Callable[[Any, np.ndarray, Any], np.ndarray]
Embed = Callable[[list[str]], np.ndarray]


@dataclass(frozen=True)
class Features:
    """One row a unit. They depend on no label."""

    ngrams: sparse.csr_matrix
    #: From each embedder that the guide has.
    vectors: list[np.ndarray]

    @classmethod
    def of(cls, plain: list[str], embedders: Sequence[Embed]) -> "Features":
        counts = count_ngrams(plain)
        is_shared = np.bincount(counts.matrix.indices, minlength=counts.matrix.shape[1]) >= 2
        is_word = np.arange(len(is_shared)) < len(counts.words)
        blocks = [counts.matrix[:, is_shared & kind] for kind in (is_word, ~is_word)]
        weighed = [TfidfTransformer(sublinear_tf=True).fit_transform(b) for b in blocks if b.nnz]
        ngrams = sparse.hstack(weighed or [sparse.csr_matrix((len(plain), 1))], format="csr")
        vectors = [
            embed_in_steps(f"Reading for the guide, with model {number}", embed, plain)
            for number, embed in enumerate(embedders, 1)
        ]
        return cls(ngrams, vectors)

    def __getitem__(self, units: np.ndarray) -> "Features":
        return Features(self.ngrams[units], [vectors[units] for vectors in self.vectors])


def guide_embedders(unit: str, neural: bool, hears_style: bool = True) -> list[Embed]:
    """Sentences come by the hundred thousand, and are guided by n-grams alone."""
    models = GUIDE_MODELS if hears_style else GUIDE_MODELS[:1]
    return [*map(load_embedder, models)] if neural and unit == "row" else []


def embed_in_steps(stage: str, embed: Embed, texts: list[str]) -> np.ndarray:
    """Texts of like length go together, since only those can share a batch."""
    order = np.argsort([len(text) for text in texts], kind="stable")
    steps = np.array_split(order, min(len(texts) // _TEXTS_A_STEP + 1, 50))
    vectors = [embed([texts[i] for i in step]) for step in counted(stage, steps)]
    return np.concatenate(vectors)[np.argsort(order)]


def log_probabilities(
    features: Features, truth: np.ndarray, groups: np.ndarray, stage: str
) -> np.ndarray:
    """Calibrated, with classes weighted equally. `truth` counts from 0, and is -1 if unknown."""
    folds = _folds(groups, truth)
    models = counted(stage, [*_models(features)])
    scores = [_cross_fitted(model, inputs, truth, folds) for model, inputs in models]
    return _blend(np.stack(scores, axis=2), truth)


def decoy_scores(
    features: Features, classes: int, groups: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """What a model finds for random labels: noise of the kind that any sample has, at scale 1."""
    groups = number(groups)
    labels = rng.permutation(np.arange(groups.max() + 1) % classes)[groups]
    scores = _cross_fitted(_logistic(1), features.ngrams, labels, _folds(groups, labels), classes)
    scores -= scores.mean(axis=0)
    return scores / max(scores.std(), 1e-9)


def _models(features: Features) -> Iterator[tuple[Model, Any]]:
    yield _logistic(1), features.ngrams
    # Held back, it sees a leak in a few common words that the first loses among rare ones.
    yield _logistic(0.05), features.ngrams
    yield _naive_bayes, features.ngrams
    for vectors in features.vectors:
        yield _logistic(0.001), scale(vectors.astype(np.float64))
    if features.vectors and features.ngrams.shape[0] <= _MANY_UNITS:
        yield _logistic(1), sparse.hstack([features.ngrams, features.vectors[0]], format="csr")


def _logistic(strength: float) -> Model:
    def run(inputs: Any, truth: np.ndarray, tested: Any) -> np.ndarray:
        # The gradient is a mean over rows, so a fixed tolerance stops too soon on many.
        tolerance = min(1e-3, 1 / len(truth))
        model = LogisticRegression(C=strength, class_weight="balanced", tol=tolerance, max_iter=50)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return np.log(model.fit(inputs, truth).predict_proba(tested) + 1e-9)

    return run


def _naive_bayes(inputs: Any, truth: np.ndarray, tested: Any) -> np.ndarray:
    # Smoothing favours the larger class, unless all weigh the same.
    weights = len(truth) / len(set(truth)) / np.bincount(truth)[truth]
    model = MultinomialNB(alpha=0.2, fit_prior=False).fit(inputs, truth, weights)
    return model.predict_log_proba(tested)


def _folds(groups: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return assign_folds(number(groups), number(truth), 10 if len(truth) <= _MANY_UNITS else 5)


def _cross_fitted(
    model: Model, inputs: Any, truth: np.ndarray, folds: np.ndarray, classes: int | None = None
) -> np.ndarray:
    scores = np.zeros((len(truth), classes or truth.max() + 1))
    for fold in np.unique(folds):
        learned, tested = (folds != fold) & (truth >= 0), folds == fold
        if len(seen := np.unique(truth[learned])) > 1:
            found = model(inputs[learned], truth[learned], inputs[tested])
            scores[np.ix_(tested, seen)] = found - found.mean(axis=1, keepdims=True)
    return scores


def _blend(scores: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Fit a weight for each model and an offset for each class. A useless model gets weight 0."""
    _, classes, models = scores.shape
    scores = scores / np.maximum(scores.std(axis=(0, 1)), 1e-9)
    known, labels = scores[truth >= 0], truth[truth >= 0]
    sizes = np.bincount(labels, minlength=classes)
    weights, is_class = 1 / sizes[labels] / np.count_nonzero(sizes), np.eye(classes)[labels]
    # A weak prior, so that a leak that tells all the classes apart still has finite weights.
    prior = 0.1 / len(labels)

    def blended(parameters: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return special.log_softmax(scores @ parameters[:models] + parameters[models:], axis=1)

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        logs = blended(parameters, known)
        errors = (np.exp(logs) - is_class) * weights[:, None]
        slopes = np.concatenate([np.einsum("uc,ucm->m", errors, known), errors.sum(axis=0)])
        value = -weights @ (logs * is_class).sum(axis=1) + prior * parameters @ parameters
        return value, slopes + 2 * prior * parameters

    bounds = [(0, None)] * models + [(None, None)] * classes
    found = optimize.minimize(loss, np.zeros(models + classes), jac=True, bounds=bounds)
    return blended(found.x, scores)
