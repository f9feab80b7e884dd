"""The editor's three questions: the rewrite by sentence, other wordings, and what remains."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from unprofile.facts.finder import Finder
from unprofile.options import STRENGTHS, Options
from unprofile.registry import BASIC_METHOD, reads
from unprofile.result import Fallback, Rewrite, Status
from unprofile.text.edits import Edit, apply_edits, compose_edits
from unprofile.text.sentences import split_sentences
from unprofile.text.spans import Span, has_prose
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
class Alternative:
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
    """The sentences of a text, each with its own status."""
    sentences = cover_with_sentences(text, result.edits)
    if result.status in (Status.FALLBACK, Status.SKIPPED):
        for failed in result.fallbacks or [Fallback(0, len(text), result.reason)]:
            for index, sentence in enumerate(sentences):
                if has_prose(
                    text[max(sentence.start, failed.start) : min(sentence.end, failed.end)]
                ):
                    sentences[index] = replace(sentence, status=result.status, reason=failed.reason)
    return sentences


def find_wordings(
    engine: Engine, variants: Sequence[Options], before: str, sentence: str, after: str
) -> list[Alternative]:
    """The distinct rewrites of one sentence: by plain, and by each variant after plain."""
    # Only the whole text shows that "he" is the husband, so each wording starts from plain's
    # edits in context.
    plain = engine.rewriter(replace(variants[0], method=BASIC_METHOD))
    inside = [
        edit
        for edit in plain.rewrite([before + sentence + after])[0].edits
        if len(before) <= edit.start and edit.end <= len(before) + len(sentence)
    ]
    base = _moved(inside, -len(before))
    start = apply_edits(sentence, base)
    # The space between sentences must stay, and a method would trim it.
    core, indent = start.strip(), len(start) - len(start.lstrip())
    wordings = {core: Alternative(base, BASIC_METHOD)}
    for options in variants:
        (result,) = engine.rewriter(options).rewrite([core])
        if result.status is Status.REWRITTEN and result.text not in wordings:
            edits = compose_edits(sentence, base, _moved(result.edits, indent))
            (method,) = options.method
            strength = options.strength if reads([method], "strength") else None
            pivot = ",".join(options.pivot) if reads([method], "pivot") else None
            wordings[result.text] = Alternative(edits, method, strength, pivot)
    return [wording for text, wording in wordings.items() if text != sentence.strip()]


def quick_variants(offer: Offer, options: Options) -> list[Options]:
    """Every strength, and where a profile brings in chance, several draws of each."""
    graded = [name for name in offer.methods if reads([name], "strength")]
    draws = _DRAWS_WITH_A_PROFILE if options.profile else 1
    variants = [replace(options, method=name, strength=s) for name in graded for s in STRENGTHS]
    return [v for v in variants for _ in range(draws)] or [replace(options, method=BASIC_METHOD)]


def _moved(edits: Sequence[Edit], by: int) -> tuple[Edit, ...]:
    return tuple(replace(edit, start=edit.start + by, end=edit.end + by) for edit in edits)


def find_remains(offer: Offer, text: str) -> list[Span]:
    (facts,) = Finder(offer.name_finder).find([text])
    return [Span(fact.start, fact.end, fact.kind) for fact in facts]
