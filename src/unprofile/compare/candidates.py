"""The settings to compare: methods, each at its pivots and strengths."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from unprofile.options import DEFAULT_METHOD, STRENGTHS, Names, Options, split_methods, split_names
from unprofile.registry import (
    BASIC_METHOD,
    LABEL_READING_EXAMPLE,
    METHODS,
    find_method,
    first_to_read,
    reads,
    require_extras,
)
from unprofile.user_code import installed_methods, short_name

ALL = "all"


@dataclass(frozen=True)
class Candidate:
    #: A chain of methods, usually of one.
    methods: tuple[str, ...]
    strength: str | None = None
    pivot: str | None = None
    uses_profile: bool = False
    reads_labels: bool = False
    #: A name to show in place of its methods' names. A ready-made output needs one.
    title: str | None = None

    @property
    def is_from_paper(self) -> bool:
        """Whether it holds a paper's baseline, which checks nothing of the meaning."""
        return any(find_method(name).is_baseline for name in self.methods)

    @property
    def can_read_labels(self) -> bool:
        return any(find_method(name).reads_labels for name in self.methods)

    @property
    def name(self) -> str:
        unfitted = reads(self.methods, "profile") and not self.uses_profile
        marks = [
            self.pivot,
            "no profile" if unfitted else self.strength,
            "reads label" if self.reads_labels else None,
        ]
        described = ", ".join(mark for mark in marks if mark)
        return (self.title or ",".join(map(short_name, self.methods))) + (
            f" ({described})" if described else ""
        )

    def options(self, shared: Options) -> Options:
        return replace(
            shared,
            method=self.methods,
            strength=self.strength or shared.strength,
            pivot=self.pivot or (),
            translator=shared.translator if reads(self.methods, "translator") else None,
        )


def chains_of(method: Any) -> list[tuple[str, ...]]:
    items = [method] if isinstance(method, str) or callable(method) else method
    return [chain for item in items if (chain := split_methods(item))]


def left_out_of_all(shared: Options) -> dict[str, str]:
    """The methods that `all` does not run, each with the reason."""
    reasons = {}
    for name, entry in METHODS.items():
        if entry.is_trained:
            reasons[name] = "each takes minutes to train, so name those that you want"
        elif entry.needs_option and not getattr(shared, entry.needs_option):
            reasons[name] = "no model is named"
    return reasons


def told_apart(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Number those that share a name, as two lambdas do."""
    seen: Counter[str] = Counter()
    distinct = []
    for candidate in candidates:
        seen[name := candidate.name] += 1
        title = f"{name.partition(' (')[0]} #{seen[name]}"
        distinct.append(replace(candidate, title=title) if seen[name] > 1 else candidate)
    return distinct


def plan_candidates(
    method: Any,
    pivot: Names,
    strength: Names,
    *,
    translates: bool,
    label_reading: bool,
    shared: Options | None = None,
) -> list[Candidate]:
    """List what to compare: each chain in `method`, once for each pivot and strength."""
    chains, shared = chains_of(method), shared or Options()
    pivots, strengths = split_names(pivot), split_names(strength)
    candidates = []
    require_extras(name for chain in chains if chain != (ALL,) for name in chain)
    if not chains or (ALL,) in chains:
        candidates = [Candidate((BASIC_METHOD,)), Candidate((DEFAULT_METHOD,))]
        strengths = strengths or STRENGTHS
        runnable = [n for n in (*METHODS, *installed_methods()) if n not in left_out_of_all(shared)]
        names = runnable if chains else [DEFAULT_METHOD]
        chains = [(name,) for name in names] + [chain for chain in chains if chain != (ALL,)]
    # An option is never ignored: it brings in the method that it is for.
    given = {"pivot": pivots or translates, "strength": strengths, "llm": shared.llm}
    for option, wanted in given.items():
        if wanted and not any(reads(chain, option) for chain in chains):
            chains.append((first_to_read(option),))
            require_extras(chains[-1])
    if label_reading and not any(Candidate(chain).can_read_labels for chain in chains):
        chains.append((LABEL_READING_EXAMPLE,))

    for chain in chains:
        for name in chain:
            find_method(name)
        levels = (strengths or [Options.strength]) if reads(chain, "strength") else [None]
        languages = pivots if pivots and reads(chain, "pivot") else [None]
        for level, language in product(levels, languages):
            candidate = Candidate(chain, level, language, reads(chain, "profile"))
            candidate.options(Options())  # Refuses an unknown strength before any work.
            candidates.append(candidate)
            if label_reading and candidate.can_read_labels:
                candidates.append(replace(candidate, reads_labels=True))
    return list(dict.fromkeys(candidates))
