"""The facts that the texts state, and the verdict that rests on them where there are no labels."""

import random
from collections import Counter
from itertools import accumulate, chain

from unprofile.audit.pairs import Pairs
from unprofile.audit.results import Linkage, Remaining, Verdict
from unprofile.facts.finder import Finder
from unprofile.facts.policy import Policy
from unprofile.facts.senses import is_vague
from unprofile.notices import counted
from unprofile.text.doc import Doc
from unprofile.text.fact import Fact
from unprofile.text.spans import IDENTIFIER_KINDS, find_identifiers

# A change of linkage counts if it is outside its interval; one of facts, if it is over this share.
_NEGLIGIBLE = 0.05
_BATCH_TEXTS = 500
# About 7,000 words, which the finder reads in a few seconds.
_SAMPLE_CHARACTERS = 40_000


def count_facts(pairs: Pairs, policy: Policy) -> dict[str, Remaining]:
    """What the policy would hide or list, but for words that the finder is unsure of."""
    found = _kinds([*pairs.before, *pairs.after], pairs.after * 2, policy)
    return {name: _count(each[: len(pairs)], each[len(pairs) :]) for name, each in found.items()}


def sample_facts(pairs: Pairs, policy: Policy) -> dict[str, Remaining]:
    """The same for a random sample of the rewritten texts, where the finder has just hidden facts.

    It would only be checking itself, which is not worth reading a whole study twice more.
    """
    rows = [row for row, text in enumerate(pairs.after) if text.strip()]
    random.Random(0).shuffle(rows)
    starts = accumulate((len(pairs.after[row]) for row in rows), initial=0)
    rows = sorted(r for r, start in zip(rows, starts, strict=False) if start < _SAMPLE_CHARACTERS)
    texts = [pairs.after[row] for row in rows]
    return {
        name: Remaining(
            kinds={kind: {"rewritten": n} for kind, n in sorted(Counter(chain(*found)).items())},
            rows=[row + 1 for row, kinds in zip(rows, found, strict=True) if kinds],
            read=len(rows),
        )
        for name, found in _kinds(texts, texts, policy).items()
    }


def _kinds(texts: list[str], rewrites: list[str], policy: Policy) -> dict[str, list[list[str]]]:
    """The kinds of each text's identifiers, and of its tells."""
    distinct, finder = list(dict.fromkeys(texts)), Finder(policy)
    found: dict[str, list[Fact]] = {}
    for start in counted("Looking for stated facts", range(0, len(distinct), _BATCH_TEXTS)):
        batch = distinct[start : start + _BATCH_TEXTS]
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

    identifiers = {text: [span.kind for span in find_identifiers(text)] for text in distinct}
    return {
        "identifiers": [identifiers[text] for text in texts],
        "tells": [*map(tells, texts, rewrites)],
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
        read = remaining["tells"].read or rows
        bound = max(high, 100 * len(rows_with_facts(remaining)) / max(read, 1))
    old, new = fact_totals(remaining)
    if remaining["tells"].read is not None:
        return verdict, round(bound, 2)
    if new > (1 + _NEGLIGIBLE) * old:
        verdict = "increased"
    elif new and new >= (1 - _NEGLIGIBLE) * old and verdict != "increased":
        verdict = "unchanged"
    return verdict, round(bound, 2)


def fact_totals(remaining: dict[str, Remaining]) -> tuple[int, int]:
    """Before and after the rewrite."""
    counts = [count for found in remaining.values() for count in found.kinds.values()]
    return sum(n.get("original", 0) for n in counts), sum(n["rewritten"] for n in counts)


def rows_with_facts(remaining: dict[str, Remaining]) -> set[int]:
    return {row for found in remaining.values() for row in found.rows}


def _count(before: list[list[str]], after: list[list[str]]) -> Remaining:
    old, new = (Counter(kind for kinds in side for kind in kinds) for side in (before, after))
    return Remaining(
        kinds={kind: {"original": old[kind], "rewritten": new[kind]} for kind in sorted(old | new)},
        rows=[row for row, kinds in enumerate(after, 1) if kinds],
    )
