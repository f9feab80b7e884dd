"""The order in which units are withheld.

Keeping a unit of class y with probability min p(class | text) / p(y | text) leaves every class
distributed alike, as far as the guide can see. A ranking is that draw made at every strength at
once, so that withholding more never brings a unit back.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from unprofile.folds import group_rows, number
from unprofile.profiles.ngrams import normalise
from unprofile.withholding.guide import Embed, Features, decoy_scores, log_probabilities
from unprofile.withholding.units import Units

# Above 1, the most telling units go first, which also offsets what the guide fails to see.
_SHARPNESS = 2.0
# The power of the rule above that sets the least usual share.
_STRENGTH = 0.9
# What the guide misses in each sentence adds up over a text, so it must be left a little wrong.
_OVERSHOOT = {"row": 1.0, "sentence": 1.35}
# Withholding takes out a sample's chance differences along with the real ones, and then an
# attacker who knows some of its labels is reliably wrong. A decoy puts chance differences back.
_DECOY = 0.25
# Of the guide's own edge. To remove all of it costs many rows, and starts to turn the leak over.
_EDGE_LEFT = 0.15
_SMALLEST_STRATUM = 20
_GOLDEN_RATIO = (5**0.5 - 1) / 2

Labels = Sequence[str | None]


class Material:
    """A table as withholding sees it. `attributes` and `task` hold one label a row."""

    def __init__(
        self,
        units: Units,
        attributes: Sequence[Labels],
        authors: Labels | None = None,
        task: Labels | None = None,
        embedders: Sequence[Embed] = (),
    ) -> None:
        self.units, self.attributes = units, attributes
        self.features = Features.of(units.plain, embedders)
        #: Each row's whole text, normalised.
        self.plain = [normalise(text) for text in units.texts]
        self.groups = group_rows(self.plain, authors)[0]
        strata = number(task or [None] * len(units.texts))
        self.strata = np.where(np.bincount(strata)[strata] >= _SMALLEST_STRATUM, strata, -1)


@dataclass(frozen=True)
class Ranking:
    #: Units, the first to be withheld first.
    order: np.ndarray
    #: For each of them, the share of rows or words that is gone once it is.
    spent: np.ndarray
    #: The share that makes the classes alike, and the share past which nothing is gained.
    usual: float
    most: float

    def withheld(self, share: float) -> np.ndarray:
        return self.order[self.spent <= share + 1e-9]


def rank(
    material: Material, rng: np.random.Generator, stage: str, rows: np.ndarray | None = None
) -> Ranking:
    """With `rows`, a mask, only those are ranked or learned from. `stage` names the progress."""
    units = material.units
    chosen = np.arange(len(units)) if rows is None else np.flatnonzero(rows[units.rows])
    owners, costs = units.rows[chosen], units.costs[chosen]
    features, groups = material.features[chosen], material.groups[owners]
    margins, tilted = np.zeros(len(chosen)), np.zeros(len(chosen))
    cells = material.strata[owners]
    guessed = []
    for labels in material.attributes:
        classes = {
            label: i for i, label in enumerate(sorted({labels[r] or "" for r in owners} - {""}))
        }
        if len(classes) < 2:
            continue
        truth = np.array([classes.get(labels[row] or "", -1) for row in owners])
        with threadpool_limits(1):
            logs = log_probabilities(features, truth, groups, stage)
            decoy = decoy_scores(features, len(classes), groups, rng)
        guessed.append((logs, truth))
        # An unlabelled unit gets a class drawn from the guide's guess, which reads no label.
        truth = np.where(truth >= 0, truth, np.argmax(logs + rng.gumbel(size=logs.shape), axis=1))
        spread = min(float((logs - logs.mean(axis=1, keepdims=True)).std()), 0.75)
        margins += _margins(logs, truth)
        tilted += _margins(logs + _DECOY * spread * decoy, truth)
        cells = number(list(zip(cells, truth, strict=True)))
    if units.unit == "sentence":
        # A short sentence tells more for each word that it costs.
        tilted *= (np.maximum(costs, 4) / costs.mean()) ** -0.3
    urgency = _SHARPNESS * tilted + np.log(_even_draws(cells, tilted, rng))
    order = np.argsort(_places(urgency, costs, material.strata[owners]), kind="stable")
    usual = 1 - np.average(np.exp(-_STRENGTH * margins), weights=costs)
    most = max(usual, 1 - np.average(np.exp(-3 * margins), weights=costs))
    spent = np.cumsum(costs[order]) / costs.sum()
    # The rule stops short where the guide is unsure of a plain leak.
    for logs, truth in guessed:
        enough = _share_to_chance(logs[order], truth[order], owners[order], spent)
        usual = max(usual, min(_OVERSHOOT[units.unit] * enough, most))
    return Ranking(chosen[order], spent, float(usual), float(most))


def kept_units(material: Material, rankings: Sequence[Ranking], share: float) -> np.ndarray:
    kept = np.ones(len(material.units), dtype=bool)
    for ranking in rankings:
        kept[ranking.withheld(share)] = False
    return kept


def _margins(logs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The log odds of each unit's own class against its least likely one."""
    return logs[np.arange(len(truth)), truth] - logs.min(axis=1)


def _share_to_chance(
    logs: np.ndarray, truth: np.ndarray, owners: np.ndarray, spent: np.ndarray
) -> float:
    """The least share after which the guide's guesses at whole texts are little better than luck.

    Each array has an entry a unit, in the order in which they are withheld.
    """
    labels, chance = np.full(owners.max() + 1, -1), 1 / logs.shape[1]
    labels[owners] = truth
    edges = []
    for share in np.arange(0, 1, 0.005):
        kept = (spent > share) & (truth >= 0)
        rows = np.unique(owners[kept])
        sums = np.stack([np.bincount(owners[kept], each[kept]) for each in logs.T], axis=1)[rows]
        sizes = np.maximum(np.bincount(labels[rows], minlength=logs.shape[1]), 1)
        right = np.bincount(labels[rows], sums.argmax(axis=1) == labels[rows], len(sizes))
        error = chance * np.sqrt(chance * (1 - chance) * (1 / sizes).sum())
        edges.append((right / sizes).mean() - chance)
        if edges[-1] <= max(error, _EDGE_LEFT * edges[0]):
            return float(share)
    return 1.0


def _even_draws(cells: np.ndarray, margins: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Uniform draws that are spread evenly among like units, so that no class is unlucky."""
    draws = np.empty(len(margins))
    order = np.lexsort((rng.random(len(margins)), margins, cells))
    draws[order] = 1 - (rng.random() + _GOLDEN_RATIO * np.arange(len(margins))) % 1
    return draws


def _places(urgency: np.ndarray, costs: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """Each unit's place from 0 to 1 within its stratum, so that all strata lose the same share."""
    places = np.zeros(len(urgency))
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        members = members[np.argsort(-urgency[members], kind="stable")]
        places[members] = (np.cumsum(costs[members]) - costs[members] / 2) / costs[members].sum()
    return places
