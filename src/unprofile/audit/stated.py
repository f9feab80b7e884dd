"""The facts that the texts state, and the verdict that rests on them where there are no labels."""

from collections import Counter

from unprofile.audit.pairs import Pairs
from unprofile.audit.results import Linkage, Remaining, Verdict
from unprofile.facts.finder import Finder
from unprofile.text.spans import IDENTIFIER_KINDS, find_identifiers

# A change of linkage counts if it is outside its interval; one of facts, if it is over this share.
_NEGLIGIBLE = 0.05


def count_facts(pairs: Pairs) -> dict[str, Remaining]:
    texts = list({*pairs.before, *pairs.after})
    identifiers = {text: [span.kind for span in find_identifiers(text)] for text in texts}
    tells = {
        text: [fact.kind for fact in facts if fact.kind not in IDENTIFIER_KINDS]
        for text, facts in zip(texts, Finder().read(texts), strict=True)
    }
    return {"identifiers": _count(pairs, identifiers), "tells": _count(pairs, tells)}


def judge_unlabelled(
    remaining: dict[str, Remaining], linkage: Linkage | None, rows: int
) -> tuple[Verdict, float]:
    """The worse verdict of facts and linkage, and the higher of their two percentages."""
    counts = [count for found in remaining.values() for count in found.kinds.values()]
    old, new = (sum(count[side] for count in counts) for side in ("original", "rewritten"))
    directions = []
    if old or new:
        directions.append(0 if abs(new - old) <= _NEGLIGIBLE * old else 1 if new > old else -1)
    bound = 100 * len(rows_with_facts(remaining)) / max(rows, 1)
    if linkage and (linkage.leaks or linkage.original > linkage.interval[1]):
        low, high = linkage.interval
        directions.append((linkage.original < low) - (linkage.original > high))
        bound = max(bound, high if linkage.leaks else 0)
    verdicts: dict[int | None, Verdict] = {1: "increased", 0: "unchanged", -1: "reduced"}
    # That nothing was found says nothing of style and subject, which were not tested.
    return verdicts.get(max(directions, default=None), "inconclusive"), round(bound, 2)


def rows_with_facts(remaining: dict[str, Remaining]) -> set[int]:
    return {row for found in remaining.values() for row in found.rows}


def _count(pairs: Pairs, found: dict[str, list[str]]) -> Remaining:
    old, new = (Counter(k for t in side for k in found[t]) for side in (pairs.before, pairs.after))
    return Remaining(
        kinds={kind: {"original": old[kind], "rewritten": new[kind]} for kind in sorted(old | new)},
        rows=[row for row, text in enumerate(pairs.after, 1) if found[text]],
    )
