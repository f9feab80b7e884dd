"""From the attackers' scores to one word."""

from collections.abc import Sequence

import numpy as np

from unprofile.audit.attack.scores import Attempt, Bootstrap
from unprofile.audit.results import Change, Verdict

ALPHA = 0.05
#: "No signal" and "unchanged" claim that nothing is there, which takes an interval that rules out
#: an effect of this many points.
MARGIN = 10.0


def strongest(attempts: Sequence[Attempt]) -> Attempt:
    """Of equals, the retrained attacker, since that is the one to lead with."""
    return max(attempts, key=lambda a: (round(a.edge, 6), a.score.condition == "retrained"))


def judge(
    before: list[Attempt], after: list[Attempt], bootstrap: Bootstrap, attributes: int
) -> tuple[Verdict, bool, bool, Change]:
    """The verdict, whether the text leaked before and after, and the change in the edge."""
    # Each different attacker is one more chance of a false alarm, so they share the 5%.
    alpha = ALPHA / attributes / len({found.accuracy.tobytes() for found in before + after})
    leaked, leaks = (any(a.leaks(bootstrap, alpha) for a in side) for side in (before, after))
    # The strongest is chosen anew in each replicate, so the interval allows for the choice.
    changes = np.max([a.edges for a in after], axis=0) - np.max([a.edges for a in before], axis=0)
    low, high = interval = bootstrap.interval(changes, -100, 100)

    verdict: Verdict
    if not leaked and not leaks:
        verdict = "no_signal" if _rules_out_signal(before + after, bootstrap) else "inconclusive"
    elif low > 0 and leaks:
        verdict = "increased"
    elif high < 0 and leaked:
        verdict = "reduced"
    else:
        verdict = "unchanged" if max(-low, high) <= MARGIN else "inconclusive"
    return verdict, leaked, leaks, Change(points=round(float(changes[0]), 2), interval=interval)


def _rules_out_signal(attempts: Sequence[Attempt], bootstrap: Bootstrap) -> bool:
    # A classifier with too few rows to learn gives every row one answer, and scores exactly chance
    # in every replicate. So there must also be enough groups to measure random guessing closely.
    blind_reach = bootstrap.reach(attempts[0].chance / 100)
    return blind_reach <= MARGIN and all(a.upper_bound - a.chance <= MARGIN for a in attempts)
