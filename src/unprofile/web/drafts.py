"""The editor's three questions: the rewrite by sentence, other wordings, and what remains."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from unprofile.methods.base import Rewrite, Status
from unprofile.methods.options import STRENGTHS, Options
from unprofile.text.edits import Edit, apply_edits, compose_edits
from unprofile.text.sentences import split_sentences
from unprofile.text.spans import Span, find_identifiers
from unprofile.text.tells import find_tells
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
    cuts = [0]
    for start, _ in split_sentences(text)[1:]:
        following = bisect_right(edit_ends, start)
        if following == len(edits) or edits[following].start >= start:
            cuts.append(start)
    return [Sentence(start, end) for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def judge_sentences(engine: Engine, text: str, result: Rewrite, options: Options) -> list[Sentence]:
    """A result has one status for the whole text. Find the sentences that it is about."""
    sentences = cover_with_sentences(text, result.edits)
    if result.status not in (Status.FALLBACK, Status.SKIPPED):
        return sentences
    blamed = [replace(s, status=result.status, reason=result.reason) for s in sentences]
    if result.status is Status.SKIPPED or len(sentences) == 1:
        return blamed
    alone = engine.rewriter(options).rewrite([text[s.start : s.end] for s in sentences])
    if all(outcome.status is not Status.FALLBACK for outcome in alone):
        return blamed
    return [
        replace(sentence, status=outcome.status, reason=outcome.reason)
        if outcome.status is Status.FALLBACK
        else sentence
        for sentence, outcome in zip(sentences, alone, strict=True)
    ]


def find_wordings(
    engine: Engine, offer: Offer, options: Options, before: str, sentence: str, after: str
) -> list[Wording]:
    """Distinct rewrites of one sentence, by every recommended method on offer."""
    # Only the whole text shows that "he" is the husband, so each wording starts from plain's
    # edits in context.
    plain = engine.rewriter(replace(options, method="plain")).rewrite([before + sentence + after])
    offset = len(before)
    base = tuple(
        replace(edit, start=edit.start - offset, end=edit.end - offset)
        for edit in plain[0].edits
        if offset <= edit.start and edit.end <= offset + len(sentence)
    )
    start = apply_edits(sentence, base)
    wordings = {start: Wording(base, "plain")}
    for variant, wording in _variants(offer, options):
        result = engine.rewriter(variant).rewrite([start])[0]
        if result.status is Status.REWRITTEN:
            edits = compose_edits(sentence, base, result.edits)
            wordings.setdefault(result.text, replace(wording, edits=edits))
    return [wording for text, wording in wordings.items() if text != sentence]


def _variants(offer: Offer, options: Options) -> Iterator[tuple[Options, Wording]]:
    if "neutral" in offer.methods:
        for strength in STRENGTHS:
            variant = replace(options, method="neutral", strength=strength)
            for _ in range(_DRAWS_WITH_A_PROFILE if options.profile else 1):
                yield variant, Wording((), "neutral", strength=strength)
    for pivot in offer.pivots:
        variant = replace(options, method="backtranslate", pivot=pivot)
        yield variant, Wording((), "backtranslate", pivot=pivot)


def find_remains(offer: Offer, text: str) -> list[Span]:
    """Stated facts, identifiers, names and places, without those that lie inside another."""
    names = offer.name_finder.find([text])[0] if offer.name_finder else []
    found: list[Span] = []
    for span in [*find_tells(text), *find_identifiers(text), *names]:
        if not any(other.start <= span.start and span.end <= other.end for other in found):
            found.append(span)
    return sorted(found)
