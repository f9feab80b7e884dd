"""What the attackers found, in sentences that are fit for a public statement."""

from unprofile.audit.report.sentences import linkage, provisos, reversal, withheld_part
from unprofile.audit.results import AttackScore, Attribute, Results, Withheld
from unprofile.release.outcome import Balance


def put_plainly(results: Results, balance: Balance | None) -> list[str]:
    if not results.attributes:
        return [linkage(results.linkage)] if results.linkage else []
    return [
        _attack(found) + _gain(found.name, results.withheld, balance) + provisos(found)
        for found in results.attributes
    ]


def _attack(found: Attribute) -> str:
    after, before = found.strongest, found.strongest_before
    return (
        f"The strongest attacker tried guesses {found.name} right {after.balanced_accuracy:.1f}% "
        f"of the time (likely range {_range(after)}{_retrained(found)})"
        f"{reversal(after, found.chance)}, against {before.balanced_accuracy:.1f}% "
        f"({_range(before)}) in the originals and {found.chance:.3g}% by chance."
    )


def _range(score: AttackScore) -> str:
    low, high = score.interval
    return f"{low:.1f} to {high:.1f}"


def _retrained(found: Attribute) -> str:
    """A frozen attacker's score alone would say nothing of one who has the rewriting tool."""
    if found.strongest.condition != "frozen":
        return ""
    score = (
        found.pooled["retrained"] if found.pooled and found.strongest.pooled else found.retrained
    )
    return f"; {score.balanced_accuracy:.1f}% if retrained on rewritten text"


def _gain(name: str, cut: Withheld | None, balance: Balance | None) -> str:
    if not (cut and balance):
        return ""
    whole = balance.curve[0].leaks[name].strongest
    # The rows that tell most are often the longest.
    words = f" and {100 - round(balance.words_kept)}% of the words" * (cut.unit == "row")
    return f" That took withholding {withheld_part(cut)}{words}, or it would be {whole:.1f}%."
