"""Check what a language model or a user's function wrote, and fall back where it is unsound."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from unprofile.errors import Phrase, Setting, UnprofileError
from unprofile.methods.base import Method, Row
from unprofile.methods.checks.drift import drift_fault
from unprofile.methods.checks.facts import changes_degree, changes_negation, changes_qualifier
from unprofile.methods.checks.meaning import MeaningCheck
from unprofile.methods.checks.roles import changes_roles
from unprofile.methods.checks.statement import Statement
from unprofile.methods.checks.surface import surface_fault
from unprofile.options import Options
from unprofile.result import Fallback, Rewrite, Status
from unprofile.text.edits import Edit, apply_edits, diff_edits
from unprofile.text.english import NEGATIONS
from unprofile.text.spans import find_spans, prose_of

PROTECTED_TEXT = "protected text"
# Plain wording differs from its source by more than a round trip does: "automobile" becomes "car",
# and "overpriced" "too dear". So the limits are wider, and three checks are eased or skipped.
_MIN_SIMILARITY, _MIN_ENTAILMENT = 0.6, 0.8
_SKIPPED = ("subject matter", "qualifier", "negation")
_NEGATIVE_WORD = re.compile(
    r"(?:un|in|im|ir|il|dis|non)[a-z]{4,}|[a-z]{3,}less|(?:refus|declin|fail|lack|avoid)[a-z]*"
)
# Plain wording drops these, so a pair that fails with them is read again without.
_EMPHASIS = re.compile(
    r"(?<!not )(?<!n['’]t )\b(?:very|really|highly|absolutely|totally|super|extremely|incredibly"
    r"|simply|truly|definitely) (?=\w)",
    re.IGNORECASE,
)


class Rewording(NamedTuple):
    """A new wording for `start:end` of a row, and the check that it failed, if any."""

    start: int
    end: int
    text: str
    fault: str | None = None


class Vetting:
    def __init__(self) -> None:
        self._meaning = MeaningCheck(_MIN_SIMILARITY, _MIN_ENTAILMENT)

    def faults(self, sources: Sequence[str], candidates: Sequence[str]) -> list[str | None]:
        pairs = list(zip(sources, candidates, strict=True))
        faults = [_cheap_fault(*pair) for pair in pairs]
        alive = [index for index, fault in enumerate(faults) if fault is None]
        for read in (str, partial(_EMPHASIS.sub, "")):
            sides = ([read(side[i]) for i in alive] for side in (sources, candidates))
            for index, fault in zip(alive, self._meaning.faults(*sides), strict=True):
                faults[index] = fault
            alive = [i for i in alive if faults[i] and any(map(_EMPHASIS.search, pairs[i]))]
        return faults


def _cheap_fault(source: str, candidate: str) -> str | None:
    if source == candidate:
        return None
    if _protected(source) != _protected(candidate):
        return PROTECTED_TEXT
    source, candidate = prose_of(source), prose_of(candidate)
    if fault := surface_fault(source, candidate, _SKIPPED):
        return fault
    before, after = Statement(source), Statement(candidate)
    if changes_negation(before, after) and not _spells_out_negation(before, after):
        return "negation"
    # Comparing both texts together with the candidate finds only the qualifiers that it lost.
    if changes_qualifier(Statement(f"{source}\n{candidate}"), after):
        return "qualifier"
    if changes_degree(before, after):
        return "degree"
    return "roles" if changes_roles(before, after) else drift_fault(before, after)


def _spells_out_negation(source: Statement, candidate: Statement) -> bool:
    """Whether a new "not" spells out a negative word, as "not comfortable" for "uncomfortable"."""
    gained = candidate.count(NEGATIONS) - source.count(NEGATIONS)
    lost = source.counts.keys() - candidate.counts.keys()
    return 0 < gained <= sum(bool(_NEGATIVE_WORD.fullmatch(word)) for word in lost)


def _protected(text: str) -> list[str]:
    return [text[span.start : span.end] for span in find_spans(text)]


def settle(
    rows: Sequence[Row],
    proposals: Sequence[Sequence[Rewording]],
    reason: str,
    on_failure: str,
    fallback: Method | None,
) -> list[Rewrite]:
    """Apply each row's sound proposals. Where one has a fault, `on_failure` decides.

    Its default leaves the stretch to `fallback`, which reads the whole row.
    """
    failed = [index for index, own in enumerate(proposals) if any(p.fault for p in own)]
    if failed and on_failure == "error":
        fault = next(p.fault for p in proposals[failed[0]] if p.fault)
        fix = Phrase("Set {} to plain, keep or blank.", Setting("on_failure"))
        raise UnprofileError(f"A sentence has no sound answer from {reason} ({fault}).", fix)
    spare_edits: dict[int, Sequence[Edit]] = {}
    if failed and fallback and on_failure == Options.on_failure:
        results = fallback.rewrite([rows[index] for index in failed])
        spare_edits = {index: result.edits for index, result in zip(failed, results, strict=True)}
    return [
        _assemble(row.text, own, spare_edits.get(index, ()), reason, on_failure == "blank")
        for index, (row, own) in enumerate(zip(rows, proposals, strict=True))
    ]


def _assemble(
    text: str,
    proposals: Sequence[Rewording],
    spare_edits: Sequence[Edit],
    reason: str,
    blanks: bool,
) -> Rewrite:
    sound = [proposal for proposal in proposals if not proposal.fault]
    edits = [e for p in sound for e in diff_edits(text[p.start : p.end], p.text, reason, p.start)]
    fallbacks = tuple(
        Fallback(p.start, p.end, f"no answer passed: {p.fault}") for p in proposals if p.fault
    )
    if not fallbacks:
        return Rewrite.from_edits(text, edits)
    if blanks:
        edits += [Edit(f.start, f.end, text[f.start : f.end], "", "blanked") for f in fallbacks]
    edits += [
        e for e in spare_edits if not any(e.start <= p.end and p.start < e.end for p in sound)
    ]
    edits.sort(key=lambda edit: (edit.start, edit.end))
    rewritten = apply_edits(text, edits)
    return Rewrite(
        rewritten, Status.FALLBACK, fallbacks[0].reason, tuple(edits), fallbacks=fallbacks
    )
