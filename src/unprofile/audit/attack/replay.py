"""Attack a table from which rows were withheld by their labels, as an outsider would.

Whatever chose those rows learned from all the others, and cancelled just what an attacker trained
on them would find. So the withholding is done again on each half of the table alone, at the same
share. Attackers then learn from one half, and are tested on what the other half kept.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from unprofile.audit.attack.attackers import Learner, probabilities_of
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
        self._rankings = [rank(material, rng, self._halves == half) for half in (0, 1)]
        self._guessed: dict[tuple[str, str, float], list[Guesses]] = {}

    def guess(self, attacker: Learner, trial: Trial, share: float) -> list[Guesses]:
        """By attackers that learned from the originals, from all rewrites, and from those kept."""
        key = attacker.signature, trial.name, round(share, 3)
        if key not in self._guessed:
            with threadpool_limits(1):
                self._guessed[key] = list(self._guess(attacker, trial, key[2]))
        return self._guessed[key]

    def _guess(self, attacker: Learner, trial: Trial, share: float) -> Iterator[Guesses]:
        units, rows, halves = self.material.units, trial.rows, self._halves[trial.rows]
        left = units.left(kept_units(self.material, self._rankings, share), 0)
        kept = [normalise(left[row] or "") for row in rows]
        lessons = {
            ("frozen", "all"): [trial.tested.plain_before[row] for row in rows],
            ("retrained", "all"): [normalise(units.texts[row]) for row in rows],
            ("retrained", "kept"): kept,
        }
        texts = dict.fromkeys(text for plain in lessons.values() for text in plain)
        features, position = attacker.represent(list(texts)), {t: i for i, t in enumerate(texts)}

        def of(plain: list[str], mask: np.ndarray) -> Any:
            return features[[position[plain[i]] for i in np.flatnonzero(mask)]]

        tested, classes = np.array([*map(bool, kept)]), len(trial.classes)
        for (condition, source), plain in lessons.items():
            values = np.zeros((len(rows), classes))
            for half in (0, 1):
                learned = (halves != half) & np.array([*map(bool, plain)])
                if (mask := tested & (halves == half)).any():
                    truth = trial.truth[learned]
                    predict = probabilities_of(attacker, of(plain, learned), truth, classes)
                    values[mask] = predict(of(kept, mask))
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
