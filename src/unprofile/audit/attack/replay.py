"""Attack a table from which rows were withheld by their labels, as an outsider would.

Whatever chose those rows learned from all the others, and cancelled just what an attacker trained
on them would find. So the withholding is done again on each half of the table alone, at the same
share. Attackers then learn from one half, and are tested on what the other half kept.
"""

from collections.abc import Iterator
from itertools import compress

import numpy as np
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from unprofile.audit.attack.learner import Learner
from unprofile.audit.attack.scores import Guesses
from unprofile.audit.attack.trial import Trial
from unprofile.folds import assign_folds, number
from unprofile.profiles.ngrams import normalise
from unprofile.withholding.ranking import Material, kept_units, rank

_LEAST_SEPARATION = 0.58


class Replay:
    def __init__(self, material: Material) -> None:
        self.material = material
        joint = number(list(zip(*material.attributes, strict=True)))
        self._halves = assign_folds(material.groups, joint, 2)
        rng = np.random.default_rng(0)
        stage = "Ranking each half of the rows alone"
        self._rankings = [rank(material, rng, stage, self._halves == half) for half in (0, 1)]

    def guess(self, attacker: Learner, trial: Trial, share: float) -> list[Guesses]:
        """By attackers that learned from the originals, from all rewrites, and from those kept."""
        units, whole, rows = self.material.units, self.material.plain, trial.rows
        left = units.left(kept_units(self.material, self._rankings, round(share, 3)), 0)
        kept = [whole[r] if left[r] == units.texts[r] else normalise(left[r] or "") for r in rows]
        lessons = {
            ("frozen", "all"): [trial.tested.plain_before[row] for row in rows],
            ("retrained", "all"): [whole[row] for row in rows],
            ("retrained", "kept"): kept,
        }
        attacker.read(text for plain in lessons.values() for text in plain)
        with threadpool_limits(1):
            return list(self._across_halves(attacker, trial, lessons, kept))

    def _across_halves(
        self,
        attacker: Learner,
        trial: Trial,
        lessons: dict[tuple[str, str], list[str]],
        kept: list[str],
    ) -> Iterator[Guesses]:
        tested, classes = np.array([*map(bool, kept)]), len(trial.classes)
        halves = self._halves[trial.rows]
        for (condition, source), plain in lessons.items():
            values = np.zeros((len(kept), classes))
            for half in (0, 1):
                learned = (halves != half) & np.array([*map(bool, plain)])
                if (mask := tested & (halves == half)).any():
                    lesson = [*compress(plain, learned)], trial.truth[learned]
                    predict = attacker.taught(*lesson, classes, recurs=source == "all")
                    values[mask] = predict([*compress(kept, mask)])
            signature = f"{attacker.signature}|halves withheld apart|train={source}"
            yield Guesses(attacker.name, condition, signature, values, tested, source)


def follows_labels(trial: Trial, original: Guesses) -> bool:
    """Whether the withheld rows are those that give their class away, and not a blind choice."""
    kept = trial.tested.kept[trial.rows]
    if min(kept.sum(), (~kept).sum()) < 5:
        return False
    right = original.probabilities[np.arange(len(kept)), trial.truth]
    # Within classes, or withholding more of one class would count.
    right = right - (np.bincount(trial.truth, right) / np.bincount(trial.truth))[trial.truth]
    noise = np.sqrt((1 / kept.sum() + 1 / (~kept).sum()) / 12)
    return bool(roc_auc_score(~kept, right) > max(_LEAST_SEPARATION, 0.5 + 2 * noise))
