"""What the attackers found, in sentences that are fit for a public statement."""

from unprofile.audit.results import AttackScore, Attribute, Linkage, Results
from unprofile.release.outcome import Balance


def put_plainly(results: Results, balance: Balance | None) -> list[str]:
    if not results.attributes:
        return [_linkage(results.linkage)] if results.linkage else []
    return [_attack(found) + _gain(found.name, balance) for found in results.attributes]


def _attack(found: Attribute) -> str:
    return (
        f"The strongest attacker tried guesses {found.name} right in {_score(found.strongest)} of "
        f"cases, against {_score(found.strongest_before)} in the originals; blind guessing gets "
        f"{found.chance:.3g}%."
    )


def _score(score: AttackScore) -> str:
    low, high = score.interval
    return f"{score.balanced_accuracy:.1f}% (likely range {low:.1f} to {high:.1f})"


def _gain(name: str, balance: Balance | None) -> str:
    if not balance:
        return ""
    return (
        f" It would get {balance.curve[0].leaks[name].strongest}% had {balance.withheld:.0f}% of "
        "the text not been withheld."
    )


def _linkage(found: Linkage) -> str:
    return (
        f"Some of a person's texts are matched to their others {found.rewritten:.0f}% of the time, "
        f"against {found.original:.0f}% before; blind guessing gets {found.chance:.2g}%."
    )
