"""From the attackers' scores to one word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from unprofile.audit.scores import Bootstrap, Score

Verdict = Literal["increased", "unchanged", "inconclusive", "reduced", "no_signal"]
WORST_FIRST: tuple[Verdict, ...] = (
    "increased",
    "unchanged",
    "inconclusive",
    "reduced",
    "no_signal",
)
ALPHA = 0.05
#: "No signal" and "unchanged" claim that nothing is there, which takes an interval that rules out
#: an effect of this many points.
MARGIN = 10.0


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    before: Score
    after: Score
    leaked_before: bool
    leaks_after: bool
    #: The strongest attacker's edge after, less the strongest's before, in points.
    change: float
    change_interval: list[float]


def strongest(scores: Sequence[Score]) -> Score:
    """Of equals, the retrained attacker, since that is the one to lead with."""
    return max(scores, key=lambda score: (round(score.edge, 6), score.condition == "retrained"))


def judge(scores: Sequence[Score], bootstrap: Bootstrap, attributes: int = 1) -> Judgement:
    before = [score for score in scores if score.condition == "original"]
    after = [score for score in scores if score.condition != "original"]
    # Each different attacker is one more chance of a false alarm, so they share the 5%.
    alpha = ALPHA / attributes / len({score.accuracy.tobytes() for score in scores})
    leaked = any(score.leaks(bootstrap, alpha) for score in before)
    leaks = any(score.leaks(bootstrap, alpha) for score in after)
    # The strongest is chosen anew in each replicate, so the interval allows for the choice.
    changes = _strongest_edges(after) - _strongest_edges(before)
    low, high = interval = bootstrap.interval(changes, -100, 100)

    verdict: Verdict
    if not leaked and not leaks:
        verdict = "no_signal" if _rules_out_signal(scores, bootstrap) else "inconclusive"
    elif low > 0 and leaks:
        verdict = "increased"
    elif high < 0 and leaked:
        verdict = "reduced"
    else:
        verdict = "unchanged" if max(-low, high) <= MARGIN else "inconclusive"
    change = round(float(changes[0]), 2)
    return Judgement(verdict, strongest(before), strongest(after), leaked, leaks, change, interval)


def _strongest_edges(scores: Sequence[Score]) -> np.ndarray:
    return np.max([score.edges for score in scores], axis=0)


def _rules_out_signal(scores: Sequence[Score], bootstrap: Bootstrap) -> bool:
    # A classifier that has too few rows to learn gives one answer to all, which scores exactly
    # chance in every replicate. So the groups must also be enough to pin down a coin toss.
    coin_toss = bootstrap.reach(scores[0].chance / 100)
    return coin_toss <= MARGIN and all(s.upper_bound - s.chance <= MARGIN for s in scores)
