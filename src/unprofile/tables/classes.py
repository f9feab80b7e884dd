"""Turn a column of an attribute, as people fill one in, into classes."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

#: A column with more different numbers than this is a quantity, not a set of codes.
MAX_CODES = 10
_MISSING = re.compile(
    r"[-–—_?.*/ ]+|#?n[/.\\ ]?a|<na>|\\n|nan|nat|null|unk|unknown|missing|blank|empty|skipped"
    r"|undefined|unspecified|undisclosed|unanswered|refused?|declined?|withheld|-9+"
    r"|(not|no) (answer|response|data|applicable|available|answered|disclosed|given|known"
    r"|provided|recorded|reported|specified|stated|sure)"
    r"|(i )?(do not|don'?t) know"
    r"|(i )?((would |'d )?(prefer|rather|choose) not|(do not|don'?t) (wish|want)|declined?"
    r"|refused?)( to)?( (say|answer|disclose|respond|state|specify|share))?|pnts|pna"
)
_SYNONYMS = (
    ("female", "woman", "women", "females", "fem", "girl", "ciswoman", "cisfemale"),
    ("male", "man", "men", "males", "masc", "boy", "cisman", "cismale"),
    ("nonbinary", "nb", "enby"),
    ("yes", "true"),
    ("no", "false"),
)
_NUMBER = re.compile(r"[$£€]? ?(-?\d+(?:\.\d+)?)(?: ?(?:y|yo|yrs?|years?(?: old)?|%))?")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_SEPARATOR = re.compile(r"(?<=[^\W\d])[-_ ]+(?=[^\W\d])|(?<=\d) (?=[-+])|(?<=-) (?=\d)")
# "None" is an answer to "which religion?", but there it is common.
_LARGEST_MISSING_NONE = 0.15
_LARGEST_TYPO = 0.05
_SHOWN = 6


@dataclass(frozen=True)
class Classes:
    #: Each cell's class. Cells that count as unlabelled are left out.
    of: dict[str, str]
    #: What was merged, banded or taken for missing.
    notes: list[str]

    def labels(self, cells: Iterable[str | None]) -> list[str | None]:
        return [self.of.get(cell or "") for cell in cells]


def find_classes(name: str, cells: Iterable[str | None]) -> Classes:
    """`cells` come from `Table.labels`. Give those of all tables that must agree on the classes."""
    sizes = Counter(cell for cell in cells if cell)
    missing = [cell for cell in sizes if _is_missing(cell, sizes)]
    notes = []
    if missing:
        rows = sum(sizes.pop(cell) for cell in missing)
        marks = _listed([*map(repr, missing)])
        notes.append(f"In {name!r}, {rows:,} rows count as unlabelled: {marks}.")
    if bands := _bands(sizes):
        low, high = dict.fromkeys(bands.values())
        rest = sizes.total() - sum(sizes[cell] for cell in bands)
        notes.append(
            f"{name!r} holds numbers, which are put in two bands: {low} and {high}. For other "
            "bands, add a column of your own."
            + (f" {rest:,} rows with no number count as unlabelled." if rest else "")
        )
        return Classes(bands, notes)
    spelled = _spellings(sizes)
    if merged := [f"{cell!r} as {to!r}" for cell, to in spelled.items() if cell != to]:
        notes.append(f"In {name!r}, spellings are merged: {_listed(merged)}.")
    return Classes(spelled, notes)


def _is_missing(cell: str, sizes: Counter[str]) -> bool:
    if cell in ("none", "nil"):
        return len(sizes) > 2 and sizes[cell] < _LARGEST_MISSING_NONE * sizes.total()
    return bool(_MISSING.fullmatch(cell.replace("’", "'").replace("_", " ").strip("()[]") or "-"))


def _bands(sizes: Counter[str]) -> dict[str, str]:
    """Two bands, cut as near to the median as ties allow. Empty unless the cells are a quantity."""
    matches = {cell: _NUMBER.fullmatch(_THOUSANDS.sub("", cell)) for cell in sizes}
    numbers = {cell: float(match[1]) for cell, match in matches.items() if match}
    counts: Counter[float] = Counter()
    for cell, number in numbers.items():
        counts[number] += sizes[cell]
    if len(counts) <= MAX_CODES or counts.total() < 0.8 * sizes.total():
        return {}
    below, distances = 0, {}
    for number in sorted(counts):
        distances[number] = abs(below - counts.total() / 2) if below else float("inf")
        below += counts[number]
    cut = min(distances, key=distances.__getitem__)
    # The names give the cut alone, since the extremes could single someone out.
    low, high = f"under {cut:.10g}", f"{cut:.10g} and over"
    return {
        cell: low if numbers[cell] < cut else high
        for cell in sorted(numbers, key=numbers.__getitem__)
    }


def _spellings(sizes: Counter[str]) -> dict[str, str]:
    """Each cell's class, named by its commonest spelling that is more than an initial."""
    keys = {cell: _SEPARATOR.sub("", cell.replace("–", "-")) for cell in sizes}
    usual = {word: words[0] for words in _SYNONYMS for word in words}
    keys = {cell: usual.get(key, key) for cell, key in keys.items()}
    totals: Counter[str] = Counter()
    for cell, key in keys.items():
        totals[key] += sizes[cell]
    meant = _typos(totals)
    meant |= _initials(
        set(totals) - set(meant), {cell[0]: keys[cell] for cell in sizes if cell[1:]}
    )
    names: dict[str, str] = {}
    for cell in sorted(sizes, key=lambda cell: (keys[cell] in meant, -sizes[cell], cell)):
        names.setdefault(meant.get(keys[cell], keys[cell]), cell)
    return {cell: names[meant.get(key, key)] for cell, key in keys.items()}


def _initials(keys: set[str], by_first_letter: dict[str, str]) -> dict[str, str]:
    """Single letters are initials only if each can be: "a" among "b" and "absent" is a grade."""
    found = {}
    for letter in (key for key in keys if len(key) == 1 and key.isalpha()):
        words = [key for key in keys if len(key) > 1 and key[0] == letter]
        if len(words) == 1 and (len(words[0]) > 2 or words[0] == "no"):
            found[letter] = words[0]
        elif not words and by_first_letter.get(letter) in keys:  # "w" beside "woman".
            found[letter] = by_first_letter[letter]
        elif not {"female", "male"} & keys:
            return {}
    return found


def _typos(totals: Counter[str]) -> dict[str, str]:
    """Rare words that are a slip of the finger away from a common one."""
    common = [key for key, _ in totals.most_common(MAX_CODES) if key.isalpha() and len(key) > 3]
    found: dict[str, str] = {}
    for key, size in totals.items():
        for word in common:
            is_rare = size <= _LARGEST_TYPO * totals[word] and key.isalpha() and key[0] == word[0]
            if is_rare and (
                sorted(key) == sorted(word)
                or (
                    abs(len(key) - len(word)) <= 1
                    and SequenceMatcher(None, key, word).ratio() > 0.82
                )
            ):
                found.setdefault(key, word)
    return found


def _listed(items: list[str]) -> str:
    more = f" and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else ""
    return ", ".join(items[:_SHOWN]) + more
