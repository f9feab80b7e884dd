"""Audit a release at a share withheld, and find the least share that meets a target."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from unprofile.audit import Report, audit
from unprofile.audit.attack.attackers import OUTSIDE_PROBE, EmbeddingProbe
from unprofile.audit.pairs import ROW_NUMBER
from unprofile.audit.results import Attribute
from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import logger
from unprofile.release.balancer import Balancer, Point
from unprofile.release.findings import put_plainly
from unprofile.release.measured import Cells, Measured
from unprofile.release.outcome import Balance
from unprofile.tables.table import as_table


@dataclass(frozen=True)
class Choice:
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


class Chooser:
    def __init__(
        self, plan: Measured, texts: Cells, columns: Mapping[str, Cells], seed: int
    ) -> None:
        """`columns` are the others that are published with the texts."""
        self._plan, self._texts, self._columns, self._seed = plan, texts, columns, seed
        is_probed = plan.neural and plan.attributes
        self._probes = [EmbeddingProbe(OUTSIDE_PROBE)] if is_probed else []

    @cached_property
    def _balancer(self) -> Balancer:
        plan = self._plan
        if not plan.attributes:
            raise InputError("Withholding takes labels.", Phrase("Add {}.", Setting("attribute")))
        trials = plan.trials(self._texts)
        return Balancer(trials, plan.task, plan.unit, plan.neural, self._seed, self._probes)

    def curve(self) -> list[Point]:
        return self._balancer.curve()

    def at(self, percent: float) -> Choice:
        if not percent:
            return self._unbalanced
        plan, balancer = self._plan, self._balancer
        percent = min(percent, balancer.most)
        logger.info(f"Auditing with {percent:.0f}% withheld.")
        balance = Balance.of(balancer, percent, balancer.curve(percent), plan.task)
        texts = [
            None if old is None else new
            for old, new in zip(self._texts, balance.texts, strict=True)
        ]
        return Choice(self._audit(texts, balancer), texts, balance)

    def least_for(self, target: float) -> Choice:
        """The curve only proposes. The audit of the very rows that would be published decides."""
        best = self._unbalanced
        if strongest(best.report, target) > target:
            cap = 100 if self._plan.max_withheld is None else self._plan.max_withheld
            for share in self._balancer.shares_for(target, cap):
                try:
                    choice = self.at(share)
                except InputError:  # Too few rows are left to measure.
                    continue
                best = min(best, choice, key=lambda each: strongest(each.report, target))
                if strongest(best.report, target) <= target:
                    break
            else:
                best = replace(best, shortfall=self._shortfall(best, target, cap))
        return replace(best, target=target)

    @cached_property
    def _unbalanced(self) -> Choice:
        return Choice(self._audit(self._texts, None), self._texts)

    def _audit(self, texts: Cells, balancer: Balancer | None) -> Report:
        plan = self._plan
        public = {**self._columns, plan.text: texts, ROW_NUMBER: plan.original.column(ROW_NUMBER)}
        kept = [row for row, text in enumerate(texts) if text is not None]
        rows = {name: [each[row] for row in kept] for name, each in public.items()}
        return audit(
            plan.original,
            as_table(rows, "the release"),
            attribute=plan.attributes,
            task=plan.task,
            author=plan.author,
            column=plan.text,
            attackers=self._probes,
            neural=plan.neural,
            id=ROW_NUMBER,
            unbalanced=balancer and balancer.replay,
            method=plan.method + f"; the most telling {plan.unit}s withheld" * bool(balancer),
            policy=plan.policy,
        )

    def _shortfall(self, best: Choice, target: float, cap: float) -> Phrase:
        score, share = strongest(best.report, target), best.balance.withheld if best.balance else 0
        missed = (
            f"The target of {target:g}% is missed, so nothing is published. At best, with "
            f"{share:.0f}% withheld, an attacker gets {score:.1f}%."
        )
        higher = Setting("target", math.ceil(score))
        enough = self._balancer.least_share(target, self._balancer.most)
        if enough is not None and enough > cap:
            more = Setting("max_withheld", math.ceil(enough))
            return Phrase("{} It would take about {}, or else {}.", missed, more, higher)
        by_sentence = Phrase(", or for long texts {}", Setting("unit", "sentence"))
        return Phrase(
            "{} No share is enough. It would take {}, or more labelled rows{}.",
            *(missed, higher, by_sentence if self._plan.unit == "row" else ""),
        )


def strongest(report: Report, target: float) -> float:
    """The highest score of any attacker, with one below chance reflected."""

    def score(found: Attribute) -> float:
        whole = found.chance + abs(found.strongest.balanced_accuracy - found.chance)
        # As in the audit's gate, a class that nobody can guess must not hide a leak.
        if found.pair and found.pair.leaks and target > 50:
            return max(whole, 50 + abs(found.pair.balanced_accuracy - 50))
        return whole

    return max(map(score, report.results.attributes))
