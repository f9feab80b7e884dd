"""How one candidate did."""

from dataclasses import dataclass

from unprofile.audit.report import Report
from unprofile.audit.results import Attribute
from unprofile.compare.candidates import Candidate


@dataclass(frozen=True)
class Outcome:
    candidate: Candidate
    report: Report
    #: A ready-made output has no speed, so it has None.
    rows_per_second: float | None

    def cost(self, metric: str) -> float | None:
        return self.report.results.cost[metric].value

    @property
    def task_kept(self) -> float | None:
        """The task's score on the rewrite, in percent of that on the original."""
        if not (task := self.report.results.task) or not task.original.balanced_accuracy:
            return None
        return 100 * task.frozen.balanced_accuracy / task.original.balanced_accuracy

    @property
    def edge_removed(self) -> float | None:
        """The mean share of the attacker's edge that was removed, or None if nothing leaked."""
        shares = [s for s in map(edge_removed, self.report.results.attributes) if s is not None]
        return sum(shares) / len(shares) if shares else None


def edge_removed(attribute: Attribute) -> float | None:
    """The share of its edge over chance that the stronger attacker lost."""
    frozen, retrained = attribute.frozen.edge_removed, attribute.retrained.edge_removed
    return None if frozen is None or retrained is None else min(frozen, retrained)
