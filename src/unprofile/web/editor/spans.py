"""Follow stretches of a text through its edits."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from unprofile.text.edits import Edit


class Stretch(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class TextRange(NamedTuple):
    start: int
    end: int


def overlap(one: Stretch, other: Stretch) -> bool:
    return one.start < other.end and other.start < one.end


def touch(one: Stretch, other: Stretch) -> bool:
    return one.start <= other.end and other.start <= one.end


def holds(outer: Stretch, inner: Stretch) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    return sorted(edits, key=lambda edit: (edit.start, edit.end))


def growth(edits: Iterable[Edit]) -> int:
    return sum(len(edit.after) - len(edit.before) for edit in edits)


def inverse(edits: Sequence[Edit]) -> list[Edit]:
    """The edits that turn the outcome back, each at its place in that outcome."""
    undoing, shift = [], 0
    for edit in edits:
        start = edit.start + shift
        undoing.append(Edit(start, start + len(edit.after), edit.after, edit.before, edit.reason))
        shift += len(edit.after) - len(edit.before)
    return undoing


def moved(stretch: Stretch, edits: Sequence[Edit]) -> TextRange:
    """Its place in the outcome, grown over the edits that it overlaps."""
    met = [edit for edit in edits if overlap(edit, stretch)]
    start, end = min(s.start for s in (stretch, *met)), max(s.end for s in (stretch, *met))
    shift = growth(edit for edit in edits if edit.end <= stretch.start)
    return TextRange(start + shift, end + shift + growth(met))
