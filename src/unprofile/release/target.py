"""Audit a release at a share withheld, and find the least share that meets a target."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from unprofile.audit.attack.attackers import OUTSIDE_PROBE, EmbeddingProbe, Ngrams, guess
from unprofile.audit.attack.campaign import measure_attributes, run_campaign
from unprofile.audit.attack.exposure import measure_task
from unprofile.audit.attack.learner import Learner
from unprofile.audit.attack.scores import reflected
from unprofile.audit.attack.trial import Trial, plan_trial
from unprofile.audit.auditor import conclude
from unprofile.audit.cost.metrics import Cost
from unprofile.audit.pairs import Pairs
from unprofile.audit.provenance import provenance
from unprofile.audit.report import Report
from unprofile.audit.results import Attribute, Withheld
from unprofile.audit.stated import sample_facts
from unprofile.errors import InputError, Phrase, Setting
from unprofile.folds import group_rows
from unprofile.notices import logger
from unprofile.release.balancer import Balancer, Point
from unprofile.release.findings import put_plainly
from unprofile.release.measured import Cells, Measured
from unprofile.release.outcome import Balance
from unprofile.withholding.units import count_words

# Enough to give the likeness of meaning to about three points.
_COMPARED_ROWS = 60
# On longer texts the guide's model of style takes minutes, and keeps no more rows for a target.
_SHORT_TEXT_WORDS = 30


@dataclass(frozen=True)
class ChosenShare:
    report: Report
    #: What is left of each row's text.
    texts: Cells
    balance: Balance | None = None
    #: The target that it was chosen for, and what it would take if that was missed.
    target: float | None = None
    shortfall: Phrase | None = None

    @property
    def findings(self) -> list[str]:
        """What attackers learn of each attribute, or else of who wrote what. Fit to publish."""
        return put_plainly(self.report.results, self.balance)


@dataclass(frozen=True)
class _Attacked:
    """As much of an audit as decides whether a share meets a target."""

    percent: float
    pairs: Pairs
    trials: list[Trial]
    attributes: list[Attribute]
    withheld: Withheld | None

    def scores(self, target: float) -> list[tuple[float, float, str]]:
        """Each score that the target applies to, with its chance and what it is a score of."""
        found = [(a.strongest.balanced_accuracy, a.chance, a.name) for a in self.attributes]
        # As in the audit's gate, a class that nobody can guess must not hide a leak.
        return found + [
            (a.pair.balanced_accuracy, 50.0, f"two classes of {a.name} alone")
            for a in self.attributes
            if a.pair and a.pair.leaks and target > 50
        ]

    def strongest(self, target: float) -> float:
        """The highest score of any attacker, with one below chance reflected."""
        return max(chance + abs(score - chance) for score, chance, _ in self.scores(target))


class ShareChooser:
    def __init__(
        self, plan: Measured, texts: Cells, columns: Mapping[str, Cells], seed: int
    ) -> None:
        """`columns` are the others that are published with the texts."""
        self._plan, self._texts, self._columns, self._seed = plan, texts, columns, seed

    def curve(self) -> list[Point]:
        return self._balancer.curve()

    def at(self, percent: float) -> ChosenShare:
        return self._choice(self._attacked(percent))

    def least_for(self, target: float) -> ChosenShare:
        """The curve only proposes. The audit of the very rows that would be published decides."""
        self._require_labels()
        best, shortfall = self._unbalanced, None
        if best.strongest(target) > target:
            cap = 100 if self._plan.max_withheld is None else self._plan.max_withheld
            for share in self._balancer.shares_for(target, cap):
                try:
                    best = min(best, self._attacked(share), key=lambda a: a.strongest(target))
                except InputError:  # Too few rows are left to measure.
                    continue
                if best.strongest(target) <= target:
                    break
            else:
                shortfall = self._shortfall(best, target, cap)
        return replace(self._choice(best), target=target, shortfall=shortfall)

    def _require_labels(self) -> None:
        if not self._plan.attributes:
            raise InputError("Withholding takes labels.", Phrase("Add {}.", Setting("attribute")))

    @cached_property
    def _pairs(self) -> Pairs:
        pairs = self._plan.pairs(self._texts, self._columns)
        if not any(old for old, kept in zip(pairs.plain_before, pairs.kept, strict=True) if kept):
            raise InputError("Every text is withheld, so there is nothing to release.")
        return pairs

    @cached_property
    def _trials(self) -> list[Trial]:
        return self._plan.trials_on(self._pairs)

    @cached_property
    def _attackers(self) -> list[Learner]:
        """The same ones for every share, so that each reads a text once."""
        is_probed = self._plan.neural and self._plan.attributes
        return [Ngrams(), EmbeddingProbe(OUTSIDE_PROBE)] if is_probed else [Ngrams()]

    @cached_property
    def _balancer(self) -> Balancer:
        self._require_labels()
        plan, texts = self._plan, [*filter(None, self._texts)]
        is_short = sum(map(count_words, texts)) <= _SHORT_TEXT_WORDS * len(texts)
        settings = plan.task, plan.unit, plan.neural, self._seed
        balancer = Balancer(self._trials, *settings, self._attackers, hears_style=is_short)
        # What withholding gained is told against this point, so every attacker tries it.
        balancer.attack(0)
        return balancer

    @cached_property
    def _unbalanced(self) -> _Attacked:
        pairs, trials = self._pairs, self._trials
        found = run_campaign(pairs, trials, None, self._attackers, None, self._plan.neural)
        return _Attacked(0, pairs, trials, found[0], found[2])

    def _attacked(self, percent: float) -> _Attacked:
        if not (percent := percent and round(min(percent, self._balancer.most), 1)):
            return self._unbalanced
        logger.info(f"Auditing with {percent:.0f}% withheld.")
        trials, guesses = self._balancer.attack(percent)
        pairs = trials[0].tested
        rows, earlier = (int((~each.kept).sum()) for each in (pairs, self._pairs))
        withheld = Withheld(
            unit=self._plan.unit, rows=rows, share=percent, by_label=True, earlier=earlier
        )
        return _Attacked(percent, pairs, trials, measure_attributes(trials, guesses), withheld)

    def _choice(self, chosen: _Attacked) -> ChosenShare:
        if not (percent := chosen.percent):
            return ChosenShare(self._report(chosen), self._texts)
        balancer = self._balancer
        balance = Balance.of(balancer, percent, balancer.curve(percent), self._plan.task)
        return ChosenShare(self._report(chosen), balance.texts, balance)

    def _report(self, chosen: _Attacked) -> Report:
        plan, pairs = self._plan, chosen.pairs
        authors = pairs.authors(plan.author) if plan.author else None
        task = plan_trial(plan.task, pairs, plan.author, None, is_task=True) if plan.task else None
        method = plan.method + f"; the most telling {plan.unit}s withheld" * bool(chosen.percent)
        settings = {"attributes": list(plan.attributes), "task": plan.task, "author": plan.author}
        tried = [attacker.name for attacker in self._attackers if plan.attributes]
        meter = Cost(pairs, group_rows(pairs.plain_before, authors)[0], _COMPARED_ROWS)
        return conclude(
            pairs,
            authors,
            [*chosen.trials, task],
            chosen.attributes,
            sample_facts(pairs, plan.policy),
            warnings=[],
            task=task and measure_task(task, guess(self._attackers[0], [task])[0]),
            cost=meter.essentials(plan.neural),
            most_damaged_rows=[],
            provenance=provenance(
                pairs.original, pairs.rewritten, pairs, method, **settings, attackers=tried
            ),
            withheld=chosen.withheld,
        )

    def _shortfall(self, best: _Attacked, target: float, cap: float) -> Phrase:
        score, about = max((reflected(s, chance), of) for s, chance, of in best.scores(target))
        missed = (
            f"The target of {target:g}% is missed, so nothing is published. At best, with "
            f"{best.percent:.0f}% withheld, an attacker gets {score:.1f}% on {about}."
        )
        higher = Setting("target", math.ceil(best.strongest(target)))
        enough = self._balancer.least_share(target, self._balancer.most)
        if enough is not None and enough > cap:
            more = Setting("max_withheld", math.ceil(enough))
            return Phrase("{} It would take about {}, or else {}.", missed, more, higher)
        by_sentence = Phrase(", or for long texts {}", Setting("unit", "sentence"))
        return Phrase(
            "{} No share is enough. It would take {}, or more labelled rows{}.",
            *(missed, higher, by_sentence if self._plan.unit == "row" else ""),
        )
