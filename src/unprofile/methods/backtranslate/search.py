"""Find each sentence an acceptable round trip: later pivots only for those that need them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, Protocol

from unprofile.methods.backtranslate.shield import Shielded, shield
from unprofile.methods.checks.surface import LOOP
from unprofile.models.translation.families import ENGLISH
from unprofile.models.translation.routes import Route
from unprofile.models.translation.translator import Translation
from unprofile.text.language import is_clearly_foreign

PROTECTED_TEXT = "protected text"


class RoundTrip(NamedTuple):
    route: Route
    outward_beam: int
    homeward_beam: int
    #: How many of the translations back into English are considered.
    hypotheses: int


class Judge(Protocol):
    def is_translatable(self, source: str) -> bool:
        """Whether the source says enough for a translator to know what it means."""

    def finish(self, source: str, translation: str) -> str:
        """The translation as it would stand in the text."""

    def faults(self, sources: Sequence[str], candidates: Sequence[str]) -> list[str | None]:
        """Why each candidate is unacceptable, or None."""

    def is_final(self, source: str, candidate: str) -> bool:
        """Whether the candidate, if acceptable, is good enough to end the search."""


@dataclass
class SentenceSearch:
    """One sentence's progress."""

    source: str
    #: The best acceptable candidate so far.
    accepted: str | None = None
    done: bool = False
    #: Why the first candidate was rejected.
    fault: str = ""
    seen: set[str] = field(default_factory=set)

    def reject(self, fault: str) -> None:
        self.fault = self.fault or fault


def search(
    sources: Iterable[str], attempts: Sequence[RoundTrip], judge: Judge
) -> dict[str, SentenceSearch]:
    searches = {source: SentenceSearch(source) for source in sources}
    for item in searches.values():
        if is_clearly_foreign(item.source):
            item.reject("not English")
        elif not judge.is_translatable(item.source):
            item.reject("fragment")
    waiting = [item for item in searches.values() if not item.fault]
    for attempt in attempts:
        waiting = [item for item in waiting if not item.done]
        candidates = _round_trips(waiting, attempt)
        for rank in range(attempt.hypotheses):
            _consider(
                [
                    (item, judge.finish(item.source, texts[rank]))
                    for item, texts in candidates
                    if not item.done and rank < len(texts)
                ],
                judge,
            )
    return searches


def _consider(offers: list[tuple[SentenceSearch, str]], judge: Judge) -> None:
    offers = [
        (item, text)
        for item, text in offers
        if text not in item.seen and (item.accepted is None or judge.is_final(item.source, text))
    ]
    faults = judge.faults([item.source for item, _ in offers], [text for _, text in offers])
    for (item, text), fault in zip(offers, faults, strict=True):
        item.seen.add(text)
        if fault:
            item.reject(fault)
        else:
            item.accepted, item.done = text, judge.is_final(item.source, text)


def _round_trips(
    items: Sequence[SentenceSearch], attempt: RoundTrip
) -> list[tuple[SentenceSearch, list[str]]]:
    """Translate there and back. Keep the results that are whole and have their protected text."""
    route = attempt.route
    can_write = cache(route.outward.vocabulary.can_write)
    shields = [shield(item.source, can_write) for item in items]
    texts = [shielded.text for shielded in shields]
    there = route.outward.translate(texts, ENGLISH, route.pivot, attempt.outward_beam)

    going_on = []
    for item, shielded, (best, *_) in zip(items, shields, there, strict=True):
        if best.finished:
            going_on.append((item, shielded, best.text))
        else:
            # A broken translation is not translated back, since the result would be invented.
            item.reject(LOOP if best.tokens else "length")
    texts = [text for _, _, text in going_on]
    back = route.homeward.translate(
        texts, route.pivot, ENGLISH, attempt.homeward_beam, attempt.hypotheses
    )
    return [
        (item, _usable(item, shielded, hypotheses))
        for (item, shielded, _), hypotheses in zip(going_on, back, strict=True)
    ]


def _usable(
    item: SentenceSearch, shielded: Shielded, hypotheses: Sequence[Translation]
) -> list[str]:
    usable = []
    for hypothesis in hypotheses:
        if not hypothesis.finished:
            item.reject(LOOP)
        elif (text := shielded.restore(hypothesis.text)) is None:
            item.reject(PROTECTED_TEXT)
        else:
            usable.append(text)
    return usable
