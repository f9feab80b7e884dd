"""The editor's three questions: the rewrite by sentence, other wordings, and what remains."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from unprofile.facts.tells import find_tells
from unprofile.methods.backtranslate import REASON as TRANSLATED
from unprofile.options import STRENGTHS, Options
from unprofile.result import Rewrite, Status
from unprofile.text.edits import Edit, apply_edits, compose_edits
from unprofile.text.sentences import split_sentences
from unprofile.text.spans import Span, find_identifiers, has_prose
from unprofile.web.engine import Engine
from unprofile.web.offer import Offer

_DRAWS_WITH_A_PROFILE = 3


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    status: Status = Status.REWRITTEN
    reason: str = ""


@dataclass(frozen=True)
class Wording:
    edits: tuple[Edit, ...]
    method: str
    strength: str | None = None
    pivot: str | None = None


def cover_with_sentences(text: str, edits: Sequence[Edit]) -> list[Sentence]:
    """Cut all of the text into sentences, joining those that one edit spans."""
    edit_ends = [edit.end for edit in edits]
    cuts = {0}
    for (_, gap), (start, _) in pairwise(split_sentences(text)):
        # A list marker goes with the sentence after it.
        cut = text.rfind("\n", gap, start) + 1 or start
        index = bisect_right(edit_ends, cut)
        if index < len(edits) and edits[index].start < cut:
            # An emoji after a full stop is removed along with it, and belongs to its sentence.
            if any(map(str.isalnum, text[cut : edits[index].end])):
                continue
            cut = edits[index].end
        cuts.add(cut)
    return [Sentence(*bounds) for bounds in pairwise([*sorted(cuts - {len(text)}), len(text)])]


def judge_sentences(text: str, result: Rewrite) -> list[Sentence]:
    """A result has one status for the whole text. Find the sentences that it is about."""
    sentences = cover_with_sentences(text, result.edits)
    if result.status not in (Status.FALLBACK, Status.SKIPPED):
        return sentences
    translated = [edit.start for edit in result.edits if TRANSLATED in edit.reason]
    untranslated = [
        sentence
        for sentence in sentences
        if has_prose(text[sentence.start : sentence.end])
        and not any(sentence.start <= start < sentence.end for start in translated)
    ]
    # If every sentence has some translated words, a part of a long one fell back.
    blamed = set(untranslated or sentences)
    # The result's own reason is that of its first failure only.
    is_shared = result.status is Status.FALLBACK and len(blamed) > 1
    reason = "no new back-translation passed the checks" if is_shared else result.reason
    return [
        replace(s, status=result.status, reason=reason) if s in blamed else s for s in sentences
    ]


def find_wordings(
    engine: Engine, variants: Sequence[Options], before: str, sentence: str, after: str
) -> list[Wording]:
    """The distinct rewrites of one sentence: by plain, and by each variant after plain."""
    # Only the whole text shows that "he" is the husband, so each wording starts from plain's
    # edits in context.
    plain = engine.rewriter(replace(variants[0], method="plain"))
    inside = [
        edit
        for edit in plain.rewrite([before + sentence + after])[0].edits
        if len(before) <= edit.start and edit.end <= len(before) + len(sentence)
    ]
    base = _moved(inside, -len(before))
    start = apply_edits(sentence, base)
    # The space between sentences must stay, and a method would trim it.
    core, indent = start.strip(), len(start) - len(start.lstrip())
    wordings = {core: Wording(base, "plain")}
    for options in variants:
        (result,) = engine.rewriter(options).rewrite([core])
        if result.status is Status.REWRITTEN and result.text not in wordings:
            edits = compose_edits(sentence, base, _moved(result.edits, indent))
            (method,) = options.method
            strength = options.strength if method == "neutral" else None
            pivot = ",".join(options.pivot) if method == "backtranslate" else None
            wordings[result.text] = Wording(edits, method, strength, pivot)
    return [wording for text, wording in wordings.items() if text != sentence.strip()]


def quick_variants(offer: Offer, options: Options) -> list[Options]:
    """Every strength, and where a profile brings in chance, several draws of each."""
    if "neutral" not in offer.methods:
        return [replace(options, method="plain")]
    draws = _DRAWS_WITH_A_PROFILE if options.profile else 1
    return [replace(options, method="neutral", strength=s) for s in STRENGTHS for _ in range(draws)]


def _moved(edits: Sequence[Edit], by: int) -> tuple[Edit, ...]:
    return tuple(replace(edit, start=edit.start + by, end=edit.end + by) for edit in edits)


def find_remains(offer: Offer, text: str) -> list[Span]:
    """Stated facts, identifiers, names and places, without those that lie inside another."""
    names = offer.name_finder.find([text])[0] if offer.name_finder else []
    found: list[Span] = []
    for span in [*find_tells(text), *find_identifiers(text), *names]:
        if not any(other.start <= span.start and span.end <= other.end for other in found):
            found.append(span)
    return sorted(found)
