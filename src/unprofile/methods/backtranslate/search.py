"""Find each sentence an acceptable round trip: the cheapest first, others only on failure."""

from collections.abc import Callable, Iterable, Sequence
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


class Attempt(NamedTuple):
    route: Route
    outward_beam: int
    homeward_beam: int
    #: How many of the way back's hypotheses to consider.
    hypotheses: int


class Judge(Protocol):
    def finish(self, source: str, translation: str) -> str:
        """The translation as it would stand in the text."""

    def faults(self, sources: Sequence[str], candidates: Sequence[str]) -> list[str | None]:
        """Why each candidate is unacceptable, or None."""


@dataclass
class Search:
    """One sentence's progress."""

    source: str
    accepted: str | None = None
    #: Why the first candidate was rejected.
    fault: str = ""
    seen: set[str] = field(default_factory=set)
    #: Its translations into the pivots, by pivot and beam.
    outward: dict[tuple[str, int], Translation] = field(default_factory=dict)

    def reject(self, fault: str) -> None:
        self.fault = self.fault or fault


def search(sources: Iterable[str], attempts: Sequence[Attempt], judge: Judge) -> dict[str, Search]:
    searches = {source: Search(source) for source in sources}
    for item in searches.values():
        if is_clearly_foreign(item.source):
            item.reject("not English")
    waiting = [item for item in searches.values() if not item.fault]
    for attempt in attempts:
        waiting = [item for item in waiting if item.accepted is None]
        candidates = _round_trips(waiting, attempt)
        for rank in range(attempt.hypotheses):
            _consider(
                [
                    (item, judge.finish(item.source, texts[rank]))
                    for item, texts in candidates
                    if item.accepted is None and rank < len(texts)
                ],
                judge,
            )
    return searches


def _consider(offers: list[tuple[Search, str]], judge: Judge) -> None:
    offers = [(item, text) for item, text in offers if text not in item.seen]
    faults = judge.faults([item.source for item, _ in offers], [text for _, text in offers])
    for (item, text), fault in zip(offers, faults, strict=True):
        item.seen.add(text)
        if fault:
            item.reject(fault)
        else:
            item.accepted = text


def _round_trips(items: Sequence[Search], attempt: Attempt) -> list[tuple[Search, list[str]]]:
    """Each sentence's hypotheses that are whole and have their protected text back."""
    route, key = attempt.route, (attempt.route.pivot, attempt.outward_beam)
    can_write: Callable[[str], bool] = cache(route.outward.vocabulary.can_write)
    shields = {item.source: shield(item.source, can_write) for item in items}

    new = [item for item in items if key not in item.outward]
    texts = [shields[item.source].text for item in new]
    there = route.outward.translate(texts, ENGLISH, route.pivot, attempt.outward_beam)
    for item, hypotheses in zip(new, there, strict=True):
        item.outward[key] = hypotheses[0]
        if not hypotheses[0].finished:
            item.reject(LOOP if hypotheses[0].tokens else "length")

    # A pivot that looped would only come back as an invention, at twice the cost.
    going_on = [item for item in items if item.outward[key].finished]
    texts = [item.outward[key].text for item in going_on]
    back = route.homeward.translate(
        texts, route.pivot, ENGLISH, attempt.homeward_beam, attempt.hypotheses
    )
    return [
        (item, _usable(item, shields[item.source], hypotheses))
        for item, hypotheses in zip(going_on, back, strict=True)
    ]


def _usable(item: Search, shielded: Shielded, hypotheses: Sequence[Translation]) -> list[str]:
    usable = []
    for hypothesis in hypotheses:
        if not hypothesis.finished:
            item.reject(LOOP)
        elif (text := shielded.restore(hypothesis.text)) is None:
            item.reject(PROTECTED_TEXT)
        else:
            usable.append(text)
    return usable
