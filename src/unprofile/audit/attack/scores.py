"""Scores of a classifier's guesses, from 0 to 100, with intervals from resampling whole groups."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse, stats

from unprofile.audit.results import AttackScore
from unprofile.folds import class_counts

REPLICATES = 1000
# Folds learn from one another's test rows, so their errors are correlated, which resampling does
# not see. With no signal, the variance of a cross-validated accuracy is about 1 + 2/π times the
# binomial one. Left uncorrected, a "95%" interval would miss chance about one time in eight.
CROSS_VALIDATION_WIDENING = math.sqrt(1 + 2 / math.pi)
_CELLS_AT_ONCE = 4_000_000
_AUC_CELLS = 20_000_000
_MIN_AUC_REPLICATES = 200


class Bootstrap:
    """One set of resamplings for all of a trial's scores, so that their differences are paired."""

    def __init__(self, groups: np.ndarray, truth: np.ndarray, cross_validated: bool) -> None:
        counts = class_counts(groups, truth)
        strata = np.asarray(counts.argmax(axis=1)).ravel()
        rng = np.random.default_rng(0)
        #: How often each replicate draws each group. Replicate 0 is the observed sample.
        self._draws = np.ones((REPLICATES + 1, len(strata)), dtype=np.uint8)
        # Drawing within classes keeps a rare class from vanishing. A stratum of one or two groups
        # would show almost no variance, so then all are drawn together.
        if min(size for size in np.bincount(strata) if size) < 3:
            strata = np.zeros_like(strata)
        for stratum in np.unique(strata):
            members = np.flatnonzero(strata == stratum)
            for draws in self._draws[1:]:
                picks = rng.integers(len(members), size=len(members))
                draws[members] = np.bincount(picks, minlength=len(members))
        self.groups = len(strata)
        self._widening = CROSS_VALIDATION_WIDENING if cross_validated else 1.0
        self._groups_by_class = counts.getnnz(axis=0)
        self._freedom = max(int(self._groups_by_class.min()) - 1, 1)

    def weights(self, width: int, replicates: int = REPLICATES) -> Iterator[np.ndarray]:
        step = max(1, _CELLS_AT_ONCE // max(width, self.groups))
        for start in range(0, replicates + 1, step):
            yield self._draws[start : min(start + step, replicates + 1)].astype(np.float32)

    def totals(self, groups: np.ndarray, columns: np.ndarray, width: int) -> np.ndarray:
        """For each replicate, how many of the drawn rows fall in each of `width` columns."""
        tally = sparse.csr_matrix((np.ones(len(groups)), (groups, columns)), (self.groups, width))
        return np.vstack([weights @ tally for weights in self.weights(width)])

    def critical(self, alpha: float) -> float:
        """The standard errors that a two-sided test needs, allowing for few groups and folds."""
        return self._widening * float(stats.t.isf(alpha / 2, self._freedom))

    def reach(self, recall: float) -> float:
        """Half the 95% interval of a balanced accuracy, were each group one toss at this recall."""
        return self._reach_of(recall * (1 - recall) / self._groups_by_class)

    def least_reach(self, recalls: np.ndarray) -> float:
        """A floor for that half. Resampling finds no variance in a class always or never guessed.

        This is Agresti and Coull's variance for a perfect recall, scaled to 0 at a recall of half.
        """
        sizes = self._groups_by_class + 4
        return self._reach_of((2 * recalls - 1) ** 2 * 2 * (sizes - 2) / sizes**3)

    def _reach_of(self, variances: np.ndarray) -> float:
        return self.critical(0.05) * 100 * math.sqrt(variances.sum()) / len(variances)

    def interval(
        self, values: np.ndarray, least: float = 0, most: float = 100, reach: float = 0
    ) -> list[float]:
        """The 95% interval of `values[0]`, whose replicates are the other values."""
        stretch = self.critical(0.05) / stats.norm.isf(0.025)
        ends = values[0] + stretch * (np.nanpercentile(values[1:], [2.5, 97.5]) - values[0])
        low, high = min(ends[0], values[0] - reach), max(ends[1], values[0] + reach)
        # A perfect score is perfect in every replicate; the rule of three bounds it.
        if low == high and low in (least, most):
            low, high = low - 300 / self.groups, high + 300 / self.groups
        return [round(float(np.clip(end, least, most)), 2) for end in (low, high)]


class Guesses(NamedTuple):
    attacker: str
    condition: str
    signature: str
    #: For each tested row, or author if `pooled`, the probability of each class.
    probabilities: np.ndarray
    #: A mask of the rows that were guessed, where some were withheld.
    tested: np.ndarray | None = None
    outside: str | None = None
    pooled: bool = False


@dataclass
class Attempt:
    """One attacker's result under one condition, with the replicates that tests need."""

    score: AttackScore
    chance: float
    #: Balanced accuracy: the observed value, and then its replicates.
    accuracy: np.ndarray
    #: The standard error that guessing blind would have, from the number of rows alone.
    blind_error: float

    def __post_init__(self) -> None:
        #: Distances from chance. An attacker that is reliably wrong need only flip its answers.
        self.edges = np.abs(self.accuracy - self.chance)
        self.edge = float(self.edges[0])

    @property
    def upper_bound(self) -> float:
        farthest = max(abs(end - self.chance) for end in self.score.interval)
        return round(min(100.0, self.chance + farthest), 2)

    def leaks(self, bootstrap: Bootstrap, alpha: float) -> bool:
        error = max(float(np.std(self.accuracy[1:])), self.blind_error)
        return self.edge > max(bootstrap.critical(alpha) * error, 1e-6)


def reflected(score: float, chance: float) -> float:
    """What a score counts as, to the decimal that reports show. Below chance leaks as much."""
    chance = round(chance, 1)
    return round(chance + abs(round(score, 1) - chance), 1)


def score_guesses(
    made: Guesses, truth: np.ndarray, groups: np.ndarray, classes: list[str], bootstrap: Bootstrap
) -> Attempt:
    attacker, condition, signature, probabilities, tested, outside, pooled = made
    if tested is not None:
        probabilities, truth, groups = probabilities[tested], truth[tested], groups[tested]
    k = len(classes)
    # A black box may answer with a label outside the classes, which is a guess of none.
    guesses = np.where(probabilities.any(axis=1), probabilities.argmax(axis=1), k)
    right = guesses == truth
    members = bootstrap.totals(groups, truth, k)
    guessed = bootstrap.totals(groups, guesses, k + 1)[:, :k]
    hits = bootstrap.totals(groups[right], truth[right], k)
    recall = np.divide(100 * hits, members, out=np.full(hits.shape, np.nan), where=members > 0)
    balanced = np.nanmean(recall, axis=1)
    others = {
        "accuracy": 100 * hits.sum(axis=1) / members.sum(axis=1),
        "f1": np.mean(200 * hits / np.maximum(members + guessed, 1), axis=1),
        "auc": _auc(probabilities, truth, groups, bootstrap),
    }
    figures: dict[str, Any] = {"balanced_accuracy": round(float(balanced[0]), 2)}
    figures["interval"] = bootstrap.interval(balanced, reach=bootstrap.least_reach(recall[0] / 100))
    for name, values in others.items():
        figures[name] = round(float(values[0]), 2)
        figures[f"{name}_interval"] = bootstrap.interval(values)
    by_class = list(zip(classes, recall.T, strict=True))
    figures["recall"] = {name: round(float(values[0]), 2) for name, values in by_class}
    figures["recall_interval"] = {name: bootstrap.interval(values) for name, values in by_class}
    figures["signature"] = f"{signature}|{condition}{'|pooled' * pooled}|bootstrap={REPLICATES}"
    shares = guessed[0] / len(truth)
    blind_error = 100 * math.sqrt(np.sum(shares * (1 - shares) / members[0])) / k
    score = AttackScore(attacker=attacker, condition=condition, pooled=pooled, **figures)
    if outside:
        score.outside = outside
    return Attempt(score, 100 / k, balanced, blind_error)


def _auc(
    probabilities: np.ndarray, truth: np.ndarray, groups: np.ndarray, bootstrap: Bootstrap
) -> np.ndarray:
    """The mean one-against-the-rest area under the ROC curve, for each replicate."""
    rows, k = probabilities.shape
    labels = [1] if k == 2 else range(k)
    replicates = int(np.clip(_AUC_CELLS // (rows * len(labels)), _MIN_AUC_REPLICATES, REPLICATES))
    areas = []
    for label in labels:
        ranks = np.unique(probabilities[:, label], return_inverse=True)[1]
        shape = (ranks.max() + 1, bootstrap.groups)
        inside, outside = (
            sparse.csr_matrix((side.astype(np.float32), (ranks, groups)), shape)
            for side in (truth == label, truth != label)
        )
        parts = []
        for weights in bootstrap.weights(rows, replicates):
            positive, negative = inside @ weights.T, outside @ weights.T
            beaten = np.cumsum(negative, axis=0) - negative / 2
            wins = (positive * beaten).sum(axis=0, dtype=np.float64)
            pairs = positive.sum(axis=0, dtype=np.float64) * negative.sum(axis=0)
            parts.append(np.divide(wins, pairs, out=np.full(len(pairs), np.nan), where=pairs > 0))
        areas.append(np.concatenate(parts))
    # A replicate may lack a rare class, or of two classes have no area at all.
    return 100 * np.ma.masked_invalid(areas).mean(axis=0).filled(np.nan)
