"""The fields of an audit's result, as docs/audit.md describes them. Scores run from 0 to 100."""

from typing import Literal

from pydantic import BaseModel, Field

#: Raised when a field of the JSON is removed or changes its meaning, not when one is added.
FORMAT = 1
CONDITIONS = ("original", "frozen", "retrained")

#: Worst first.
Verdict = Literal["increased", "unchanged", "inconclusive", "reduced", "no_signal"]
Interval = list[float]


class Score(BaseModel):
    balanced_accuracy: float
    interval: Interval
    accuracy: float
    accuracy_interval: Interval
    f1: float
    f1_interval: Interval
    auc: float
    auc_interval: Interval
    recall: dict[str, float]
    recall_interval: dict[str, Interval]
    signature: str


class AttackScore(Score):
    attacker: str
    condition: str
    pooled: bool
    #: Where withholding was replayed: whether it learned from "all" rows or from the "kept" ones.
    outside: str | None = None
    edge_removed: float | None = None
    edge_removed_interval: Interval | None = None


class ColumnScore(Score):
    name: str
    kind: str
    leaks: bool


class PairScore(Score):
    """The two classes that are told apart best, where there are more. Chance is 50."""

    classes: list[str]
    leaks: bool


class Change(BaseModel):
    """The strongest attacker's edge after, less the strongest's before."""

    points: float
    interval: Interval


class LeakingWord(BaseModel, populate_by_name=True):
    word: str
    label: str = Field(serialization_alias="class", validation_alias="class")
    share: float
    others: float


class Labelled(BaseModel):
    name: str
    classes: dict[str, int]
    rows: int
    skipped: dict[str, int]


class Task(Labelled):
    original: Score
    frozen: Score
    retrained: Score | None


class Attribute(Labelled):
    verdict: Verdict
    chance: float
    authors: int | None
    cross_validated: bool
    original: AttackScore
    frozen: AttackScore
    retrained: AttackScore
    pooled: dict[str, AttackScore] | None
    strongest_before: AttackScore
    strongest: AttackScore
    leaked_before: bool
    still_leaks: bool
    change: Change
    upper_bound: float
    attackers: list[AttackScore]
    headline: str = ""
    released: bool
    columns: list[ColumnScore]
    leaking_words: list[LeakingWord] | None
    riskiest_rows: list[int]
    pair: PairScore | None = None
    #: The rows of each class that is too small to measure.
    too_small: dict[str, int] = {}
    #: The rows of each class that the rewritten table still has.
    kept: dict[str, int] = {}


class Metric(BaseModel):
    """A measured one has `original` and `signature`; any other has `reason` and `fix`."""

    value: float | None
    status: Literal["measured", "not measured"]
    interval: Interval | None = None
    original: float | None = None
    original_interval: Interval | None = None
    retrained: float | None = None
    rows: int | None = None
    count: int | None = None
    signature: str | None = None
    note: str | None = None
    reason: str | None = None
    fix: str | None = None


class Remaining(BaseModel):
    #: For each kind, its count in the "original" and in the "rewritten" texts.
    kinds: dict[str, dict[str, int]]
    rows: list[int]
    #: Where no original was read, as in a release: how many rewritten texts were, drawn at random.
    read: int | None = None


class Linkage(BaseModel):
    """The share of authors whose texts are matched to their other texts."""

    authors: int
    chance: float
    original: float
    rewritten: float
    interval: Interval
    leaks: bool

    @property
    def is_evidence(self) -> bool:
        """An attack that works on neither the originals nor the rewrite says nothing of either."""
        return self.leaks or self.original > self.interval[1]


class Withheld(BaseModel):
    unit: str
    rows: int
    #: The share of rows, or of words where sentences were withheld.
    share: float
    #: Whether it followed the labels, so that the rest is no fair sample.
    by_label: bool
    #: Those of `rows` that a release left out for other reasons, and that `share` doesn't count.
    earlier: int = 0


class File(BaseModel):
    name: str
    column: str
    sha256: str | None


class Provenance(BaseModel):
    """What ties a report to a release."""

    original: File
    rewritten: File
    date: str
    method: str | None
    settings: dict[str, str]


class Results(BaseModel):
    format: int
    version: str
    verdict: Verdict
    headline: str
    warnings: list[str]
    upper_bound: float | None
    rows: int
    attribute: Attribute | None
    attributes: list[Attribute]
    task: Task | None
    cost: dict[str, Metric]
    most_damaged_rows: list[int]
    remaining: dict[str, Remaining]
    notes: list[str]
    provenance: Provenance | None = None
    withheld: Withheld | None = None
    linkage: Linkage | None = None
    title: str = ""
    next_steps: list[str] = []
