"""The one finder of stated facts, for rewriting, review, the audit and the editor."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import is_function_word
from unprofile.facts.mentions import Mentions
from unprofile.facts.recognisers.ages import find_ages
from unprofile.facts.recognisers.dates import find_dates
from unprofile.facts.recognisers.entities import find_entities
from unprofile.facts.recognisers.health import find_health
from unprofile.facts.recognisers.identity import find_identity
from unprofile.facts.recognisers.ids import find_ids
from unprofile.facts.recognisers.jobs import find_titles
from unprofile.facts.recognisers.money import find_money
from unprofile.facts.recognisers.names import find_names
from unprofile.facts.recognisers.neighbours import find_neighbours
from unprofile.facts.recognisers.organisations import find_organisations
from unprofile.facts.recognisers.people import find_people
from unprofile.facts.recognisers.places import find_places
from unprofile.facts.recognisers.work import find_work
from unprofile.facts.terms import TERM, Terms
from unprofile.options import FACT_KINDS, MODEL_KINDS
from unprofile.result import Fact
from unprofile.text.identifiers import IDENTIFIER_KINDS, Span, find_identifiers, outermost
from unprofile.text.spans import find_markup

if TYPE_CHECKING:
    from unprofile.models.names import NameFinder

# Of two facts that overlap the longer holds, and at equal length the one found first.
_RECOGNISERS = (
    *(find_dates, find_money, find_ids, find_ages, find_health, find_people, find_identity),
    *(find_titles, find_work, find_places, find_organisations, find_names),
)
# These can hold a fact of another kind: "Leeds Infirmary", or an address in a link.
_CONTAINERS = ("organisation", "url")
# Analyses are larger than their texts, so only so much is analysed at a time.
_BATCH_CHARACTERS = 200_000


class Finder:
    """Rules and word lists, and if one is given, the name model for what they leave in doubt."""

    def __init__(self, name_model: "NameFinder | None" = None, terms: Terms | None = None) -> None:
        self._name_model = name_model
        self._terms = terms or Terms()

    @classmethod
    def with_name_model(cls, terms: Terms | None = None) -> "Finder":
        from unprofile.models.names import NameFinder

        return cls(NameFinder.load(), terms)

    def find(
        self,
        texts: Sequence[str],
        kinds: Collection[str] = FACT_KINDS,
        documents: Sequence[str | None] | None = None,
    ) -> list[list[Fact]]:
        """Each text's facts of these kinds and the user's terms, sorted and disjoint.

        A name that is found in one text of a document is looked for in its others.
        """
        only_identifiers = set(kinds) <= set(IDENTIFIER_KINDS)
        if only_identifiers and not (self._terms.masked.headings or self._terms.kept.headings):
            return [_find_only_identifiers(text, kinds) for text in texts]
        found: list[list[Fact]] = []
        for batch in _batches(texts):
            analyses = [Analysis(text) for text in batch]
            candidates = map(_identifiers, analyses) if only_identifiers else self._all(analyses)
            found += map(partial(self._choose, kinds=kinds), analyses, candidates)
        if "name" in kinds and documents:
            self._share_names(texts, found, documents)
        return found

    def _all(self, analyses: Sequence[Analysis]) -> list[list[Fact]]:
        ruled = [_by_rule(analysis) for analysis in analyses]
        if self._name_model:
            explained = [_marked(not_prose, facts) for facts, not_prose in ruled]
            entities = find_entities(self._name_model, analyses, explained)
            for (facts, not_prose), more in zip(ruled, entities, strict=True):
                facts += [fact for fact in more if not any(not_prose[fact.start : fact.end])]
        return [facts for facts, _ in ruled]

    def _share_names(
        self, texts: Sequence[str], found: list[list[Fact]], documents: Sequence[str | None]
    ) -> None:
        names: dict[str, Mentions] = defaultdict(Mentions)
        passages = [
            (Analysis(text), facts, names[document])
            for text, facts, document in zip(texts, found, documents, strict=True)
            if document is not None
        ]
        for analysis, facts, mentions in passages:
            mentions.add(analysis, [fact for fact in facts if fact.kind == "name"])
        for analysis, facts, mentions in passages:
            if more := list(mentions.find(analysis)):
                taken = _marked(bytearray(len(analysis.text)), facts)
                taken = _marked(taken, self._terms.find_kept(analysis) + _addresses(analysis.text))
                facts += _claim(analysis, taken, more)
                facts.sort(key=lambda fact: fact.start)

    def _choose(self, analysis: Analysis, found: list[Fact], kinds: Collection[str]) -> list[Fact]:
        terms, kept = self._terms.find_masked(analysis), self._terms.find_kept(analysis)
        if not found and not terms:
            return []
        blank = bytearray(len(analysis.text))
        in_kept, in_term = _marked(blank, kept), _marked(blank, terms)
        identifiers, others = [], terms
        for fact in found:
            if fact.kind not in kinds:
                if fact.kind in _CONTAINERS or any(in_term[fact.start : fact.end]):
                    continue
            # A kept word never spares the address that it is a part of.
            if fact.kind in IDENTIFIER_KINDS and not all(in_kept[fact.start : fact.end]):
                identifiers.append(fact)
            else:
                others.append(fact)
        chosen = _claim(analysis, blank.copy(), identifiers)
        taken = _marked(in_kept, chosen)
        chosen += _claim(analysis, taken, others)
        chosen = [fact for fact in chosen if fact.kind in kinds or fact.detail == TERM]
        mentions = Mentions()
        mentions.add(analysis, chosen)
        chosen += _claim(analysis, taken, mentions.find(analysis))
        return sorted(chosen, key=lambda fact: fact.start)


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    first = size = 0
    for stop, text in enumerate(texts, 1):
        size += len(text)
        if size >= _BATCH_CHARACTERS or stop == len(texts):
            yield texts[first:stop]
            first, size = stop, 0


def _find_only_identifiers(text: str, kinds: Collection[str]) -> list[Fact]:
    """What the default masks takes no analysis and no word list."""
    spans = outermost([span for span in find_identifiers(text) if span.kind in kinds])
    return [Fact(start, end, text[start:end], kind) for start, end, kind in spans]


def _addresses(text: str) -> list[Span]:
    """E-mail addresses and the like are masked whole or not at all."""
    return [span for span in find_identifiers(text) if span.kind != "url"]


def _identifiers(analysis: Analysis) -> list[Fact]:
    return [analysis.fact_at(*span) for span in find_identifiers(analysis.text)]


def _by_rule(analysis: Analysis) -> tuple[list[Fact], bytearray]:
    """The facts that need no model, and a mark on each character that is not prose."""
    found, markup = _identifiers(analysis), find_markup(analysis.text)
    blank = bytearray(len(analysis.text))
    not_prose = _marked(blank, [*found, *markup])
    in_code = _marked(blank, [span for span in markup if span.kind == "code"])
    for recognise in _RECOGNISERS:
        for fact in recognise(analysis):
            # Code is full of words that look like traits, but a number or a name in it is real.
            is_real = fact.kind == "id" or (fact.kind in MODEL_KINDS and fact.text.istitle())
            if not any(not_prose[fact.start : fact.end]) or (is_real and in_code[fact.start]):
                found.append(fact)
    neighbours = list(find_neighbours(analysis, found))
    found += [fact for fact in neighbours if not any(not_prose[fact.start : fact.end])]
    return found, not_prose


def _marked(marks: bytearray, spans: Iterable[Fact | Span]) -> bytearray:
    """A copy of the marks, with these spans marked too."""
    marks = marks.copy()
    for span in spans:
        marks[span.start : span.end] = b"\1" * (span.end - span.start)
    return marks


def _claim(analysis: Analysis, taken: bytearray, facts: Iterable[Fact]) -> list[Fact]:
    """Give the free characters to the facts, the longest first, and mark them as taken."""
    claimed = []
    for fact in sorted(facts, key=lambda fact: fact.start - fact.end):
        is_free = not any(taken[fact.start : fact.end])
        for part in [fact] if is_free else _free_parts(analysis, taken, fact):
            taken[part.start : part.end] = b"\1" * (part.end - part.start)
            claimed.append(part)
    return claimed


def _free_parts(analysis: Analysis, taken: bytearray, fact: Fact) -> list[Fact]:
    """What is left of a name or a term of which another fact has taken some words."""
    if fact.kind not in MODEL_KINDS and fact.detail != TERM:
        return []
    parts = []
    indices = range(*analysis.word_range(fact.start, fact.end))
    for is_taken, run in groupby(
        indices, lambda i: any(taken[analysis.starts[i] : analysis.ends[i]])
    ):
        words = [index for index in run if not is_function_word(analysis.words[index])]
        if words and not is_taken:
            parts.append(analysis.fact(words[0], words[-1] + 1, fact.kind, fact.detail))
    return parts
