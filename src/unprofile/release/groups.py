"""Band and suppress ages, places and jobs until each combination is shared by enough people."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from unprofile.facts.headings import Holds
from unprofile.facts.lists import gazetteer, key_of, lexicon
from unprofile.facts.words import Words
from unprofile.text.folding import fold_label

#: An empty cell counts as this many bits against a choice, so that bands win over many gaps.
_GAP_COST = 3.0
_OLDEST = 80
_YEARS = re.compile(r"(\d{1,4})(?:\.\d+)?(?: ?y(?:ea)?rs?(?: old)?)?")
_RANGE = re.compile(r"(\d\d) ?(?:-|–|to) ?(\d\d)")

Combination = tuple[str, ...]
People = dict[Combination, set[Hashable]]


def _band(width: int, cell: str) -> str:
    if not (found := _YEARS.fullmatch(cell.lower()) or _RANGE.fullmatch(cell)):
        return ""
    lows = {int(years) // width * width for years in found.groups()}
    if len(lows) > 1:
        return ""
    # A number of four digits is a year of birth.
    if _OLDEST <= (low := min(lows)) < 1000:
        return f"{_OLDEST} and over"
    return f"{low} to {low + width - 1}" if low else f"under {width}"


def _sort_of_place(cell: str) -> str:
    sort = gazetteer().headings.get(key_of(cell.partition(",")[0]), "")
    return sort.partition("country in ")[2] or (f"a {sort}" if sort in ("town", "city") else "")


def _field_of_work(cell: str) -> str:
    fields = [entry.heading for entry in lexicon("jobs").find(Words.of(cell))]
    return next((field for field in fields if field not in ("work", "field", "pastime")), "")


def _start_of(pattern: str, cell: str) -> str:
    return found[0] if (found := re.match(pattern, cell.upper())) else ""


_PLACES = {"the sort of place, or the continent": _sort_of_place}
#: The coarser forms of each kind of column, with their words for a report.
_LADDERS: dict[Holds, Mapping[str, Callable[[str], str]]] = {
    Holds.AGE: {f"bands of {width} years": partial(_band, width) for width in (5, 10, 20, 40)},
    Holds.TOWN: _PLACES,
    Holds.REGION: _PLACES,
    Holds.JOB: {"the field of work": _field_of_work},
    Holds.POSTCODE: {
        "the district": partial(_start_of, r"[A-Z]{1,2}\d[A-Z\d]?(?= ?\d[A-Z]{2}$| |$)|\d{3}"),
        "the area": partial(_start_of, r"[A-Z]{1,2}|\d"),
    },
}
_AS_GIVEN, _REMOVED = "as given", "removed"


@dataclass(frozen=True)
class Banding:
    #: For each column, the new cell of each row. A suppressed one is empty.
    cells: dict[str, list[str]]
    #: What became of each column, in words.
    costs: dict[str, str]

    @property
    def removed(self) -> list[str]:
        return [column for column, cost in self.costs.items() if cost == _REMOVED]


def band(
    columns: Mapping[str, Sequence[str]],
    holds: Mapping[str, Holds],
    people: Sequence[Hashable],
    least: int,
) -> Banding:
    """`people` says whose each row is, since one person's many rows hide nobody."""
    ladders = [_ladder(cells, holds[column]) for column, cells in columns.items()]
    rows = list(zip(*columns.values(), strict=True))
    given: People = defaultdict(set)
    for row, person in zip(rows, people, strict=False):
        given[row].add(person)

    def outcome(forms: list[str]) -> dict[Combination, Combination]:
        steps = [ladder[form] for ladder, form in zip(ladders, forms, strict=True)]
        coarse = {row: tuple(map(dict.__getitem__, steps, row)) for row in given}
        return _suppressed(coarse, given, least)

    # One column at a time takes its best form, until none gains by a change.
    forms = [_REMOVED] * len(ladders)
    best = _detail(outcome(forms), given)
    while ladders:
        tried = (
            [*forms[:place], form, *forms[place + 1 :]]
            for place, ladder in enumerate(ladders)
            for form in ladder
        )
        detail, choice = max(((_detail(outcome(f), given), f) for f in tried), key=lambda t: t[0])
        if detail <= best + 1e-9:
            break
        best, forms = detail, choice
    final, banding = outcome(forms), Banding({}, {})
    for place, (column, old) in enumerate(columns.items()):
        banding.cells[column] = new = [final[row][place] for row in rows]
        gaps = sum(bool(was.strip()) and not now for was, now in zip(old, new, strict=True))
        emptied = f", with {gaps:,} of {len(rows):,} cells emptied" if gaps else ""
        banding.costs[column] = forms[place] + emptied if any(new) else _REMOVED
    return banding


def _ladder(cells: Sequence[str], holds: Holds) -> dict[str, dict[str, str]]:
    """Each form of the column, as what it makes of every value."""
    counts, usual = Counter(cells), dict[str | None, str]({None: ""})
    for cell, _ in counts.most_common():
        usual.setdefault(fold_label(cell), cell.strip())
    # Two spellings of one answer would tell its givers apart.
    ladder = {_AS_GIVEN: {cell: usual[fold_label(cell)] for cell in counts}}
    for form, coarsen in _LADDERS.get(holds, {}).items():
        ladder[form] = {cell: coarsen(cell.strip()) for cell in counts}
    return ladder | {_REMOVED: dict.fromkeys(counts, "")}


def _suppressed(
    now: dict[Combination, Combination], given: People, least: int
) -> dict[Combination, Combination]:
    """Empty cells of the rare combinations, in the column with the most values first."""

    def groups() -> People:
        found: People = defaultdict(set)
        for row, new in now.items():
            found[new] |= given[row]
        return found

    variety = [len(set(cells)) for cells in zip(*now.values(), strict=True)]
    for place in sorted(range(len(variety)), key=lambda place: -variety[place]):
        found = groups()
        now = {
            row: (*new[:place], "", *new[place + 1 :]) if len(found[new]) < least else new
            for row, new in now.items()
        }
    # A row that has lost its rarest cells may still be rare, and so may having lost them all.
    blank = ("",) * len(variety)
    while True:
        found = groups()
        rare = [new for new, people in found.items() if len(people) < least]
        if not rare or list(found) == [blank]:
            return now
        lost = {row for row, new in now.items() if len(found[new]) < least}
        if rare == [blank]:
            # Company for them comes from a group that can spare it, or else is the smallest group.
            others = [row for row in now if row not in lost]
            spare = [row for row in others if len(found[now[row]]) - len(given[row]) >= least]
            smallest = now[min(others, key=lambda row: len(found[now[row]]))]
            lost = (
                {min(spare, key=lambda row: len(given[row]))}
                if spare
                else {r for r in others if now[r] == smallest}
            )
        now = now | dict.fromkeys(lost, blank)


def _detail(now: Mapping[Combination, Combination], given: People) -> float:
    """The bits that the columns still carry, less a cost for each gap."""
    weights, detail = [len(given[row]) for row in now], 0.0
    for cells in zip(*now.values(), strict=True):
        counts: Counter[str] = Counter()
        for cell, weight in zip(cells, weights, strict=True):
            counts[cell] += weight
        detail -= _GAP_COST * counts.pop("", 0)
        filled = counts.total()
        detail += sum(count * math.log2(filled / count) for count in counts.values())
    return detail
