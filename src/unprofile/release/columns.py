"""What becomes of each column in a release. One is published only for a reason that is given."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from unprofile.audit.attack.columns import attack_columns
from unprofile.audit.attack.trial import Trial
from unprofile.errors import InputError
from unprofile.facts.headings import Holds
from unprofile.release.measured import Cells
from unprofile.tables.classifier import classify, names_nobody
from unprofile.tables.contents import Contents
from unprofile.tables.names import has_letter
from unprofile.tables.source import Source
from unprofile.text.folding import fold, words_of

BANDED = (Holds.AGE, Holds.TOWN, Holds.REGION, Holds.POSTCODE, Holds.JOB)
#: These are published, and count towards a combination where a table has a banded column.
_COMBINED = (Holds.GENDER, Holds.FAMILY)
_SPECIAL = (Holds.HEALTH, Holds.IDENTITY, Holds.LEGAL)
# The likeliest first.
_AUTHOR_HEADINGS = (
    "author(?: id| name)?",
    "(?:participant|respondent|informant|interviewee)(?: id| code| no| number| name)?|pid",
    "(?:user|speaker|writer|sender|screen) ?(?:id|name)?|from",
    "(?:full |your |what is your )?name",
)
_NAME_PART = "(?:first|last|sur|fore|given|family|full|nick)? ?name"
_CODE = re.compile(r"(?=.*\d)[\w-]+")
#: A column is a proxy when it lifts an attacker this many points above chance.
_PROXY_EDGE = 5


class Treatment(StrEnum):
    REWRITE = "rewrite"
    MASK = "mask"
    PSEUDONYM = "pseudonym"
    BAND = "band"
    KEEP = "keep"
    DROP = "drop"


class Fate(NamedTuple):
    action: Treatment
    reason: str


ASKED_TO_KEEP = Fate(Treatment.KEEP, "as asked, and not checked")


@dataclass(frozen=True)
class Wishes:
    """The columns that the user named. They apply to every file that has them."""

    texts: Sequence[str] = ()
    attributes: Sequence[str] = ()
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()
    author: str | None = None
    task: str | None = None

    def __post_init__(self) -> None:
        check_roles(self.texts, self.attributes, self.task, self.author)
        texts, attributes, drop, keep = (
            set(map(fold, names)) for names in (self.texts, self.attributes, self.drop, self.keep)
        )
        if clash := texts & (drop | keep) | keep & (attributes | drop):
            raise InputError(f"The column {min(clash)!r} is given two roles.", "Choose one.")

    @property
    def names(self) -> list[str]:
        roles = filter(None, [self.task, self.author])
        return [*self.attributes, *self.texts, *roles, *self.drop, *self.keep]


def check_roles(
    texts: Sequence[str], attributes: Sequence[str], task: str | None, author: str | None
) -> None:
    roles = [fold(name) for name in (*texts, *attributes, *filter(None, [task, author]))]
    if twice := next((name for name in roles if roles.count(name) > 1), None):
        raise InputError(
            f"The column {twice!r} is given two roles.",
            "Name different columns for the text, each attribute, the task and the author.",
        )


def authors_of(sources: Sequence[Source], wishes: Wishes) -> list[str | None]:
    """Each table's column of authors. One may be known only by holding another table's authors."""
    found = [_author_by_heading(source, wishes) for source in sources]
    pairs = list(zip(sources, found, strict=True))
    cells = (
        s.cell(r, c)
        for s, c in pairs
        if c and len(pairs) > 1
        for r in s.scan()
        if r.row is not None
    )
    # Any column may hold the numbers 1, 2 and 3.
    known = {fold(cell) for cell in cells if has_letter(cell)}

    def holds_authors(source: Source, column: str) -> bool:
        values = source.contents[column].values
        return sum(fold(value) in known for value in values) > len(values) / 2

    return [
        column or next((c for c in classify(source) if holds_authors(source, c)), None)
        for source, column in pairs
    ]


def _author_by_heading(source: Source, wishes: Wishes) -> str | None:
    """The named column, or else one whose heading plainly says that it holds the authors."""
    if not source.is_document and (named := wishes.author and source.match(wishes.author)):
        return named
    taken = {
        source.match(name) for name in (*wishes.texts, *wishes.attributes, wishes.task) if name
    }
    holds = classify(source)
    kinds = (Holds.NAME, Holds.ACCOUNT, Holds.ROW_ID, Holds.SHORT, Holds.CLOSED)
    people = [c for c in holds if holds[c] in kinds]
    people = [c for c in people if not all(map(names_nobody, source.contents[c].values))]
    headings = {c: " ".join(words_of(source.questions.get(c, c))) for c in people if c not in taken}
    found = (
        c for cue in _AUTHOR_HEADINGS for c, said in headings.items() if re.fullmatch(cue, said)
    )
    return next(found, None)


def own_name_columns(source: Source, author: str | None) -> list[str]:
    """Those that name a row's author, and not, say, their doctor."""
    # Beside "Tenant ref", they are called "Tenant" or "Tenant's name".
    called = "".join(words_of(author or "participant")[:1])
    own = rf"(?:(?:what is )?your|participant|respondent|recipient|{called}(?: s)?)? ?{_NAME_PART}"
    return [
        column
        for column, holds in classify(source).items()
        for said in [" ".join(words_of(source.questions.get(column, column)))]
        if holds is Holds.NAME
        and (re.fullmatch(own, said) or (said == called and column != author))
    ]


def fates_of(source: Source, wishes: Wishes, author: str | None) -> dict[str, Fate]:
    if source.is_document:
        return {"text": Fate(Treatment.REWRITE, "running text")}
    holds = classify(source)
    fates = {column: _usual_fate(holds[column], source.contents[column]) for column in holds}
    fates |= dict.fromkeys(source.hidden_columns, Fate(Treatment.DROP, "hidden in the file"))
    for names, fate in (
        ([author], Fate(Treatment.PSEUDONYM, "the author")),
        ([wishes.task], Fate(Treatment.KEEP, "the task's label")),
        (wishes.texts, Fate(Treatment.REWRITE, "as asked")),
        (wishes.keep, ASKED_TO_KEEP),
        (wishes.drop, Fate(Treatment.DROP, "as asked")),
        (wishes.attributes, Fate(Treatment.DROP, "the attribute to hide")),
    ):
        for named in filter(None, (name and source.match(name) for name in names)):
            below = [c for c in holds if source.is_nested and c.startswith(f"{named}.")]
            fates |= dict.fromkeys([*(below or [named]), *source.twins(named)], fate)
    if any(fate.action is Treatment.BAND for fate in fates.values()):
        for column in holds:
            if holds[column] in _COMBINED and fates[column] == _usual_fate(
                holds[column], Contents()
            ):
                fates[column] = Fate(Treatment.BAND, holds[column].words)
    return fates


def _usual_fate(holds: Holds, contents: Contents) -> Fate:
    if holds is Holds.TEXT:
        return Fate(Treatment.REWRITE, holds.words)
    if holds in (Holds.ROW_ID, Holds.ACCOUNT):
        return Fate(Treatment.PSEUDONYM, holds.words)
    if holds in BANDED:
        return Fate(Treatment.BAND, holds.words)
    if holds in _SPECIAL:
        return Fate(Treatment.DROP, f"{holds.words}, a special category")
    if holds in _COMBINED:
        return Fate(Treatment.KEEP, f"{holds.words}, with no age, place or job beside them")
    if holds.fact or holds is Holds.TIME:
        return Fate(Treatment.DROP, f"{holds.words}, which can single someone out")
    values = contents.values
    is_unique = len(values) > max(10, values.total() / 2)
    if holds is Holds.NUMBER:
        # Counts vary in length, and serial numbers don't.
        is_serial = all(map(str.isdecimal, values)) and len(lengths := set(map(len, values))) == 1
        if is_unique and is_serial and min(lengths) > 5:
            return Fate(Treatment.PSEUDONYM, "serial numbers")
        return Fate(Treatment.KEEP, "numbers, under a heading that asks for nothing personal")
    if is_unique and all(map(_CODE.fullmatch, values)):
        return Fate(Treatment.PSEUDONYM, "codes that differ from row to row")
    if is_unique:
        return Fate(Treatment.DROP, "short answers that are nearly unique, as nicknames are")
    if holds is Holds.SHORT:
        return Fate(Treatment.MASK, holds.words)
    if holds is Holds.NOTHING:
        return Fate(Treatment.KEEP, "empty")
    return Fate(Treatment.KEEP, f"{holds.words}, in which the finder saw no fact")


def proxies(
    trials: Sequence[Trial], columns: Mapping[str, Cells], labels: Mapping[str, Cells], most: float
) -> Iterator[tuple[str, str]]:
    """The columns that give an attribute away, and how. None may score over `most`."""
    for trial in trials:
        for found in attack_columns(trial, len(trials)):
            score = found.balanced_accuracy
            is_strong = score > min(most, 100 / len(trial.classes) + _PROXY_EDGE)
            if found.kind == "column" and found.leaks and is_strong:
                yield found.name, f"gives away {trial.name} at {score:.0f}%"
    # A table may be too small for an attack to be sure, and yet plain to any reader.
    for name, cells in labels.items():
        for column, values in columns.items():
            if _determines(values, cells):
                yield column, f"gives away {name} in every row"


def _determines(values: Cells, labels: Cells) -> bool:
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for value, label in zip(values, labels, strict=True):
        if value and label:
            seen[value][fold(label)] += 1
    rows, classes = sum(c.total() for c in seen.values()), set().union(*seen.values())
    return len(classes) > 1 and rows >= max(8, 3 * len(seen)) and {*map(len, seen.values())} == {1}
