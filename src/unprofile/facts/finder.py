"""The one finder of stated facts, for rewriting, review, the audit and the editor."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import is_function_word
from unprofile.facts.mentions import Mentions
from unprofile.facts.patterns import find_shapes
from unprofile.facts.terms import TERM, Terms
from unprofile.facts.turns import BEFORE_CHARACTERS, Turn
from unprofile.options import FACT_KINDS
from unprofile.result import Fact
from unprofile.text.identifiers import IDENTIFIER_KINDS, Span, find_identifiers, outermost
from unprofile.text.spans import find_markup

# Analyses are larger than their texts, so only so much is analysed at a time.
_BATCH_CHARACTERS = 200_000
_MAY_HOLD_A_FACT = re.compile(r"<\w+ |\[(?!KEPT_)[A-Z]")


class Finder:
    """The user's terms, patterns for what has a shape, and the tagger for all the rest."""

    def __init__(self, terms: Terms | None = None) -> None:
        self._terms = terms or Terms()

    def find(
        self,
        texts: Sequence[str],
        kinds: Collection[str] = FACT_KINDS,
        turns: Sequence[Turn | None] | None = None,
    ) -> list[list[Fact]]:
        """Each text's facts of these kinds and the user's terms, sorted and disjoint.

        A name that is found in one text of a document is looked for in its others.
        """
        turns = turns or [None] * len(texts)
        only_identifiers = set(kinds) <= set(IDENTIFIER_KINDS)
        if only_identifiers and not (self._terms.masked.headings or self._terms.kept.headings):
            return [_find_only_identifiers(text, kinds) for text in texts]
        found: list[list[Fact]] = []
        for batch in _batches(texts):
            analyses = [Analysis(text) for text in texts[batch]]
            if only_identifiers:
                found += [self._choose(analysis, [], [], kinds) for analysis in analyses]
                continue
            # It brings numpy and the model, which contact details do not need.
            from unprofile.facts.tagged import find_tagged

            leads = [turn.before[-BEFORE_CHARACTERS:] if turn else "" for turn in turns[batch]]
            for analysis, tagged in zip(analyses, find_tagged(analyses, leads, kinds), strict=True):
                found.append(self._choose(analysis, find_shapes(analysis), tagged, kinds))
        if "name" in kinds:
            self._share_names(texts, found, turns)
        return found

    def find_personal(self, texts: Sequence[str]) -> list[list[Fact]]:
        """All facts but the names of well-known people, places and bodies."""
        return [[fact for fact in facts if not fact.is_public] for facts in self.find(texts)]

    def _choose(
        self, analysis: Analysis, shapes: list[Fact], tagged: list[Fact], kinds: Collection[str]
    ) -> list[Fact]:
        """Contact details hold first, then terms, then shapes, and the tagger has what is left."""
        terms, kept = self._terms.find_masked(analysis), self._terms.find_kept(analysis)
        blank = bytearray(len(analysis.text))
        in_kept, in_term = _marked(blank, kept), _marked(blank, terms)
        identifiers = [
            analysis.fact_at(*span)
            for span in find_identifiers(analysis.text)
            # A kept word never spares the address that it is a part of.
            if not all(in_kept[span.start : span.end])
            # One that stays is left whole, unless it is a link or holds a term.
            if span.kind in kinds or not (span.kind == "url" or any(in_term[span.start : span.end]))
        ]
        chosen = _claim(analysis, blank.copy(), identifiers)
        taken = _marked(in_kept, chosen)
        chosen += _claim(analysis, taken, terms)
        taken = _marked(taken, _placeholders(analysis.text))
        chosen += _claim(analysis, taken, [*shapes, *(f for f in tagged if f.kind in kinds)])
        chosen = [fact for fact in chosen if fact.kind in kinds or fact.detail == TERM]
        mentions = Mentions()
        mentions.add(chosen)
        return _joined(analysis, chosen + _claim(analysis, taken, mentions.find(analysis)))

    def _share_names(
        self, texts: Sequence[str], found: list[list[Fact]], turns: Sequence[Turn | None]
    ) -> None:
        names: dict[str, Mentions] = defaultdict(Mentions)
        for document, speakers in {(turn.document, turn.speakers) for turn in turns if turn}:
            names[document].add(Fact(0, len(name), name, "name") for name in speakers)
        for facts, turn in zip(found, turns, strict=True):
            if turn:
                # A speaker's name is a name, though the tagger took it for a town.
                facts[:] = [
                    replace(f, kind="name") if f.text in turn.speakers else f for f in facts
                ]
                names[turn.document].add(fact for fact in facts if fact.kind == "name")
        for text, facts, turn in zip(texts, found, turns, strict=True):
            if turn and (more := list(names[turn.document].find(analysis := Analysis(text)))):
                # E-mail addresses and the like are masked whole or not at all.
                addresses = [span for span in find_identifiers(text) if span.kind != "url"]
                closed = [*addresses, *self._terms.find_kept(analysis), *_placeholders(text)]
                taken = _marked(_marked(bytearray(len(text)), facts), closed)
                more = _claim(analysis, taken, more)
                facts[:] = _joined(analysis, facts + more)


def _batches(texts: Sequence[str]) -> Iterator[slice]:
    first = size = 0
    for stop, text in enumerate(texts, 1):
        size += len(text)
        if size >= _BATCH_CHARACTERS or stop == len(texts):
            yield slice(first, stop)
            first, size = stop, 0


def _find_only_identifiers(text: str, kinds: Collection[str]) -> list[Fact]:
    """What the default masks takes no analysis and no model."""
    spans = outermost([span for span in find_identifiers(text) if span.kind in kinds])
    return [Fact(start, end, text[start:end], kind) for start, end, kind in spans]


def _placeholders(text: str) -> list[Span]:
    """Masks and template fields. A tag, or capitals in brackets, may hold a fact: "[F25]"."""
    spans = (span for span in find_markup(text) if span.kind == "placeholder")
    return [span for span in spans if not _MAY_HOLD_A_FACT.match(text, span.start)]


def _marked(marks: bytearray, spans: Iterable[Fact | Span]) -> bytearray:
    """A copy of the marks, with these spans marked too."""
    marks = marks.copy()
    for span in spans:
        marks[span.start : span.end] = b"\1" * (span.end - span.start)
    return marks


def _claim(analysis: Analysis, taken: bytearray, facts: Iterable[Fact]) -> list[Fact]:
    """Give the free characters to the facts in their order, and mark them as taken."""
    claimed = []
    for fact in facts:
        is_free = not any(taken[fact.start : fact.end])
        for part in [fact] if is_free else _free_parts(analysis, taken, fact):
            taken[part.start : part.end] = b"\1" * (part.end - part.start)
            claimed.append(part)
    return claimed


def _free_parts(analysis: Analysis, taken: bytearray, fact: Fact) -> list[Fact]:
    """What is left of a fact of which another has taken some words."""
    parts = []
    indices = range(*analysis.word_range(fact.start, fact.end))
    for is_taken, run in groupby(
        indices, lambda i: any(taken[analysis.starts[i] : analysis.ends[i]])
    ):
        words = [index for index in run if not is_function_word(analysis.words[index])]
        if words and not is_taken:
            parts.append(_over(analysis, fact, analysis.starts[words[0]], analysis.ends[words[-1]]))
    return parts


def _joined(analysis: Analysis, facts: list[Fact]) -> list[Fact]:
    """Sorted. What two steps found of one name, sum or address is one fact."""
    joined: list[Fact] = []
    for fact in sorted(facts, key=lambda fact: fact.start):
        last = joined[-1] if joined else None
        if last and last.kind == fact.kind and fact.kind not in (*IDENTIFIER_KINDS, TERM):
            if analysis.text[last.end : fact.start] in ("", " ", "-"):
                surer = max(joined.pop(), fact, key=lambda part: (not part.is_public, part.score))
                fact = _over(analysis, surer, last.start, fact.end)
        joined.append(fact)
    return joined


def _over(analysis: Analysis, fact: Fact, start: int, end: int) -> Fact:
    return replace(fact, start=start, end=end, text=analysis.text[start:end])
