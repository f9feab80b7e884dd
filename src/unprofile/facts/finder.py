"""The one finder of stated facts, for rewriting, review, the audit and the editor."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from unprofile.facts.lists import is_function_word
from unprofile.facts.mentions import Mentions
from unprofile.facts.patterns import find_shapes
from unprofile.facts.policy import Policy
from unprofile.facts.terms import TERM, Terms
from unprofile.facts.turns import BEFORE_CHARACTERS, Turn
from unprofile.facts.words import Words
from unprofile.options import Options
from unprofile.text.doc import Doc
from unprofile.text.fact import Fact
from unprofile.text.identifiers import IDENTIFIER_KINDS, Span, find_identifiers
from unprofile.text.spans import find_markup

# The tagger's probabilities take more memory than the texts, so texts are read in batches.
_BATCH_CHARACTERS = 200_000
_MAY_HOLD_A_FACT = re.compile(r"<\w+ |\[(?!KEPT_)[A-Z]")


class Finder:
    """Finds facts with the user's terms, with patterns for fixed shapes, and with the tagger."""

    def __init__(self, policy: Policy | None = None) -> None:
        self.policy = policy or Policy.of(Options())
        self.terms = Terms() if self.policy.terms is None else Terms.read(self.policy.terms)

    def find(
        self, docs: Sequence[Doc], turns: Sequence[Turn | None] | None = None
    ) -> list[list[Fact]]:
        """Each text's facts of every kind, sorted and disjoint.

        A name that is found in one text of a document is looked for in its others, and in a
        conversation so is any other fact that is hidden.
        """
        # This import loads numpy and the model, and `import unprofile` need not wait for them.
        from unprofile.facts.tagged import find_tagged

        turns = turns or [None] * len(docs)
        found: list[list[Fact]] = []
        for batch in _batches([doc.original for doc in docs]):
            texts = [Words(doc) for doc in docs[batch]]
            leads = [turn.before[-BEFORE_CHARACTERS:] if turn else "" for turn in turns[batch]]
            found += map(self._choose, texts, find_tagged(texts, leads, self.policy.kinds))
        if "name" in self.policy.kinds:
            self._share_names(docs, found, turns)
        return found

    def read(self, texts: Sequence[str]) -> list[list[Fact]]:
        """Return the facts of each text that the policy reports to the user."""
        found: list[list[Fact]] = []
        for batch in _batches(texts):
            found += self.find([Doc(text) for text in texts[batch]])
        return [list(filter(self.policy.lists, facts)) for facts in found]

    def _choose(self, words: Words, tagged: list[Fact]) -> list[Fact]:
        """Settle overlaps: contact details win, then terms, then patterns, and then the tagger.

        Kinds that are not to be hidden come last, so that none shelters one that is.
        """
        kinds, shapes = self.policy.kinds, find_shapes(words)
        terms, kept = self.terms.find_masked(words), self.terms.find_kept(words)
        blank = bytearray(len(words.text))
        in_kept, in_term = _marked(blank, kept), _marked(blank, terms)
        # An address is still found when only a part of it is a word that the user keeps.
        spans = [s for s in find_identifiers(words.text) if not all(in_kept[s.start : s.end])]
        identifiers = [
            words.fact_at(*span)
            for span in spans
            # An identifier of a kept kind is claimed whole, so that nothing inside it is hidden. A
            # link, or one that holds a term, is left open to the later steps.
            if span.kind in kinds or not (span.kind == "url" or any(in_term[span.start : span.end]))
        ]
        chosen = _claim(words, blank.copy(), identifiers)
        taken = _marked(in_kept, chosen)
        chosen += _claim(words, taken, terms)
        taken = _marked(taken, _placeholders(words.text))
        wanted = [fact for fact in tagged if fact.kind in kinds and not fact.is_unsure]
        chosen += _claim(words, taken, [*shapes, *wanted])
        mentions = Mentions()
        mentions.add(fact for fact in chosen if fact.kind in kinds)
        chosen += _claim(words, taken, mentions.find(words))
        links = [words.fact_at(*span) for span in spans if span.kind == "url"]
        chosen += _claim(words, taken, [*links, *tagged])
        # If a name is private anywhere in the text, its other mentions are private too.
        private = {f.text.lower() for f in chosen if not (f.is_public or f.is_unsure)}
        chosen = [replace(f, is_public=False) if f.text.lower() in private else f for f in chosen]
        return _joined(words, chosen)

    def _share_names(
        self, docs: Sequence[Doc], found: list[list[Fact]], turns: Sequence[Turn | None]
    ) -> None:
        names: dict[str, Mentions] = defaultdict(Mentions)
        for document, speakers in {(turn.document, turn.speakers) for turn in turns if turn}:
            names[document].add(Fact(0, len(name), name, "name") for name in speakers)
        for facts, turn in zip(found, turns, strict=True):
            if turn:
                # A speaker's name counts as a name, even if the tagger took it for a town.
                facts[:] = [
                    Fact(f.start, f.end, f.text, "name") if f.text in turn.speakers else f
                    for f in facts
                ]
                if turn.is_aside:
                    facts[:] = [
                        replace(f, is_public=False) if f.kind == "name" else f for f in facts
                    ]
                names[turn.document].add(
                    fact
                    for fact in facts
                    if fact.kind == "name" or (turn.is_exchange and self.policy.hides(fact))
                )
        for doc, facts, turn in zip(docs, found, turns, strict=True):
            if turn and (more := list(names[turn.document].find(words := Words(doc)))):
                text = doc.original
                # An unsure or unwanted reading of a name gives way to the sure one.
                in_name = _marked(bytearray(len(text)), more)
                facts[:] = [
                    fact
                    for fact in facts
                    if self.policy.hides(fact) or not any(in_name[fact.start : fact.end])
                ]
                # E-mail addresses and the like are masked whole or not at all.
                addresses = [span for span in find_identifiers(text) if span.kind != "url"]
                closed = [*addresses, *self.terms.find_kept(words), *_placeholders(text)]
                taken = _marked(_marked(bytearray(len(text)), facts), closed)
                more = _claim(words, taken, more)
                facts[:] = _joined(words, facts + more)


def _batches(texts: Sequence[str]) -> Iterator[slice]:
    first = size = 0
    for stop, text in enumerate(texts, 1):
        size += len(text)
        if size >= _BATCH_CHARACTERS or stop == len(texts):
            yield slice(first, stop)
            first, size = stop, 0


def _placeholders(text: str) -> list[Span]:
    """Find the masks and template fields, but not tags such as "[F25]" that may hold a fact."""
    spans = (span for span in find_markup(text) if span.kind == "placeholder")
    return [span for span in spans if not _MAY_HOLD_A_FACT.match(text, span.start)]


def _marked(marks: bytearray, spans: Iterable[Fact | Span]) -> bytearray:
    """A copy of the marks, with these spans marked too."""
    marks = marks.copy()
    for span in spans:
        marks[span.start : span.end] = b"\1" * (span.end - span.start)
    return marks


def _claim(words: Words, taken: bytearray, facts: Iterable[Fact]) -> list[Fact]:
    """Give the free characters to the facts in their order, and mark them as taken."""
    claimed = []
    for fact in facts:
        is_free = not any(taken[fact.start : fact.end])
        for part in [fact] if is_free else _free_parts(words, taken, fact):
            taken[part.start : part.end] = b"\1" * (part.end - part.start)
            claimed.append(part)
    return claimed


def _free_parts(words: Words, taken: bytearray, fact: Fact) -> list[Fact]:
    """Return the parts of a fact that remain after another fact has taken some of its words."""
    parts = []
    indices = range(*words.word_range(fact.start, fact.end))
    for is_taken, run in groupby(indices, lambda i: any(taken[words.starts[i] : words.ends[i]])):
        free = [index for index in run if not is_function_word(words.keys[index])]
        if free and not is_taken:
            parts.append(_over(words, fact, words.starts[free[0]], words.ends[free[-1]]))
    return parts


def _joined(words: Words, facts: list[Fact]) -> list[Fact]:
    """Sort the facts, and join the pieces that two steps found of one name, sum or address."""
    joined: list[Fact] = []
    for fact in sorted(facts, key=lambda fact: fact.start):
        last = joined[-1] if joined else None
        if last and last.kind == fact.kind and fact.kind not in (*IDENTIFIER_KINDS, TERM):
            is_beside = words.text[last.end : fact.start] in ("", " ", "-")
            if is_beside and last.is_unsure == fact.is_unsure:
                surer = max(joined.pop(), fact, key=_sureness)
                fact = _over(words, surer, last.start, fact.end)
        joined.append(fact)
    return joined


def _sureness(fact: Fact) -> tuple[bool, bool, float]:
    return not fact.is_public, bool(fact.detail), fact.score


def _over(words: Words, fact: Fact, start: int, end: int) -> Fact:
    return replace(fact, start=start, end=end, text=words.text[start:end])
