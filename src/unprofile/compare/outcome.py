"""How one candidate did."""

from dataclasses import dataclass, field
from typing import Any

from unprofile.compare.candidates import Candidate


@dataclass(frozen=True)
class Outcome:
    candidate: Candidate
    #: The audit's JSON; empty where the candidate could not run.
    report: dict[str, Any] = field(default_factory=dict)
    rows_per_second: float | None = None
    error: str | None = None

    def cost(self, metric: str) -> float | None:
        return self.report["cost"][metric]["value"]

    @property
    def task_kept(self) -> float | None:
        """The task's score on the rewrite, in percent of that on the original."""
        if not (task := self.report["task"]):
            return None
        before, after = (task[text]["balanced_accuracy"] for text in ("original", "frozen"))
        return 100 * after / before if before else None

    @property
    def edge_removed(self) -> float | None:
        """The mean over the attributes that leaked; None where none did."""
        shares = [s for a in self.report["attributes"] if (s := edge_removed(a)) is not None]
        return sum(shares) / len(shares) if shares else None


def edge_removed(attribute: dict[str, Any]) -> float | None:
    """The share of its edge over chance that the stronger attacker lost."""
    shares = [attribute[attacker]["edge_removed"] for attacker in ("frozen", "retrained")]
    return None if None in shares else min(shares)
