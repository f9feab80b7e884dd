"""The settings to compare: methods, each at its pivots and strengths."""

from dataclasses import dataclass, replace
from itertools import product

from unprofile.options import STRENGTHS, Names, Options, split_names
from unprofile.registry import METHODS, TRAINED, find_method, reads

ALL = "all"


@dataclass(frozen=True)
class Candidate:
    #: A chain of methods, usually of one.
    methods: tuple[str, ...]
    strength: str | None = None
    pivot: str | None = None
    uses_profile: bool = False
    reads_labels: bool = False

    @property
    def is_from_paper(self) -> bool:
        """Whether it holds a paper's baseline, which checks nothing of the meaning."""
        return any(find_method(name).is_baseline for name in self.methods)

    @property
    def can_read_labels(self) -> bool:
        return any(find_method(name).reads_labels for name in self.methods)

    @property
    def name(self) -> str:
        unfitted = "neutral" in self.methods and not self.uses_profile
        marks = [
            self.pivot,
            "no profile" if unfitted else self.strength,
            "reads label" if self.reads_labels else None,
        ]
        described = ", ".join(mark for mark in marks if mark)
        return ",".join(self.methods) + (f" ({described})" if described else "")

    def options(self, shared: Options) -> Options:
        return replace(
            shared,
            method=self.methods,
            strength=self.strength or shared.strength,
            pivot=self.pivot or (),
            translator=shared.translator if "backtranslate" in self.methods else None,
        )


def plan_candidates(
    method: Names, pivot: Names, strength: Names, *, translates: bool, label_reading: bool
) -> list[Candidate]:
    """Each item of `method` is a chain, as in `rewrite`. Pivots and strengths are tried singly."""
    chains = [chain for item in _items(method) if (chain := split_names(item))]
    pivots, strengths = split_names(pivot), split_names(strength)
    candidates = []
    if not chains or (ALL,) in chains:
        candidates = [Candidate(("plain",)), Candidate(("neutral",))]
        strengths = strengths or STRENGTHS
        everything = [
            (name,) for name in (METHODS if chains else ["neutral"]) if name not in TRAINED
        ]
        chains = everything + [chain for chain in chains if chain != (ALL,)]
    # An option is never ignored: it brings in the method that it is for.
    for wanted, name in ((pivots or translates, "backtranslate"), (strengths, "neutral")):
        if wanted and not any(name in chain for chain in chains):
            chains.append((name,))
    if label_reading and not any(Candidate(chain).can_read_labels for chain in chains):
        chains.append(("sim60",))

    for chain in chains:
        for name in chain:
            find_method(name)
        levels = (strengths or [Options.strength]) if "neutral" in chain else [None]
        languages = pivots if pivots and "backtranslate" in chain else [None]
        for level, language in product(levels, languages):
            candidate = Candidate(chain, level, language, reads(chain, "profile"))
            candidate.options(Options())  # Refuses an unknown strength before any work.
            candidates.append(candidate)
            if label_reading and candidate.can_read_labels:
                candidates.append(replace(candidate, reads_labels=True))
    return list(dict.fromkeys(candidates))


def _items(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
