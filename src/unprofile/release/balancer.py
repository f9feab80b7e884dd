"""One table's ranking, and what attackers score at each share that is withheld."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from unprofile.audit.attack.attackers import Ngrams, guess
from unprofile.audit.attack.campaign import with_outsiders
from unprofile.audit.attack.exposure import accuracy_of, author_cases, row_cases
from unprofile.audit.attack.learner import Learner
from unprofile.audit.attack.replay import Replay
from unprofile.audit.attack.scores import Guesses, reflected
from unprofile.audit.attack.trial import Trial
from unprofile.errors import InputError, ModelError, Phrase, Setting
from unprofile.notices import counted, logger
from unprofile.options import require_choice
from unprofile.withholding.guide import guide_embedders
from unprofile.withholding.ranking import Material, kept_units, rank
from unprofile.withholding.units import UNITS, Units, count_words

MIN_TEXTS_A_CLASS = 50
MIN_AUTHORS_A_CLASS = 10
# With less left, nothing can be measured.
_LARGEST_SHARE = 0.95
# In points withheld: where the search stops, and what is added if the audit then disagrees.
_NEAR_ENOUGH = 2.5
_RETRIES = (0, 3, 8, 16)


@dataclass(frozen=True)
class Leak:
    """Balanced accuracies. Each is that of the attacker who is farthest from chance."""

    chance: float
    #: Trained on rows that had no part in balancing the tested ones.
    outside: float | None
    #: Cross-validated, and tested on the kept rows.
    inside: float | None
    #: Either of them, given all of an author's texts.
    pooled: float | None

    @property
    def strongest(self) -> float | None:
        """Below chance is as much a leak as above it, so it is reflected."""
        scores = [s for s in (self.outside, self.inside, self.pooled) if s is not None]
        return max((reflected(score, self.chance) for score in scores), default=None)


@dataclass(frozen=True)
class Point:
    """One choice on the curve. Shares are in percent."""

    withheld: float
    rows_kept: float
    words_kept: float
    leaks: dict[str, Leak]

    @property
    def highest(self) -> float:
        return max(leak.strongest or 100 for leak in self.leaks.values())


def too_few_to_learn(trial: Trial) -> InputError | None:
    texts, groups = (
        sorted(Counter(label for _, label in set(zip(keys, trial.truth, strict=True))).values())[-2]
        for keys in ([trial.tested.plain_before[row] for row in trial.rows], trial.groups)
    )
    if texts >= MIN_TEXTS_A_CLASS and groups >= MIN_AUTHORS_A_CLASS:
        return None
    needed, found = (
        f" by {n} authors" * bool(trial.authors) for n in (MIN_AUTHORS_A_CLASS, groups)
    )
    return InputError(
        f"Too few rows to learn {trial.name!r} from: two classes need {MIN_TEXTS_A_CLASS} "
        f"different texts each{needed}, and the second largest has {texts}{found}.",
        "Label more. Withholding works well from about a thousand rows.",
    )


def check_choices(unit: str, **percentages: float | None) -> None:
    require_choice("unit", unit, UNITS)
    for name, value in percentages.items():
        if value is not None and (not 0 <= value <= 100 or 0 < value < 1):
            cause = Phrase("{} is {}.", Setting(name), f"{value:g}")
            raise InputError(cause, "Give a percentage, such as 40.")


class Balancer:
    """Ranks the rewritten side of the trials' table. Shares are in percent."""

    def __init__(
        self,
        trials: list[Trial],
        task: str | None,
        unit: str,
        neural: bool,
        seed: int | None,
        attackers: Sequence[Learner] = (),
        hears_style: bool = True,
    ) -> None:
        """The first of the `attackers` is the quickest. By default n-grams attack alone."""
        for refusal in filter(None, map(too_few_to_learn, trials)):
            raise refusal
        self.trials, self.pairs = trials, trials[0].tested
        self._attackers = list(attackers) or [Ngrams()]
        self._points: dict[float, Point] = {}
        logger.info(f"Learning what tells {' and '.join(trial.name for trial in trials)}.")
        try:
            embedders = guide_embedders(unit, neural, hears_style)
        except ModelError as error:
            fix = Phrase("{} With {}, n-grams alone guide.", error.fix, Setting("neural", False))
            raise ModelError(error.cause, fix) from error
        labels, tasks = [t.labels for t in trials], self.pairs.labels(task) if task else None
        self.material = Material(
            Units(self.pairs.after, unit), labels, trials[0].everyone, tasks, embedders
        )
        rng = np.random.default_rng(seed if seed is None else abs(seed))
        self._ranking = rank(self.material, rng, f"Ranking the {unit}s")
        self._gap_seed = int(rng.integers(2**62))
        #: What makes the classes alike, and the most that it can help to withhold.
        self.usual, self.most = (
            round(100 * min(share, _LARGEST_SHARE), 1)
            for share in (self._ranking.usual, self._ranking.most)
        )

    @cached_property
    def _replay(self) -> Replay:
        return Replay(self.material)

    def kept(self, percent: float) -> np.ndarray:
        """A mask of the units."""
        return kept_units(self.material, [self._ranking], percent / 100)

    def left(self, percent: float) -> list[str | None]:
        """Each row's text, or None where the row is withheld."""
        left = self.material.units.left(self.kept(percent), self._gap_seed)
        return [
            text if is_kept else None for text, is_kept in zip(left, self.pairs.kept, strict=True)
        ]

    def curve(self, *chosen: float) -> list[Point]:
        """From nothing withheld to the most that helps, with the `chosen` shares among them."""
        usual = [*np.linspace(0, self.usual, 5), (self.usual + self.most) / 2, self.most]
        apart = {round(s): s for s in usual if all(abs(s - other) >= 1.5 for other in chosen)}
        shares = sorted({round(float(share), 1) for share in [*apart.values(), *chosen]})
        # Made first, as it has a progress bar of its own.
        _ = self._replay
        return [self.point(share) for share in counted("Attacking what would be left", shares)]

    def least_share(self, target: float, cap: float) -> float | None:
        """The first share of the curve that meets the target, narrowed by halving."""
        shares = sorted(
            {p.withheld for p in self.curve() if p.withheld < cap} | {min(cap, self.most)}
        )
        for low, high in pairwise(shares):
            if self.point(high).highest <= target:
                while high - low > _NEAR_ENOUGH:
                    middle = round((low + high) / 2, 1)
                    is_enough = self.point(middle).highest <= target
                    low, high = (low, middle) if is_enough else (middle, high)
                return high
        return None

    def shares_for(self, target: float, cap: float) -> list[float]:
        """Shares that are worth an audit, in rising order."""
        least, cap = self.least_share(target, cap), min(cap, self.most)
        allowed = [point for share, point in self._points.items() if 0 < share <= cap]
        if least is None:
            return [point.withheld for point in sorted(allowed, key=lambda p: p.highest)[:1]]
        return sorted({round(min(least + more, cap), 1) for more in _RETRIES})

    def point(self, percent: float) -> Point:
        if percent not in self._points:
            try:
                # Each share of sentences makes new texts, which every attacker would read again.
                self.attack(percent, in_full=self.material.units.unit == "row")
            except InputError:  # Too few rows are left to measure.
                chances = {t.name: round(100 / len(t.classes), 1) for t in self.trials}
                self._mark(
                    percent, {name: Leak(c, None, None, None) for name, c in chances.items()}
                )
        return self._points[percent]

    def attack(
        self, percent: float, in_full: bool = True
    ) -> tuple[list[Trial], list[list[Guesses]]]:
        """The guesses that a report scores. The curve's point is made of the very same ones."""
        pairs = self.pairs.with_texts(self.left(percent))
        trials = [trial.against(pairs) for trial in self.trials]
        attackers = self._attackers if in_full else self._attackers[:1]
        by_attacker = [guess(each, trials, only_retrained=not in_full) for each in attackers]
        guesses = [[*chain(*found)] for found in zip(*by_attacker, strict=True)]
        # With nothing withheld, cross-validation is an outsider's test, and has more rows.
        if percent:
            guesses = [
                with_outsiders(found, trial, attackers, self._replay, percent / 100)
                for trial, found in zip(trials, guesses, strict=True)
            ]
        self._mark(percent, {t.name: _leak(t, g) for t, g in zip(trials, guesses, strict=True)})
        return trials, guesses

    def _mark(self, percent: float, leaks: dict[str, Leak]) -> None:
        left = self.left(percent)
        rows = sum(text is not None for text in left) / len(left)
        self._points[percent] = Point(percent, round(100 * rows, 1), self.words_kept(left), leaks)

    def words_kept(self, left: list[str | None]) -> float:
        words = sum(count_words(text or "") for text in left)
        return round(100 * words / sum(map(count_words, self.pairs.after)), 1)


def _leak(trial: Trial, guesses: list[Guesses]) -> Leak:
    chance = 100 / len(trial.classes)
    after = [made for made in guesses if made.condition != "original"]
    inside = [made for made in after if not made.outside]
    outside = [made for made in after if made.outside] or inside
    cases = (
        [case for made in outside for case in row_cases(made, trial)],
        [case for made in inside for case in row_cases(made, trial)],
        [case for made in after for case in author_cases(made, trial, [])],
    )
    # Rounded in two steps, as a report's scores are.
    scores = ([round(round(accuracy_of(case), 2), 1) for case in alike] for alike in cases)
    farthest = (max(alike, key=lambda s: abs(s - chance), default=None) for alike in scores)
    return Leak(round(chance, 1), *farthest)
