"""The facts that the texts state, and the verdict that rests on them where there are no labels."""

from collections import Counter

from unprofile.audit.pairs import Pairs
from unprofile.audit.results import Linkage, Remaining, Verdict
from unprofile.facts.finder import Finder
from unprofile.facts.policy import Policy
from unprofile.facts.senses import is_vague
from unprofile.text.doc import Doc
from unprofile.text.fact import Fact
from unprofile.text.spans import IDENTIFIER_KINDS, find_identifiers

# A change of linkage counts if it is outside its interval; one of facts, if it is over this share.
_NEGLIGIBLE = 0.05
_BATCH_TEXTS = 500


def count_facts(pairs: Pairs, policy: Policy) -> dict[str, Remaining]:
    """What the policy would hide or list, but for words that the finder is unsure of."""
    texts, finder = list(dict.fromkeys([*pairs.before, *pairs.after])), Finder(policy)
    found: dict[str, list[Fact]] = {}
    for start in range(0, len(texts), _BATCH_TEXTS):
        batch = texts[start : start + _BATCH_TEXTS]
        found.update(zip(batch, finder.find([*map(Doc, batch)]), strict=True))

    def tells(text: str, rewrite: str) -> list[str]:
        return [
            fact.kind
            for fact in found[text]
            if not (fact.is_unsure or fact.kind in IDENTIFIER_KINDS)
            # Words as vague as hiding's own count only where the rewrite took them out.
            and (
                policy.lists(fact)
                or (policy.hides(fact) and not (is_vague(fact) and fact.text in rewrite))
            )
        ]

    sides = pairs.before, pairs.after
    identifiers = {text: [span.kind for span in find_identifiers(text)] for text in texts}
    return {
        "identifiers": _count(*([identifiers[text] for text in side] for side in sides)),
        "tells": _count(*([*map(tells, side, pairs.after)] for side in sides)),
    }


def judge_unlabelled(
    remaining: dict[str, Remaining], linkage: Linkage | None, rows: int
) -> tuple[Verdict, float]:
    """The verdict and the upper bound of linkage, which the count of facts can only make worse.

    What the finder missed when it hid facts it misses here too, so a low count is no evidence.
    """
    verdict: Verdict = "inconclusive"
    bound = 100.0
    if linkage and linkage.is_evidence:
        (low, high), was = linkage.interval, linkage.original
        verdict = "increased" if was < low else "reduced" if was > high else "unchanged"
        bound = max(high, 100 * len(rows_with_facts(remaining)) / max(rows, 1))
    old, new = fact_totals(remaining)
    if new > (1 + _NEGLIGIBLE) * old:
        verdict = "increased"
    elif new and new >= (1 - _NEGLIGIBLE) * old and verdict != "increased":
        verdict = "unchanged"
    return verdict, round(bound, 2)


def fact_totals(remaining: dict[str, Remaining]) -> tuple[int, int]:
    """Before and after the rewrite."""
    counts = [count for found in remaining.values() for count in found.kinds.values()]
    return sum(n["original"] for n in counts), sum(n["rewritten"] for n in counts)


def rows_with_facts(remaining: dict[str, Remaining]) -> set[int]:
    return {row for found in remaining.values() for row in found.rows}


def _count(before: list[list[str]], after: list[list[str]]) -> Remaining:
    old, new = (Counter(kind for kinds in side for kind in kinds) for side in (before, after))
    return Remaining(
        kinds={kind: {"original": old[kind], "rewritten": new[kind]} for kind in sorted(old | new)},
        rows=[row for row, kinds in enumerate(after, 1) if kinds],
    )
