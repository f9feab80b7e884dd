"""Other wordings of one sentence in the editor."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from unprofile.hiding.hider import hide_chosen
from unprofile.methods.neutral.alternatives import alternatives
from unprofile.options import DEFAULT_METHOD, STRENGTHS, Options
from unprofile.registry import BASIC_METHOD, reads
from unprofile.result import Status
from unprofile.text.edits import apply_edits
from unprofile.web.engine import Engine
from unprofile.web.offer import Offer

_DRAWS_WITH_A_PROFILE = 3
_ALTERNATIVES = 5


@dataclass(frozen=True)
class Passage:
    """Only the whole text shows that "he" is the husband, so a sentence comes with the rest."""

    before: str
    sentence: str
    after: str

    def rewritten(self, engine: Engine, options: Options) -> str:
        """The sentence alone, without the space around it."""
        whole = self.before + self.sentence + self.after
        start, end = len(self.before), len(self.before + self.sentence)
        (result,) = engine.rewriter(options).rewrite([whole])
        # An edit that reaches into a neighbour is made too, as it may be the one that hides a fact.
        edits = [
            edit
            for edit in result.edits
            if (edit.start < end and start < edit.end) or start <= edit.start == edit.end <= end
        ]
        if edits:
            start, end = min(start, edits[0].start), max(end, edits[-1].end)
        return apply_edits(whole[:end], edits)[start:].strip()

    def spaced(self, wording: str) -> str:
        return self.sentence.replace(self.sentence.strip(), wording, 1)


@dataclass(frozen=True)
class Wording:
    text: str
    method: str
    #: What sets it apart from the method's other wordings.
    note: str | None = None
    pivot: str | None = None


def quick_wordings(
    engine: Engine, offer: Offer, options: Options, passage: Passage
) -> list[Wording]:
    graded = [name for name in offer.methods if reads([name], "strength")]
    usual = replace(options, method=graded[0] if graded else BASIC_METHOD)
    present = passage.rewritten(engine, usual)

    def candidates() -> Iterator[Wording]:
        (method,) = usual.method
        yield Wording(present, method, options.strength if graded else None)
        facts = [f for f in engine.rewriter(usual).facts_in([present])[0] if not f.is_unsure]
        if vaguer := hide_chosen(present, facts, "general").text:
            yield Wording(vaguer, method, "with vaguer facts")
        if DEFAULT_METHOD in offer.methods:
            for text in alternatives(present, _ALTERNATIVES):
                yield Wording(text, DEFAULT_METHOD, "another choice")
        for name in graded:
            for strength in STRENGTHS * (_DRAWS_WITH_A_PROFILE if options.profile else 1):
                variant = replace(options, method=name, strength=strength)
                yield Wording(passage.rewritten(engine, variant), name, strength)

    distinct: dict[str, Wording] = {}
    for wording in candidates():
        distinct.setdefault(wording.text, replace(wording, text=passage.spaced(wording.text)))
    return [wording for wording in distinct.values() if wording.text != passage.sentence]


def slow_wordings(engine: Engine, options: Options, passage: Passage) -> list[Wording]:
    """A slow method is given the one sentence, as `plain` words it among the others."""
    start = passage.rewritten(engine, replace(options, method=BASIC_METHOD))
    (result,) = engine.rewriter(options).rewrite([start])
    if result.status is not Status.REWRITTEN:
        return []
    (method,) = options.method
    pivot = ",".join(options.pivot) if reads([method], "pivot") else None
    return [Wording(passage.spaced(result.text), method, pivot=pivot)]
